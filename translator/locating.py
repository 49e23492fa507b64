"""From what a user calls a model to its folder. A pretrained model is converted once, and kept."""

import hashlib
import os
import re
import shutil
import sys
from pathlib import Path

from translator.atomic import remove_leftovers
from translator.extras import needs_extra
from translator.folder import CONFIG, FORMAT, ModelFolder
from translator.resources import BUNDLED_MODEL

CONVERTER = 1  # raise it with any fix to the conversion, so that kept copies are made again
_HUB_ID = re.compile(r"\w[\w.-]*/\w[\w.-]*", re.ASCII)


def locate(model: str | Path | None) -> ModelFolder:
    if model is None or (model == "bundled" and not os.path.exists(model)):
        return ModelFolder(BUNDLED_MODEL)
    source = pretrained_source(model)
    if source is None:
        return ModelFolder(model)
    folder = _cache() / _place(source)
    if not folder.exists():
        _convert(source, folder)
    return ModelFolder(folder)


def pretrained_source(model: str | Path) -> Path | str | None:
    """A folder in the Hub's layout, a Hub id, or None for what can only be a path of ours."""
    path = Path(os.path.expanduser(model))
    if (path / CONFIG).is_file():
        return path.resolve() if b'"model_type"' in (path / CONFIG).read_bytes() else None
    # A slip in "runs/mine" is not for the Hub to hear of.
    is_id = isinstance(model, str) and _HUB_ID.fullmatch(model) and not path.parent.exists()
    return str(model) if is_id and path.suffix != ".ckpt" else None


def _cache() -> Path:
    home = Path(os.environ.get("XDG_CACHE_HOME") or "~/.cache", "translator")
    return Path(os.environ.get("TRANSLATOR_CACHE") or home).expanduser() / f"models-{FORMAT}"


def _place(source: Path | str) -> Path:
    """A folder for the source, and in it one for its present files."""
    if isinstance(source, str):
        return Path(source.replace("/", "--"), f"model-{CONVERTER}")
    files = sorted(file for file in source.iterdir() if file.is_file())
    state = [(file.name, file.stat().st_size, file.stat().st_mtime_ns) for file in files]
    where, when = (hashlib.sha256(repr(x).encode()).hexdigest()[:12] for x in (str(source), state))
    return Path(f"{source.name}-{where}", f"model-{CONVERTER}-{when}")


def _convert(source: Path | str, folder: Path) -> None:
    with needs_extra("train", f"The first use of {source}"):
        from filelock import FileLock

        from translator.conversion.pretrained.importing import import_pretrained
        from translator.conversion.saving import save_folder

    trained = import_pretrained(source)
    folder.parent.mkdir(parents=True, exist_ok=True)
    with FileLock(folder.parent / ".lock"):
        if not folder.exists():  # another process may have been quicker
            print(f"Converting {source} into {folder}, once.", file=sys.stderr)
            remove_leftovers(folder.parent)
            for outdated in folder.parent.glob("model-*"):
                shutil.rmtree(outdated)
            save_folder(trained, folder, needs_graphs=True)  # or a slow copy would be kept
