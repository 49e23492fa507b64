"""Loads a pretrained model's weights into our Transformer."""

from pathlib import Path

from translator.conversion.pretrained import marian, t5
from translator.conversion.pretrained.files import ModelFiles
from translator.conversion.trained import TrainedModel
from translator.model.transformer import Transformer

FAMILIES = {"marian": marian.describe, "t5": t5.describe}


def import_pretrained(source: Path | str, target_language: str | None = None) -> TrainedModel:
    """`source` is a folder, or a Hub id."""
    files = ModelFiles(source)
    try:
        config = files.json("config.json")
        if "text_rules" in config:
            raise files.unsupported("download a model folder of ours, and give its path")
        if (kind := config.get("model_type")) not in FAMILIES:
            raise files.unsupported(f"it is a {kind} model, and only Marian and T5 are supported")
        described = FAMILIES[kind](files, config, target_language)
        weights = described.rename(files.weights())
        for name in weights.keys() & {"embedding.table", "logits_bias"}:
            weights[name] = weights[name][described.rows]
        model = Transformer(described.shape).eval()
        model.load_state_dict(weights)
    except KeyError as error:
        raise files.unsupported(f"its files lack {error}") from None
    except (ValueError, TypeError, IndexError, RuntimeError) as error:
        reason = " ".join(str(error).split())[:200]
        raise files.unsupported(f"its files are damaged or do not match ({reason})") from None
    return TrainedModel(model, described.tokenizer, described.languages, shortlist=None)
