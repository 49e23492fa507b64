"""Marian (OPUS-MT): post-norm, with biases everywhere, on the logits too."""

import re
from collections.abc import Iterator
from typing import Any

import torch

from translator.architecture import Architecture
from translator.conversion.pretrained.family import Description, Weights
from translator.conversion.pretrained.files import ModelFiles
from translator.text.pretrained_tokenizer import PretrainedTokenizer

_ACTIVATIONS = {"relu": "relu", "swish": "swish", "silu": "swish", "gelu": "gelu"}
_TWO_LETTERS = {"eng": "en", "fra": "fr"}  # the languages that have text rules


def describe(files: ModelFiles, config: dict[str, Any], language: str | None) -> Description:
    files.require(
        config,
        share_encoder_decoder_embeddings=True,
        tie_word_embeddings=True,
        decoder_attention_heads=config["encoder_attention_heads"],
        decoder_ffn_dim=config["encoder_ffn_dim"],
    )
    if config["activation_function"] not in _ACTIVATIONS:
        raise files.unsupported(f"its activation is {config['activation_function']}")
    ids: dict[str, int] = files.json("vocab.json")
    start = config["decoder_start_token_id"]  # as a rule the padding's
    special = [config["pad_token_id"], ids["<unk>"], start, config["eos_token_id"]]
    pieces = sorted((piece for piece in ids if ids[piece] not in special), key=ids.__getitem__)
    codes = [match[1] for piece in pieces if (match := re.fullmatch(r">>(\w+)<<", piece))]
    languages, prefix = _languages(files, codes, language)
    models = files.read("source.spm"), files.read("target.spm")
    tokenizer = PretrainedTokenizer.build(models, pieces, prefix)
    shape = Architecture(
        len(tokenizer),
        config["d_model"],
        config["encoder_attention_heads"],
        config["encoder_ffn_dim"],
        config["encoder_layers"],
        config["decoder_layers"],
        norm_first=False,
        activation=_ACTIVATIONS[config["activation_function"]],
        biases=True,
    )

    def rename(theirs: Weights) -> Weights:
        ours = {
            f"{our}.{kind}": theirs[f"model.{their}.{kind}"]
            for our, their in _names(shape)
            for kind in ("weight", "bias")
        }
        # safetensors keeps one of these four names for the tied table, and not always the same.
        tied = ["model.shared", "model.encoder.embed_tokens", "model.decoder.embed_tokens"]
        name = next((n for n in tied if f"{n}.weight" in theirs), "lm_head")
        table = ours["embedding.table"] = theirs[f"{name}.weight"]
        ours["logits_bias"] = theirs.get("final_logits_bias", torch.zeros(len(table))).flatten()
        if not config.get("scale_embedding"):  # we always do; the last norm makes up for it
            ours["embedding.table"] = table / shape.width**0.5
            last = f"decoder.{shape.decoder_layers - 1}.feed_forward.norm"
            for name in (f"{last}.weight", f"{last}.bias"):
                ours[name] = ours[name] * shape.width**0.5
        return ours

    return Description(shape, tokenizer, languages, special + [ids[p] for p in pieces], rename)


def _languages(
    files: ModelFiles, codes: list[str], asked: str | None
) -> tuple[tuple[str, str], list[str]]:
    """The pair, and the piece that picks the target language from a model that has several."""
    settings = files.json("tokenizer_config.json", required=False)
    files.require(settings, separate_vocabs=False)
    source, target = (str(settings.get(f"{side}_lang") or "und") for side in ("source", "target"))

    def short(code: str) -> str:
        return _TWO_LETTERS.get(code, code)

    if len(codes) > 1:
        wanted = asked or ("fr" if short(target) not in map(short, codes) else short(target))
        if not (found := [code for code in codes if short(wanted) == short(code)]):
            raise files.unsupported(
                "choose its target language with `translator export --target-language`, from "
                + ", ".join(codes)
            )
        codes, target = found[:1], found[0]
    elif asked and target != "und" and short(asked) != short(target):
        raise files.unsupported(f"it translates into {target}, not {asked}")
    return (short(source), short(asked or target)), [f">>{code}<<" for code in codes]


def _names(shape: Architecture) -> Iterator[tuple[str, str]]:
    """Our modules, and Marian's."""
    decoder = {"masked_self_attention": "self_attn", "cross_attention": "encoder_attn"}
    for stack, layers, attentions in [
        ("encoder", shape.encoder_layers, {"self_attention": "self_attn"}),
        ("decoder", shape.decoder_layers, decoder),
    ]:
        for i in range(layers):
            ours, theirs = f"{stack}.{i}", f"{stack}.layers.{i}"
            for our, their in attentions.items():
                yield f"{ours}.{our}.norm", f"{theirs}.{their}_layer_norm"
                for part, name in {"query": "q", "key": "k", "value": "v", "output": "out"}.items():
                    yield f"{ours}.{our}.attention.{part}", f"{theirs}.{their}.{name}_proj"
            for our, their in {
                "norm": "final_layer_norm",
                "expand": "fc1",
                "output": "fc2",
            }.items():
                yield f"{ours}.feed_forward.{our}", f"{theirs}.{their}"
