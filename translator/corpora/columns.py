"""Which columns of a table, or which of two files, hold the source and the target."""

import re
import unicodedata
from collections.abc import Sequence
from itertools import product
from pathlib import Path

from translator.errors import TranslatorError
from translator.text.lines import suffix
from translator.text.rules import base_language

LANGUAGE_NAMES = {
    "en": ["english", "eng", "anglais"],
    "fr": ["french", "fra", "français", "francais"],
    "de": ["german", "deu", "deutsch"],
    "es": ["spanish", "spa", "español"],
    "it": ["italian", "ita", "italiano"],
    "pt": ["portuguese", "por", "português"],
}
_REGION = re.compile(r" ?\((?!id\)).*\)$|(?<=^\w\w)[-_](?!id|n[or])\w\w$")  # English (US), fr_CA


def find_columns(
    header: Sequence[str], languages: tuple[str, str], asked: Sequence[str] | None
) -> tuple[int, int] | None:
    """Their places in `header`, going by the names asked for or else by the usual ones."""
    exact = [_plain(name) for name in header]
    general = [_REGION.sub("", name) for name in exact]
    wanted = [[[name] for name in asked]] if asked else _usual_names(languages)
    for names, choices in product([exact] if asked else [exact, general], wanted):
        source, target = (
            [place for place, name in enumerate(names) if name in map(_plain, side)]
            for side in choices
        )
        if len(source) == len(target) == 1 and source != target:
            return source[0], target[0]
    return None


def require_languages(files: Sequence[str | Path], languages: tuple[str, str], remedy: str) -> None:
    """Refuses two files whose endings are another pair. `remedy` is formatted with those."""
    endings = [suffix(file)[1:] for file in files]
    named = len(set(endings) & LANGUAGE_NAMES.keys()) == 2
    wanted = list(map(base_language, languages))
    if named and endings != wanted and set(wanted) <= LANGUAGE_NAMES.keys():
        raise TranslatorError(
            f"{files[0]} and {files[1]} are not named as {' and '.join(languages)}. "
            f"Swap them, or give {remedy.format(*endings)}."
        )


def how_to_name(languages: tuple[str, str]) -> str:
    return (
        f"Head the columns {' and '.join(languages)}, or give their names or their numbers "
        f"from 1: {naming('SOURCE,TARGET')}."
    )


def naming(columns: str) -> str:
    return f"data.columns={columns} for train, --columns {columns} for evaluate"


def _usual_names(languages: tuple[str, str]) -> list[list[list[str]]]:
    usual = [
        [[code, f"translation.{code}", *LANGUAGE_NAMES.get(code, [])] for code in languages],
        [["source", "src"], ["target", "tgt", "trg", "translation"]],
    ]
    if "en" in languages:
        usual.append([["english" if code == "en" else "non_english"] for code in languages])
    return usual


def _plain(name: str) -> str:
    return unicodedata.normalize("NFKC", name).strip().casefold()
