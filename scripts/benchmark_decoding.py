"""Times our engine and CTranslate2 int8 on the same weights and cores, text in and text out.

CTranslate2 gets the best of several thread and batch settings for each case. The engines take
turns, and each keeps its fastest round. The last line printed is JSON.
"""

import argparse
import json
import tempfile
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path
from statistics import geometric_mean
from typing import Any

import ctranslate2
import numpy as np
import safetensors.numpy
import sentencepiece
from ctranslate2.specs import TransformerSpec

from translator import Translator
from translator.decoding.loading import available_cores
from translator.evaluation.scores import compare
from translator.folder import TOKENIZER, WEIGHTS, ModelFolder
from translator.text.lines import read_lines
from translator.text.normalisation import normalise
from translator.text.tokenizer import END, Tokenizer

System = Callable[[list[str]], list[str]]


def convert(folder: ModelFolder, pieces: list[str], path: Path) -> None:
    shape = folder.architecture
    saved = safetensors.numpy.load(folder.read(WEIGHTS))
    weights = {name: array.astype(np.float32) for name, array in saved.items()}

    def norm(spec: Any, name: str) -> None:
        spec.gamma, spec.beta = weights[f"{name}.weight"], weights[f"{name}.bias"]

    def attention(spec: Any, name: str, *fused: str) -> None:
        norm(spec.layer_norm, f"{name}.norm")
        for linear, parts in zip(spec.linear, [*fused, "output"], strict=True):
            matrices = [weights[f"{name}.attention.{part}.weight"] for part in parts.split()]
            linear.weight = np.concatenate(matrices)

    spec = TransformerSpec.from_config((shape.encoder_layers, shape.decoder_layers), shape.heads)
    angles = np.arange(1024)[:, None] * 10_000 ** -(np.arange(0, shape.width, 2) / shape.width)
    table = weights["embedding.table"]
    spec.encoder.embeddings[0].weight = spec.decoder.embeddings.weight = table
    spec.decoder.projection.weight = table
    for side, stack in {"encoder": spec.encoder, "decoder": spec.decoder}.items():
        stack.position_encodings.encodings = np.float32(np.hstack([np.sin(angles), np.cos(angles)]))
        norm(stack.layer_norm, f"{side}_norm")
        for i, layer in enumerate(stack.layer):
            own = "self_attention" if side == "encoder" else "masked_self_attention"
            attention(layer.self_attention, f"{side}.{i}.{own}", "query key value")
            if side == "decoder":
                attention(layer.attention, f"{side}.{i}.cross_attention", "query", "key value")
            norm(layer.ffn.layer_norm, f"{side}.{i}.feed_forward.norm")
            layer.ffn.linear_0.weight = weights[f"{side}.{i}.feed_forward.expand.weight"]
            layer.ffn.linear_1.weight = weights[f"{side}.{i}.feed_forward.output.weight"]
    spec.register_source_vocabulary(pieces)
    spec.register_target_vocabulary(pieces)
    spec.config.add_source_eos = True
    spec.config.layer_norm_epsilon = 1e-5
    spec.validate()
    spec.optimize("int8")
    spec.save(str(path))
    if shortlist := folder.shortlist():
        with (path / "vmap.txt").open("w", encoding="utf-8") as stream:
            for source, piece in enumerate(pieces):
                listed = [source, *shortlist.pairs[shortlist.pairs[:, 0] == source, 1]]
                key = "" if source == END else piece
                print(key, " ".join(pieces[i] for i in listed), sep="\t", file=stream)


def peer(
    path: Path,
    tokenizer: Tokenizer,
    pieces: list[str],
    threads: tuple[int, int],
    batch: int,
    **search: Any,
) -> System:
    engine = ctranslate2.Translator(
        str(path),
        compute_type="int8",
        inter_threads=threads[0],
        intra_threads=threads[1],
        max_queued_batches=-1,
    )
    ids = {piece: i for i, piece in enumerate(pieces)}

    def translate(lines: list[str]) -> list[str]:
        """Batched as `translate_batch` would, but so that each batch has our length limit."""
        sources = [[pieces[i] for i in tokenizer.split(normalise(line))] for line in lines]
        order = sorted(range(len(lines)), key=lambda i: -len(sources[i]))
        waiting = len(lines) > 1
        results = []
        for start in range(0, len(order), batch):
            group = [sources[i] for i in order[start : start + batch]]
            limit = 2 * len(group[0]) + 12
            results += engine.translate_batch(
                group, max_decoding_length=limit, asynchronous=waiting, **search
            )
        found = dict(zip(order, (r.result() if waiting else r for r in results), strict=True))
        return [
            tokenizer.decode([ids[p] for p in found[i].hypotheses[0]]) for i in range(len(lines))
        ]

    return translate


def ours(translator: Translator, beam: int, lines: list[str]) -> list[str]:
    return [translation.text for translation in translator.translate(lines, beam=beam)]


def timed(system: System, lines: list[str], singly: bool) -> tuple[float, list[str]]:
    """Sentences a second, and the translations."""
    system(lines[:1])
    start = time.perf_counter()
    translations = [system([line])[0] for line in lines] if singly else system(lines)
    return len(lines) / (time.perf_counter() - start), translations


def best_peer(make: Callable[..., System], trial: list[str], singly: bool) -> tuple[System, str]:
    cores = available_cores()
    settings = [((1, n), 1) for n in sorted({1, cores})]
    if not singly:
        settings = [((cores, 1), size) for size in (8, 16, 32, 64)] + [((1, cores), 64)]
    speeds = {
        (threads, size): timed(make(threads, size), trial, singly)[0] for threads, size in settings
    }
    threads, size = max(speeds, key=speeds.__getitem__)
    described = f"{threads[0]}×{threads[1]} threads" + (f", batch {size}" if size > 1 else "")
    return make(threads, size), described


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data", type=Path, required=True, help="holds test/newstest2013.*")
    parser.add_argument("-m", "--model", help="default: the bundled model")
    parser.add_argument("--rounds", type=int, default=2)
    options = parser.parse_args()
    sources, references = (
        list(read_lines(options.data / "test" / f"newstest2013.{side}")) for side in ("en", "fr")
    )
    translator = Translator.load(options.model)
    vocabulary = sentencepiece.SentencePieceProcessor(model_proto=translator.folder.read(TOKENIZER))
    ratios, mapped_ratios = {}, {}
    print("sentences a second       ours  CTranslate2  ratio  with vmap  ratio  its settings")
    with tempfile.TemporaryDirectory() as scratch:
        path = Path(scratch)
        pieces = vocabulary.id_to_piece(list(range(len(vocabulary))))
        convert(translator.folder, pieces, path)
        for singly, beam in [(True, 1), (True, 4), (False, 1), (False, 4)]:
            case = f"{'sentence' if singly else 'file'}_{'greedy' if beam == 1 else 'beam4'}"
            lines, trial = (sources[::15], sources[::150]) if singly else (sources, sources[::6])
            make = partial(peer, path, translator.folder.tokenizer(), pieces, beam_size=beam)
            plain, described = best_peer(make, trial, singly)
            mapped, _ = best_peer(partial(make, use_vmap=True), trial, singly)
            systems: list[System] = [partial(ours, translator, beam), plain, mapped]
            rounds = [[timed(s, lines, singly) for s in systems] for _ in range(options.rounds)]
            us, them, vmap = (max(speed for speed, _ in runs) for runs in zip(*rounds, strict=True))
            ratios[case], mapped_ratios[case] = round(us / them, 2), us / vmap
            print(
                f"{case:20}{us:9.0f}{them:13.0f}{us / them:7.2f}{vmap:11.0f}{us / vmap:7.2f}  "
                f"{described}",
                flush=True,
            )
    means = [geometric_mean(found.values()) for found in (ratios, mapped_ratios)]
    print(f"{'geometric mean':42}{means[0]:7.2f}{means[1]:18.2f}")
    bleu = [round(s.bleu, 2) for s in compare([found for _, found in rounds[-1]], [references])]
    print(f"BLEU with beam 4: ours {bleu[0]}, CTranslate2 {bleu[1]}, with vmap {bleu[2]}")
    print(json.dumps({"ratios": ratios, "bleu": {"ours": bleu[0], "ctranslate2": bleu[1]}}))


if __name__ == "__main__":
    main()
