"""Writing a file or a folder so that it is either whole or not there."""

import os
import shutil
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

SCRATCH_PREFIX = ".unfinished-"


@contextmanager
def replacing(path: Path) -> Iterator[Path]:
    """Yields a temporary path to make a file or a folder at, which then takes the place of `path`.

    A folder can only replace an empty one.
    """
    if path.exists() and not (path.is_file() or path.is_dir()):
        yield path  # a pipe or a device, such as /dev/null, cannot be replaced
        return
    path = path.resolve()  # write through a symbolic link, not over it
    try:
        scratch = tempfile.TemporaryDirectory(prefix=SCRATCH_PREFIX, dir=path.parent)
    except OSError as error:
        raise OSError(error.errno, error.strerror, str(path)) from None
    with scratch:
        draft = Path(scratch.name) / path.name
        yield draft
        for file in draft.iterdir() if draft.is_dir() else [draft]:
            with file.open("rb+") as stream:
                os.fsync(stream.fileno())
        if path.exists():
            shutil.copymode(path, draft)
        draft.replace(path)


def remove_leftovers(folder: Path) -> None:
    """What `replacing` left there when its process was killed. Nobody may be writing there now."""
    for leftover in folder.glob(f"{SCRATCH_PREFIX}*"):
        shutil.rmtree(leftover)
