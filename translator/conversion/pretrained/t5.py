"""T5: RMS norm, no biases, and relative positions. A prefix on the source names the task."""

from collections.abc import Iterator
from typing import Any

from sentencepiece import SentencePieceProcessor, sentencepiece_model_pb2

from translator.architecture import Architecture
from translator.conversion.pretrained.family import Description, Weights
from translator.conversion.pretrained.files import ModelFiles
from translator.model.relative_positions import BUCKETS, FARTHEST
from translator.text.pretrained_tokenizer import GAP, PretrainedTokenizer

LANGUAGES = {"fr": "French", "de": "German", "ro": "Romanian"}

# T5 has no piece for these letters, and learnt to write UNKNOWN in their place: "c?ur", "?a va".
_FRENCH_GUESSES = [
    (rf"^{GAP}(?=u|il\b|[cd][uiè]|so)", "Œ"),
    (rf"(?<=C){GAP}(?=UR)", "Œ"),
    (rf"(?<![aeiou]){GAP}(?=u|il)|(?<=[f' ]){GAP}(?=tu|ta|[cd][uiè]|s[ot])|(?<=c){GAP}(?=l)", "œ"),
    (rf"(?<![\w']){GAP}(?= \w)", "À"),
    (rf"\b(?<=[A-Z]){GAP}(?=[AO])|(?<!\w){GAP}(?=[aA]\b|')", "Ç"),
    (rf"(?<!\w){GAP}(?=t)", "Ê"),
    (rf"(?<!\w){GAP}(?=g[eé]|[mn]es?\b)", "Â"),
    (rf"(?<!\w){GAP}(?=v)", "È"),
    (rf"(?<=[ao]){GAP}(?=l\b|lle)|(?:(?<=gu)|(?<=o)){GAP}(?=s?(?!\w))|(?<=tro){GAP}(?=n\b)", "ë"),
    (rf"(?<=[aeiouéAO]){GAP}", "ï"),
]


def describe(files: ModelFiles, config: dict[str, Any], language: str | None) -> Description:
    language = language or "fr"
    if language not in LANGUAGES:
        raise files.unsupported(f"T5 translates into {', '.join(LANGUAGES)}, not {language}")
    files.require(
        config,
        feed_forward_proj="relu",
        tie_word_embeddings=True,
        scale_decoder_outputs=True,
        d_kv=config["d_model"] // config["num_heads"],
        relative_attention_num_buckets=BUCKETS,
        relative_attention_max_distance=FARTHEST,
        layer_norm_epsilon=1e-6,
    )
    model = files.read("spiece.model") if files.has("spiece.model") else _rebuilt(files)
    processor = SentencePieceProcessor(model_proto=model)
    special = [processor.pad_id(), processor.unk_id(), processor.pad_id(), processor.eos_id()]
    # The table's further rows are the blanks of T5's pretraining, which no translation needs.
    ordinary = [i for i in range(processor.vocab_size()) if i not in special]
    tokenizer = PretrainedTokenizer.build(
        (model, model),
        processor.id_to_piece(ordinary),
        processor.encode(f"translate English to {LANGUAGES[language]}:", out_type=str),
        _FRENCH_GUESSES if language == "fr" else (),
    )
    shape = Architecture(
        len(tokenizer),
        config["d_model"],
        config["num_heads"],
        config["d_ff"],
        config["num_layers"],
        config.get("num_decoder_layers") or config["num_layers"],
        norm="rms",
        positions="relative",
    )

    def rename(theirs: Weights) -> Weights:
        ours = {our: theirs[f"{their}.weight"] for our, their in _names(shape)}
        # We scale embeddings up on the way in, where T5 scales them down on the way out.
        ours["embedding.table"] = ours["embedding.table"] / shape.width**0.5
        undo = (shape.width // shape.heads) ** 0.5  # T5 does not divide its scores by √d
        return {name: w * undo if ".query." in name else w for name, w in ours.items()}

    return Description(shape, tokenizer, ("en", language), special + ordinary, rename)


def _rebuilt(files: ModelFiles) -> bytes:
    """The SentencePiece model, from the tokenizer.json that `transformers` saves in its place."""
    proto = sentencepiece_model_pb2.ModelProto()  # type: ignore[attr-defined]
    kinds = {"<pad>": "CONTROL", "</s>": "CONTROL", "<unk>": "UNKNOWN"}
    for piece, score in files.json("tokenizer.json")["model"]["vocab"]:
        if not piece.startswith("<extra_id_"):
            proto.pieces.add(piece=piece, score=score, type=kinds.get(piece, "NORMAL"))
    return bytes(proto.SerializeToString())


def _names(shape: Architecture) -> Iterator[tuple[str, str]]:
    """Ours, and T5's without its `.weight`."""
    yield "embedding.table", "shared"
    for stack, layers, attentions in [
        ("encoder", shape.encoder_layers, ["self_attention"]),
        ("decoder", shape.decoder_layers, ["masked_self_attention", "cross_attention"]),
    ]:
        yield f"{stack}_norm.weight", f"{stack}.final_layer_norm"
        first = f"{stack}.block.0.layer.0.SelfAttention"
        yield f"{stack}_positions.table", f"{first}.relative_attention_bias"
        for i in range(layers):
            for j, sublayer in enumerate([*attentions, "feed_forward"]):
                ours, theirs = f"{stack}.{i}.{sublayer}", f"{stack}.block.{i}.layer.{j}"
                yield f"{ours}.norm.weight", f"{theirs}.layer_norm"
                if sublayer == "feed_forward":
                    yield f"{ours}.expand.weight", f"{theirs}.DenseReluDense.wi"
                    yield f"{ours}.output.weight", f"{theirs}.DenseReluDense.wo"
                    continue
                kind = "EncDecAttention" if j else "SelfAttention"
                for part in ("query", "key", "value", "output"):
                    yield f"{ours}.attention.{part}.weight", f"{theirs}.{kind}.{part[0]}"
