"""Pairs from CSV and TSV files, as people and spreadsheets save them.

The CSV loader of `datasets` is no help here: it reads the words "None" and "NA" as missing, and
must be told the separator and where the header is.
"""

import csv
import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from itertools import islice

from translator.corpora.columns import find_columns, how_to_name, naming
from translator.errors import TranslatorError
from translator.text.lines import read_lines

_ROWS_SEARCHED = 20
_SENTENCE = re.compile(r"[.?!。]\W*$|(\S+\s+){3}\S")
_SPREADSHEET_CELL = r'(?:[^"\t\n]*+|"(?:[^"]|"")*+")'
_SPREADSHEET_ROW = re.compile(rf"{_SPREADSHEET_CELL}(?:\t{_SPREADSHEET_CELL})*")

Row = tuple[int, list[str]]  # its first line's number, and its cells


@dataclass(frozen=True)
class _Layout:
    columns: tuple[int, int]
    width: int
    header_line: int = 0  # 0 if there is no header


def read_spreadsheet(
    path: str, encoding: str, languages: tuple[str, str], asked: Sequence[str] | None
) -> Iterator[tuple[str, str]]:
    separator, layout = _find_layout(path, encoding, languages, asked)
    source, target = layout.columns
    header = None
    for line, cells in _rows(path, encoding, separator):
        if line == layout.header_line:
            header = cells
        if line <= layout.header_line or cells == header:  # joined files repeat their header
            continue
        if any(cell.strip() for cell in cells[layout.width :]):
            raise TranslatorError(
                f"{path}, line {line}: {len(cells)} cells, where the table has {layout.width}. "
                f"Put quotes around a cell that contains {separator!r}."
            )
        cells += [""] * (layout.width - len(cells))
        yield cells[source], cells[target]


def _find_layout(
    path: str, encoding: str, languages: tuple[str, str], asked: Sequence[str] | None
) -> tuple[str, _Layout]:
    tops: dict[str, list[Row]] = {}
    by_number = bool(asked) and all(name.isdecimal() for name in asked or [])
    for separator in "\t;,":
        tops[separator] = []
        with suppress(_QuoteError):  # what the wrong separator makes of good ones
            for line, cells in islice(_rows(path, encoding, separator), _ROWS_SEARCHED):
                if not by_number and (columns := find_columns(cells, languages, asked)):
                    _require_no_pairs_above(path, line, tops[separator], columns)
                    return separator, _Layout(columns, len(cells), line)
                tops[separator].append((line, cells))
    for separator, top in tops.items():
        widths = {len(cells) for _, cells in top}
        if len(widths) != 1:
            continue
        width, (line, first_row) = widths.pop(), top[0]
        if asked and by_number and all(1 <= int(name) <= width for name in asked):
            header_line = line if find_columns(first_row, languages, None) else 0
            return separator, _Layout((int(asked[0]) - 1, int(asked[1]) - 1), width, header_line)
        if not asked and width == 2 and all(map(_SENTENCE.search, first_row)):
            return separator, _Layout((0, 1), width)
    first_line = next(filter(str.strip, read_lines(path, encoding)), "")
    if not first_line:
        raise TranslatorError(f"{path} is empty.")
    if "\r" in first_line:
        raise TranslatorError(f"{path} ends its lines with CR alone. Save it with LF or CRLF.")
    raise TranslatorError(
        f"{path}: found no columns {' and '.join(asked or languages)}; "
        f"it begins {first_line[:60]!r}. {how_to_name(languages)}"
    )


def _require_no_pairs_above(
    path: str, line: int, above: list[Row], columns: tuple[int, int]
) -> None:
    """A title fills one cell. If rows above fill both columns, the header may be a pair itself."""
    if above and all(len(row) > max(columns) and all(row[c] for c in columns) for _, row in above):
        raise TranslatorError(
            f"{path}, line {line} looks like a header, but the rows above it look like pairs. "
            f"Delete them, or if the table has no header, give {naming('1,2')}."
        )


class _QuoteError(TranslatorError):
    pass


def _rows(path: str, encoding: str, separator: str) -> Iterator[Row]:
    """The rows that are not empty."""
    quoted = separator != "\t" or _is_quoted_tsv(path, encoding)
    reader = csv.reader(
        (line.replace("\r", " ") + "\n" for line in read_lines(path, encoding)),
        delimiter=separator,
        quoting=csv.QUOTE_MINIMAL if quoted else csv.QUOTE_NONE,
        skipinitialspace=True,
        strict=True,
    )
    line = 1
    try:
        for cells in reader:
            if any(cell.strip() for cell in cells):
                yield line, cells
            line = reader.line_num + 1
    except csv.Error as error:
        raise _QuoteError(
            f"{path}, line {line}: {error}. Quote a whole cell, and double the quotes inside it."
        ) from None


def _is_quoted_tsv(path: str, encoding: str) -> bool:
    """Spreadsheets quote every cell that has a quote in it. In plain TSV, a quote is just text."""
    row: list[str] = []
    quotes = 0
    for line in read_lines(path, encoding):
        row.append(line)
        quotes += line.count('"')
        if quotes % 2 == 0:
            if quotes and not _SPREADSHEET_ROW.fullmatch("\n".join(row)):
                return False
            if len(row) > 1 and all("\t" in part for part in row[:2]) and row[0].startswith('"'):
                return False  # a quotation that runs on into the next pair
            row, quotes = [], 0
        elif len(row) > 100:
            return False
    return not row
