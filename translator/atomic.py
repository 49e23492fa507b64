"""Writing a file or a folder so that it is either whole or not there."""

import os
import shutil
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
    # Not `tempfile`'s: on Windows, what is made in one stays its owner's alone when moved out.
    scratch = path.parent / f"{SCRATCH_PREFIX}{os.urandom(6).hex()}"
    try:
        scratch.mkdir(0o777 if os.name == "nt" else 0o700)
    except OSError as error:
        raise OSError(error.errno, error.strerror, str(path)) from None
    try:
        draft = scratch / path.name
        yield draft
        for file in draft.iterdir() if draft.is_dir() else [draft]:
            with file.open("rb+") as stream:
                os.fsync(stream.fileno())
        if path.exists():
            shutil.copymode(path, draft)
        if path.is_dir() and draft.is_dir():
            path.rmdir()  # Windows renames over no folder
        draft.replace(path)
    finally:
        shutil.rmtree(scratch, ignore_errors=True)


def remove_leftovers(folder: Path) -> None:
    """What `replacing` left there when its process was killed. Nobody may be writing there now."""
    for leftover in folder.glob(f"{SCRATCH_PREFIX}*"):
        shutil.rmtree(leftover)
