"""Any corpus, local or on the Hub, as a stream of pairs that `datasets` delivers."""

import hashlib
import json
from collections.abc import Iterator
from itertools import chain, zip_longest
from pathlib import Path
from typing import Any

import datasets
import pyarrow

from translator.errors import TranslatorError
from translator.text.lines import read_lines
from translator.training.data.columns import find_columns, how_to_name
from translator.training.data.spreadsheet import read_spreadsheet
from translator.training.settings import Corpus

Pair = tuple[str, str]
Languages = tuple[str, str]

_SPREADSHEETS = {".csv", ".tsv", ".tab", ".txt"}
_BUILDERS = {".parquet": "parquet", ".jsonl": "json", ".json": "json", ".ndjson": "json"}


def read_pairs(corpus: Corpus, languages: Languages, encoding: str) -> Iterator[Pair]:
    """Streams, so that memory does not grow with the corpus. A missing side comes as ""."""
    if corpus.columns is not None and len(corpus.columns) != 2:
        raise TranslatorError("Name two columns, the source's first: data.columns=[en,fr].")
    try:
        dataset, asked = _load(corpus, languages, encoding)
        for table in dataset.with_format("arrow").iter(batch_size=10_000):
            source, target = _two_columns(table.flatten(), corpus, languages, asked)
            yield from zip(source, target, strict=True)
    except TranslatorError:
        raise
    except Exception as error:  # each format and each network fault has exceptions of its own
        reason = str(error).strip().partition("\n")[0] or type(error).__name__
        where = (
            "is not a local path, and the Hub failed" if _may_be_on_hub(corpus) else "is unusable"
        )
        raise TranslatorError(f"The corpus {corpus.path} {where}: {reason}") from None


def read_test_pairs(
    path: str,
    config: str | None,
    split: str | None,
    columns: list[str] | None,
    languages: Languages,
    encoding: str,
) -> list[Pair]:
    """One line a side, as in a file. A single file has no splits."""
    split = "train" if Path(path).is_file() else split or "test"
    corpus = Corpus(path, config=config, split=split, columns=columns)
    if not Path(path).exists() and not _may_be_on_hub(corpus):
        raise TranslatorError(f"There is no corpus at {path}.")
    pairs = read_pairs(corpus, languages, encoding)
    return [(" ".join(s.splitlines()), " ".join(t.splitlines())) for s, t in pairs]


def fingerprint(corpus: Corpus) -> str:
    """Changes when the corpus does, but not when it only moves."""
    digest = hashlib.sha256(json.dumps([corpus.config, corpus.split, corpus.columns]).encode())
    for path in map(Path, filter(None, [corpus.path, corpus.target_path])):
        if not path.exists():
            if not _may_be_on_hub(corpus):
                raise TranslatorError(
                    f"There is no corpus at {path}. Check data.corpus, or data.root for a recipe."
                )
            digest.update(str(path).encode())
            continue
        for file in _data_files(path):
            with file.open("rb") as stream:
                digest.update(hashlib.file_digest(stream, "sha256").digest())
    return digest.hexdigest()[:16]


def _data_files(path: Path) -> list[Path]:
    if not path.is_dir():
        return [path]
    runs = {marker.parent for marker in path.rglob(".lock")}  # an output_dir may lie inside
    return [
        file
        for file in sorted(path.rglob("*"))
        if _suffix(file) in {*_SPREADSHEETS, *_BUILDERS, ".arrow"}
        and not any(part.startswith(".") for part in file.relative_to(path).parts)
        and runs.isdisjoint(file.parents)
    ]


def _spreadsheets(corpus: Corpus) -> list[Path]:
    """The corpus's files, if they are all CSV or TSV. In a folder, names may say their split."""
    files = _data_files(Path(corpus.path))
    if not Path(corpus.path).exists() or any(_suffix(file) not in _SPREADSHEETS for file in files):
        return []
    return [file for file in files if corpus.split in file.name] or files * (
        corpus.split == "train"
    )


def _may_be_on_hub(corpus: Corpus) -> bool:
    path = Path(corpus.path)
    return (
        corpus.target_path is None
        and corpus.path.count("/") == 1
        and not path.parent.exists()
        and _suffix(path) not in {*_SPREADSHEETS, *_BUILDERS}
    )


def _suffix(path: Path) -> str:
    return Path(path.name.lower().removesuffix(".gz")).suffix


def _load(
    corpus: Corpus, languages: Languages, encoding: str
) -> tuple[datasets.IterableDataset, list[str] | None]:
    """The dataset, and the columns to take from it if they are known."""
    path = Path(corpus.path)
    if corpus.target_path is not None or _spreadsheets(corpus):
        arguments = {"corpus": corpus, "languages": languages, "encoding": encoding}
        return datasets.IterableDataset.from_generator(_text_rows, gen_kwargs=arguments), None
    options: dict[str, Any] = {"path": corpus.path, "name": corpus.config, "split": corpus.split}
    if path.is_file():
        if _suffix(path) not in _BUILDERS:
            raise TranslatorError(
                f"{path} is not CSV, TSV, JSON Lines or parquet. If it holds one sentence a line, "
                "name its translations too: data.target_corpus=FILE."
            )
        pattern = "".join(f"[{c}]" if c in "*?[" else c for c in str(path.resolve()))
        options = {"path": _BUILDERS[_suffix(path)], "data_files": pattern, "split": "train"}
        if options["path"] == "json":
            for _ in read_lines(path, encoding):  # names the line that is in another encoding
                pass
            options["encoding"] = encoding
    return datasets.load_dataset(**options, streaming=True), corpus.columns


def _text_rows(corpus: Corpus, languages: Languages, encoding: str) -> Iterator[dict[str, str]]:
    pairs: Iterator[Pair]
    if corpus.target_path is None:
        pairs = chain.from_iterable(
            read_spreadsheet(str(file), encoding, languages, corpus.columns)
            for file in _spreadsheets(corpus)
        )
    else:
        pairs = _aligned_lines(corpus.path, corpus.target_path, encoding)
    return ({"source": source, "target": target} for source, target in pairs)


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


def _two_columns(
    table: pyarrow.Table, corpus: Corpus, languages: Languages, asked: list[str] | None
) -> list[list[str]]:
    names = table.column_names
    numbers = [str(place + 1) for place in range(len(names))]
    places = find_columns(names, languages, asked) or find_columns(numbers, languages, asked)
    if places is None:
        raise TranslatorError(
            f"{corpus.path} has the columns {', '.join(names)}. {how_to_name(languages)}"
        )
    return [table[place].cast(pyarrow.string()).fill_null("").to_pylist() for place in places]
