"""Bytes to lines. A line ends at \\n or \\r\\n and nowhere else, as `wc -l` and sacreBLEU count."""

import codecs
import gzip
import io
import zlib
from collections.abc import Iterator
from pathlib import Path

from translator.errors import TranslatorError

BLOCK_BYTES = 1 << 18


def is_gzipped(path: str | Path) -> bool:
    return str(path).lower().endswith(".gz")


def suffix(path: str | Path) -> str:
    """In lower case, and before any .gz."""
    return Path(str(path).lower().removesuffix(".gz")).suffix


def read_lines(path: str | Path, encoding: str = "utf-8") -> Iterator[str]:
    for block in read_blocks(path, encoding):
        yield from block


def read_blocks(path: str | Path, encoding: str = "utf-8") -> Iterator[list[str]]:
    """The lines of a text file, which may be gzipped, some thousands at a time."""
    try:
        with gzip.open(path) if is_gzipped(path) else open(path, "rb") as stream:
            yield from decode_blocks(stream, encoding, str(path))
    except (gzip.BadGzipFile, EOFError, zlib.error) as error:
        raise TranslatorError(f"{path} is not a whole gzip file: {error}") from None


def decode_blocks(stream: io.BufferedIOBase, encoding: str, name: str) -> Iterator[list[str]]:
    """Yields all the whole lines that have arrived, so it never waits on a pipe that holds one."""
    decoder = codecs.getincrementaldecoder(codec_name(encoding))()
    unfinished: list[str] = []
    lines_read = 0
    while True:
        data = stream.read1(BLOCK_BYTES)
        try:
            text = decoder.decode(data, final=not data)
        except UnicodeDecodeError as error:
            before = error.object[: error.start].decode(encoding, "replace")
            raise _wrong_encoding(name, lines_read, before, encoding) from None
        except UnicodeError:  # UTF-16 with no byte order mark
            raise _wrong_encoding(name, lines_read, "", encoding) from None
        if "\0" in text:  # valid UTF-8, but it is what UTF-16 looks like when read as that
            raise _wrong_encoding(name, lines_read, text[: text.index("\0")], encoding)
        *lines, rest = text.split("\n")
        if lines:
            lines[0] = "".join([*unfinished, lines[0]])
            unfinished.clear()
            lines_read += len(lines)
            yield [line.removesuffix("\r") for line in lines]
        unfinished.append(rest)
        if not data:
            break
    if last := "".join(unfinished):
        yield [last.removesuffix("\r")]


def codec_name(encoding: str) -> str:
    try:
        "".encode(encoding)  # unlike `codecs.lookup`, this refuses base64 and the like
    except (LookupError, UnicodeError):
        raise TranslatorError(
            f"'{encoding}' is not an encoding. Try utf-8, utf-16 or cp1252."
        ) from None
    name = codecs.lookup(encoding).name
    return "utf-8-sig" if name == "utf-8" else name


def _wrong_encoding(name: str, lines_read: int, before: str, encoding: str) -> TranslatorError:
    line = lines_read + before.count("\n") + 1
    return TranslatorError(
        f"{name}, line {line}: this is not {encoding} text. "
        "Name its encoding with --encoding, such as cp1252 or utf-16."
    )
