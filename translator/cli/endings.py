"""What a file's ending says about its contents."""

from translator.errors import TranslatorError
from translator.text.lines import suffix

_MARKUP = {
    **dict.fromkeys([".md", ".markdown", ".rmd", ".qmd"], "markdown"),
    **dict.fromkeys([".html", ".htm", ".xhtml", ".php"], "html"),
    ".vtt": "vtt",
}
_OFFICE = "pdf doc docx odt rtf epub xls xlsx ods ppt pptx odp parquet csv"
_DATA = "json jsonl yaml yml toml ini properties strings po pot ipynb"
_OTHER_MARKUP = "xml xlf xliff resx tex rst adoc mdx ass ssa"
_PROGRAMS = "py js jsx tsx vue java cpp css sql"  # but cs, pl and others also name languages


def markup_of(path: str | None) -> str | None:
    return _MARKUP.get(suffix(path or ""))


def means_json(path: str | None) -> bool:
    return suffix(path or "") in (".json", ".jsonl")


def require_lines_in(path: str | None) -> None:
    ending = suffix(path or "")
    if ending[1:] in f"{_OFFICE} {_DATA} {_OTHER_MARKUP} {_PROGRAMS}".split():
        raise TranslatorError(
            f"Translating {path} line by line would break it, as it is a {ending} file. "
            "Give its texts as plain lines or as TSV, or to the Translator class in Python."
        )


def require_lines_out(path: str | None, jsonl_asked: bool) -> None:
    ending = suffix(path or "")
    if ending[1:] in _OFFICE.split() or (ending == ".json" and not jsonl_asked):
        raise TranslatorError(
            f"{path} would be no valid {ending} file, as the results are lines of text or of JSON. "
            "End its name in .txt or .jsonl."
        )
