"""Where a command's lines come from, and where its results go."""

import errno
import gzip
import io
import os
import sys
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any, TextIO, TypeVar, cast

from translator.defaults import BLOCK_ALIGNMENTS, BLOCK_LINES
from translator.errors import LineError, TranslatorError
from translator.text.lines import decode_blocks, is_gzipped, read_blocks

Result = TypeVar("Result")

_ERASE = "\r" + " " * 20 + "\r"


def input_blocks(path: str | None, encoding: str) -> Iterator[list[str]]:
    """The lines of a file, of standard input or of a prompt, as they become available."""
    if path is not None and path != "-":
        return read_blocks(path, encoding)
    if sys.stdin is None:
        raise TranslatorError("Standard input is closed. Give the text, or -i FILE.")
    if sys.stdin.isatty():
        return _prompt()
    return decode_blocks(cast(io.BufferedIOBase, sys.stdin.buffer), encoding, "standard input")


def refuse_file_name(text: str) -> None:
    if "." in text and os.path.isfile(text):
        raise TranslatorError(f"{text} is a file. To use what is in it, put -i before it.")


def _prompt() -> Iterator[list[str]]:
    with suppress(ImportError):
        import readline  # noqa: F401 (gives `input` editing and history; Windows has its own)
    print(f"Type a sentence. Ctrl-{'Z' if os.name == 'nt' else 'D'} ends.", file=sys.stderr)
    try:
        while True:
            if not sys.stdout.isatty():  # `input` would write its prompt among the results
                print("> ", end="", file=sys.stderr, flush=True)
            yield [input("> " if sys.stdout.isatty() else "")]
    except EOFError:
        print(file=sys.stderr)


def process(
    blocks: Iterable[list[str]], work: Callable[[list[str]], list[Result]], aligning: bool = False
) -> Iterator[list[Result]]:
    """Applies `work` to some lines at a time. Errors name their line; a terminal sees a count."""
    from translator.text.documents.marked import Marked

    def count(lines: list[str]) -> int:
        return sum(Marked.of(line).lines for line in lines)

    most = BLOCK_ALIGNMENTS if aligning else BLOCK_LINES
    done, shown = 0, False
    try:
        for block in (b[i : i + most] for b in blocks for i in range(0, len(b), most)):
            try:
                results = work(block)
            except LineError as error:
                raise LineError(done + count(block[: error.line - 1]) + 1, error.cause) from None
            if shown:
                print(_ERASE, end="", file=sys.stderr, flush=True)
            yield results
            done += count(block)
            if shown := len(block) > 100 and sys.stderr.isatty():
                print(f"{done:,} lines", end="", file=sys.stderr, flush=True)
    finally:
        if shown:
            print(_ERASE, end="", file=sys.stderr, flush=True)


def _standard_stream(path: str) -> TextIO | None:
    """Under any of its names: replacing the file behind one would lose what it already holds."""
    if path == "-":
        return sys.stdout
    for stream in (sys.stdout, sys.stderr):
        with suppress(OSError):
            if os.path.samestat(os.stat(path), os.fstat(stream.fileno())):
                return stream
    return None


def require_writable(path: str | None, inputs: Iterable[str] = ()) -> None:
    """An output may be none of `inputs`."""
    if path is None or _standard_stream(path):
        return
    if Path(path).is_dir() or path.endswith(("/", os.sep)):
        raise IsADirectoryError(errno.EISDIR, os.strerror(errno.EISDIR), path)
    if not Path(path).exists():
        return
    if not os.access(path, os.W_OK):  # renaming over it would not ask
        raise PermissionError(errno.EACCES, os.strerror(errno.EACCES), path)
    if any(os.path.exists(other) and os.path.samefile(path, other) for other in inputs):
        raise TranslatorError(f"-o would overwrite the input {path}. Choose another file.")


@contextmanager
def output(path: str | None) -> Iterator[TextIO]:
    """Standard output, or a file that appears only once it is whole."""
    if (standard := _standard_stream(path or "-")) is not None:
        yield standard
        return
    assert path is not None
    from translator.atomic import replacing

    require_writable(path)
    opener: Any = gzip.open if is_gzipped(path) else open
    with (
        replacing(Path(path)) as draft,
        opener(draft, "wt", encoding="utf-8", newline="\n") as stream,
    ):
        yield stream


def json_line(record: object) -> str:
    import json

    # JSON allows these raw, but readers that split lines as Python does would break at them.
    breaks = {code: f"\\u{code:04x}" for code in (0x85, 0x2028, 0x2029)}
    return json.dumps(record, ensure_ascii=False).translate(breaks)
