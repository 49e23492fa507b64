"""Times a pretrained T5 in our engine, in `transformers` and in CTranslate2 int8, in one run.

All decode greedily, text in and text out, on the same cores. The last line printed is JSON.
"""

import argparse
import json
import tempfile
from functools import partial
from pathlib import Path
from typing import Any

import ctranslate2
import torch
import transformers
from benchmark_decoding import System, best_peer, ours, timed

from translator import Translator
from translator.evaluation.scores import compare
from translator.text.lines import read_lines

PREFIX = "translate English to French: "


def generate(model: Any, tokenizer: Any, lines: list[str]) -> list[str]:
    order = sorted(range(len(lines)), key=lambda i: -len(lines[i]))
    found: dict[int, str] = {}
    for start in range(0, len(order), 32):
        chosen = order[start : start + 32]
        batch = tokenizer([PREFIX + lines[i] for i in chosen], padding=True, return_tensors="pt")
        with torch.inference_mode():
            ids = model.generate(**batch, max_new_tokens=2 * batch.input_ids.shape[1] + 10)
        found.update(
            zip(chosen, tokenizer.batch_decode(ids, skip_special_tokens=True), strict=True)
        )
    return [found[i] for i in range(len(lines))]


def converted(path: str, tokenizer: Any, threads: tuple[int, int], batch: int) -> System:
    engine = ctranslate2.Translator(path, inter_threads=threads[0], intra_threads=threads[1])

    def translate(lines: list[str]) -> list[str]:
        sources = [[*tokenizer.tokenize(PREFIX + line), "</s>"] for line in lines]
        limit = 2 * max(map(len, sources)) + 10
        results = engine.translate_batch(
            sources, beam_size=1, max_batch_size=batch, max_decoding_length=limit
        )
        return [tokenizer.convert_tokens_to_string(result.hypotheses[0]) for result in results]

    return translate


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data", type=Path, required=True, help="holds test/newstest2013.*")
    parser.add_argument("-m", "--model", default="google-t5/t5-small")
    options = parser.parse_args()
    sources, references = (
        list(read_lines(options.data / "test" / f"newstest2013.{side}"))[::6]
        for side in ("en", "fr")
    )
    tokenizer = transformers.AutoTokenizer.from_pretrained(options.model)
    model = transformers.AutoModelForSeq2SeqLM.from_pretrained(options.model)
    systems: dict[str, System] = {
        "ours": partial(ours, Translator.load(options.model), 1),
        "transformers": partial(generate, model, tokenizer),
    }
    speeds = {}
    with tempfile.TemporaryDirectory() as path:
        converter = ctranslate2.converters.TransformersConverter(options.model)
        converter.convert(path, quantization="int8", force=True)
        for case, lines in {"sentence": sources[::12], "file": sources}.items():
            singly, make = case == "sentence", partial(converted, path, tokenizer)
            systems["ctranslate2"], described = best_peer(make, lines[::4], singly)
            runs = {name: timed(system, lines, singly) for name, system in systems.items()}
            speeds[case] = {name: round(speed, 1) for name, (speed, _) in runs.items()}
            print(f"{case}: sentences a second {speeds[case]}; CTranslate2 had {described}")
    scores = compare([translations for _, translations in runs.values()], [references])
    bleu = {name: round(found.bleu, 2) for name, found in zip(runs, scores, strict=True)}
    ratios = {
        peer: {case: round(found["ours"] / found[peer], 2) for case, found in speeds.items()}
        for peer in list(systems)[1:]
    }
    print(json.dumps({"ratios": ratios, "bleu": bleu}))


if __name__ == "__main__":
    main()
