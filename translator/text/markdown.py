"""What a Markdown document's lines mean together, which no line shows alone."""

import re
from collections.abc import Iterator
from typing import TYPE_CHECKING

from translator.text.splitting import Verbatim

if TYPE_CHECKING:
    from markdown_it.token import Token

_FRONT_MATTER = re.compile(r"(---|\+\+\+) *\n(?:#.*\n)*[\w-]+ *[:=](?s:.*?)\n\1 *$", re.M)
_HTML_CODE = re.compile(
    r"<(script|style|pre)\b.*?(?:</\1>|\Z)|<!--.*?(?:-->|\Z)|<\w[^<>]*>", re.S | re.I
)
_FORMULA = re.compile(r"\$\$.*\$\$", re.S)
# A hard break ends a line, an alert's kind stands alone, and each footnote starts its own.
_ENDS_A_LINE, _STARTS_A_LINE = (
    re.compile(r"(  |\\|<br ?/?>|\[![A-Z]+\])$"),
    re.compile(r"\[\^\w+\]:"),
)


def is_markdown(path: str | None) -> bool:
    return (path or "").lower().removesuffix(".gz").endswith((".md", ".markdown"))


def read_markdown(lines: list[str], join_paragraphs: bool = False) -> list[str]:
    """The lines, of which those that are no prose are `Verbatim`."""
    from markdown_it import MarkdownIt

    text = "\n".join(lines).replace("\r", " ")  # CommonMark would end a line there
    front = _FRONT_MATTER.match(text)
    skipped = front[0].count("\n") + 1 if front else 0
    parser = MarkdownIt("commonmark", {"inline_definitions": True}).enable("table")
    blocks = parser.disable("inline").parse(
        "\n" * skipped + text[front.end() + 1 if front else 0 :]
    )

    result = dict(enumerate(lines))
    for i in range(skipped):
        result[i] = Verbatim(lines[i])
    for block in blocks:
        first, end = block.map or (0, 0)
        if verbatim := list(_verbatim_lines(block, first, end)):
            result.update({i: Verbatim(lines[i]) for i in verbatim})
        elif join_paragraphs and block.type == "inline":
            for start, rest in _wrapped_lines(block.content, first):
                parts = [lines[start], *rest.values()]
                result[start] = " ".join([*map(str.rstrip, parts[:-1]), parts[-1]])
                for i in rest:
                    del result[i]
    return list(result.values())


def _verbatim_lines(block: "Token", first: int, end: int) -> Iterator[int]:
    is_link = block.type == "definition" and not block.meta["label"].startswith("^")
    if is_link or block.type in ("fence", "code_block") or _FORMULA.fullmatch(block.content):
        yield from range(first, end)
    elif block.type == "html_block":
        line, done = first, 0
        for code in _HTML_CODE.finditer(block.content.rstrip("\n")):
            line += block.content.count("\n", done, code.start())
            done = code.start()
            if breaks := code[0].count("\n"):  # within a line, it is a span like any other
                yield from range(line, line + breaks + 1)


def _wrapped_lines(paragraph: str, first: int) -> list[tuple[int, dict[int, str]]]:
    """Each line that starts a run, and the lines that continue it, without their indents or `>`."""
    runs: list[tuple[int, dict[int, str]]] = []
    before = ""
    for i, line in enumerate(map(str.lstrip, paragraph.split("\n")), first):
        if not runs or _ENDS_A_LINE.search(before) or _STARTS_A_LINE.match(line):
            runs.append((i, {}))
        else:
            runs[-1][1][i] = line
        before = line
    return runs
