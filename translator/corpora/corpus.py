"""Where a corpus lies: its files, or its name on the Hub."""

import hashlib
import json
import re
from dataclasses import dataclass
from pathlib import Path

from translator.errors import TranslatorError
from translator.text.lines import suffix

SPREADSHEETS = (".csv", ".tsv", ".tab", ".txt")
JSON = (".json", ".jsonl", ".ndjson")
ARROW = (".parquet", ".arrow")
TABLES = SPREADSHEETS + JSON + ARROW

_SPLITS = {
    **dict.fromkeys(["train", "training"], "train"),
    **dict.fromkeys(["validation", "valid", "val", "dev"], "validation"),
    **dict.fromkeys(["test", "testing"], "test"),
}
_METADATA = re.compile(r"(dataset_(infos?|dict)|state)\.json|(readme|licen[cs]e)\.txt", re.I)


@dataclass
class Corpus:
    path: str  # a Hub name, a folder or a file
    target_path: str | None = None  # the translations, if `path` is a text file of sources
    config: str | None = None
    split: str | None = None  # of a folder or a Hub corpus; by default, what it is used for
    columns: list[str] | None = None  # the source's and the target's, by name or by number
    weight: float = 1.0  # passes over it in an epoch

    def is_on_hub(self) -> bool:
        path = Path(self.path)
        return (
            self.target_path is None
            and self.path.count("/") == 1
            and not path.parent.exists()
            and suffix(path) not in TABLES
        )

    def files(self) -> list[Path]:
        """Those that are read. With a config, `datasets` chooses among them."""
        paths = [Path(path) for path in (self.path, self.target_path) if path is not None]
        for path in paths:
            if not path.exists():
                raise TranslatorError(f"There is no corpus at {path}.")
        if self.target_path is not None or not paths[0].is_dir():
            return paths
        tables = _tables_in(paths[0])
        if not (files := tables if self.config else self._of_split(tables)):
            part = f" for the split {self.split}" * bool(tables)
            raise TranslatorError(f"{self.path} has no CSV, TSV, JSON or parquet file{part}.")
        return files

    def fingerprint(self) -> str:
        """Changes when the corpus does, but not when it only moves."""
        digest = hashlib.sha256(json.dumps([self.config, self.split, self.columns]).encode())
        if self.is_on_hub():
            digest.update(self.path.encode())
        else:
            for file in self.files():
                with file.open("rb") as stream:
                    digest.update(hashlib.file_digest(stream, "sha256").digest())
        return digest.hexdigest()[:16]

    def _of_split(self, tables: list[Path]) -> list[Path]:
        wanted = (self.split or "train").lower()
        paths = {file: file.relative_to(self.path) for file in tables}
        if wanted not in _SPLITS:
            names = {file: _names(path) for file, path in paths.items()}
            return [f for f in tables if wanted in [*names[f], *map(_unnumbered, names[f])]]
        splits = _named_splits(list(paths.values()))
        if not any(splits):
            return tables
        return [f for f, s in zip(tables, splits, strict=True) if (s or "train") == _SPLITS[wanted]]


def _named_splits(paths: list[Path]) -> list[str | None]:
    """The split that each path names, if any. Whole names count before words, innermost first."""
    names = [list(map(_unnumbered, _names(path))) for path in paths]
    words = [re.findall(r"[^\W\d_]+", " ".join(path.parts[::-1]).lower()) for path in paths]
    # Only beside a "pairs-train" is "blood-test" sure to name a split.
    if not any("train" in each for each in words):
        words = [[] for _ in paths]
    clues = (whole[::-1] + parts for whole, parts in zip(names, words, strict=True))
    return [next(filter(None, map(_SPLITS.get, each)), None) for each in clues]


def _names(path: Path) -> list[str]:
    return [part.lower().partition(".")[0] for part in path.parts]


def _unnumbered(name: str) -> str:
    return re.sub(r"[-_ ]?\d+(-of-\d+.*)?$", "", name)


def _tables_in(folder: Path) -> list[Path]:
    runs = {marker.parent for marker in folder.rglob("settings.yaml")} - {folder}
    return [
        file
        for file in sorted(folder.rglob("*"), key=Path.as_posix)
        if suffix(file) in TABLES
        and file.is_file()
        and not _METADATA.fullmatch(file.name)
        and not any(part.startswith(".") for part in file.relative_to(folder).parts)
        and runs.isdisjoint(file.parents)  # an output_dir may lie inside
    ]
