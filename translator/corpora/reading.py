"""Any corpus as a stream of pairs."""

import glob
import json
import re
from collections.abc import Iterator
from itertools import chain, islice, zip_longest
from pathlib import Path
from typing import Any

from translator.corpora.columns import (
    find_columns,
    how_to_name,
    naming,
    require_languages,
)
from translator.corpora.corpus import ARROW, JSON, SPREADSHEETS, Corpus
from translator.corpora.spreadsheet import read_spreadsheet
from translator.errors import TranslatorError
from translator.extras import needs_extra
from translator.text.lines import read_lines, suffix

Pair = tuple[str, str]
Languages = tuple[str, str]

_SURROGATE = re.compile(r"[\ud800-\udfff]")


def read_pairs(corpus: Corpus, languages: Languages, encoding: str) -> Iterator[Pair]:
    """Streams, so that memory does not grow with the corpus. A missing side comes as ""."""
    if corpus.columns is not None and len(corpus.columns) != 2:
        raise TranslatorError(f"Name two columns, the source's first: {naming('en,fr')}.")
    files = [] if corpus.is_on_hub() else corpus.files()
    if corpus.target_path is not None:
        # Or a model would get another pair's label, and its rules for numbers and punctuation.
        require_languages(files, languages, "data.source_language={} data.target_language={}")
        return _aligned_lines(corpus.path, corpus.target_path, encoding)
    if not files or (corpus.config and Path(corpus.path).is_dir()):
        path = str(Path(corpus.path).resolve()) if files else corpus.path  # "json" is a builder
        options = {"path": path, "name": corpus.config, "split": corpus.split or "train"}
        return _dataset(corpus, corpus.path, languages, options)
    return chain.from_iterable(_table(corpus, file, languages, encoding) for file in files)


def _table(corpus: Corpus, file: Path, languages: Languages, encoding: str) -> Iterator[Pair]:
    if (kind := suffix(file)) in SPREADSHEETS:
        return read_spreadsheet(str(file), encoding, languages, corpus.columns)
    if kind in JSON:
        return _json(corpus, file, languages, encoding)
    if kind in ARROW:
        options = {"path": kind[1:], "data_files": glob.escape(str(file.resolve()))}
        return _dataset(corpus, str(file), languages, options | {"split": "train"})
    if kind in (".xlsx", ".xls", ".ods", ".numbers"):
        raise TranslatorError(f"{file} is a workbook. Save its sheet as CSV UTF-8, and give that.")
    raise TranslatorError(
        f"{file} is not CSV, TSV, JSON Lines or parquet. If it holds one sentence a line, "
        "name its translations too: data.target_corpus for train, --reference for evaluate."
    )


def _dataset(
    corpus: Corpus, name: str, languages: Languages, options: dict[str, Any]
) -> Iterator[Pair]:
    with needs_extra("train", f"Reading {name}"):
        import datasets

    try:
        dataset = datasets.load_dataset(**options, streaming=True)
        for nested in dataset.with_format("arrow").iter(batch_size=10_000):
            table = nested.flatten()
            places = _places(table.column_names, corpus, name, languages)
            sides = (table[place].cast("string").fill_null("").to_pylist() for place in places)
            yield from zip(*sides, strict=True)
    except TranslatorError:
        raise
    except Exception as error:  # each format and each network fault has exceptions of its own
        reason = str(error).strip().partition("\n")[0] or type(error).__name__
        where = "is not a local path, and the Hub failed" if corpus.is_on_hub() else "is unusable"
        raise TranslatorError(f"The corpus {name} {where}: {reason}") from None


def _json(corpus: Corpus, file: Path, languages: Languages, encoding: str) -> Iterator[Pair]:
    """The JSON loader of `datasets` would quote and escape a whole column for one number in it."""
    records = (_flat(record, file) for record in _json_records(file, encoding))
    if not (first := list(islice(records, 100))):
        raise TranslatorError(f"{file} is empty.")
    names = list(dict.fromkeys(chain.from_iterable(first)))
    keys = [names[place] for place in _places(names, corpus, str(file), languages)]
    for record in chain(first, records):
        source, target = (record.get(key) or "" for key in keys)
        if not (isinstance(source, str) and isinstance(target, str)):
            raise TranslatorError(f"{file}: {' and '.join(keys)} must hold text in every pair.")
        if _SURROGATE.search(source + target):
            raise TranslatorError(f"{file}: half a character is cut off in {source[:40]!a}.")
        yield source, target


def _flat(record: Any, file: Path) -> dict[str, Any]:
    if not isinstance(record, dict):
        raise TranslatorError(f"{file} must hold an object for each pair.")
    for outer, value in list(record.items()):
        if isinstance(value, dict):
            record |= {f"{outer}.{inner}": text for inner, text in record.pop(outer).items()}
    return record


def _json_records(file: Path, encoding: str) -> Iterator[Any]:
    """An object a line, or one array of them. Numbers stay as they are written."""
    decode, number = json.JSONDecoder(parse_int=str, parse_float=str).decode, 1
    try:
        if next(filter(str.strip, read_lines(file, encoding)), "").lstrip().startswith("["):
            yield from decode("\n".join(read_lines(file, encoding)))
            return
        for line in read_lines(file, encoding):
            if line.strip():
                yield decode(line)
            number += 1
    except json.JSONDecodeError as error:
        line_number = number + error.lineno - 1
        raise TranslatorError(f"{file}, line {line_number} is not JSON: {error.msg}.") from None


def _places(names: list[str], corpus: Corpus, name: str, languages: Languages) -> tuple[int, int]:
    numbers = [str(place + 1) for place in range(len(names))]
    for header in (names, numbers):
        if places := find_columns(header, languages, corpus.columns):
            return places
    raise TranslatorError(f"{name} has the columns {', '.join(names)}. {how_to_name(languages)}")


def _aligned_lines(source_path: str, target_path: str, encoding: str) -> Iterator[Pair]:
    paths = source_path, target_path
    for source, target in zip_longest(*(read_lines(path, encoding) for path in paths)):
        if source is not None and target is not None:
            yield source, target
        elif (source or target or "").strip():  # blank lines at a file's end misalign nothing
            counts = [sum(1 for _ in read_lines(path, encoding)) for path in paths]
            raise TranslatorError(
                f"{source_path} has {counts[0]} lines but {target_path} has {counts[1]}. "
                "Line N of one must translate line N of the other."
            )
