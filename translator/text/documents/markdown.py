"""What a Markdown document's lines mean together, which no line shows alone."""

import re
from collections.abc import Iterator
from typing import Any

from markdown_it import MarkdownIt
from markdown_it.common.utils import normalizeReference
from markdown_it.token import Token
from mdit_py_plugins.admon import admon_plugin
from mdit_py_plugins.footnote import footnote_plugin

from translator.text.documents.marked import HIDDEN, Marked, hide, join_lines, mark

_FRONT_MATTER = re.compile(r"\A(---|\+\+\+) *\n(?: *(?:#.*)?\n)*+[\w-]+ *[:=](?s:.*?)\n\1 *$", re.M)
_CODE_SPAN = r"(?<!`)(?P<ticks>`++)(?:[^\n]|\n(?!\n)){1,2000}?(?<!`)(?P=ticks)(?!`)"
# Within a line, these are spans like any other.
_MAY_WRAP = re.compile(
    rf"{_CODE_SPAN}|^[ >]*\$\$[^$]+\$\$(?= *$)|\$\$(?:[^$\n]|\n(?!\n))+\$\$|<!--.{{0,5000}}?-->"
    r"|^[ >]*+(?:<(?!script|style|pre\b)[^<>\n]*> *)*+"
    r"(?:<(?P<tag>script|style|pre)\b.*?(?:</(?P=tag)>|\Z)|<!--.*?(?:-->|\Z))"
    r"|<[a-z][\w-]*\s+[\w:-]+=[^<>]*>",
    re.S | re.M | re.I,
)
# What opens or closes a box in the dialects of MkDocs, Docusaurus and GitHub. A title may follow.
_MARKER = re.compile(
    r'^[ >]*(?::{3,} *[\w-]*|(?:!!!|\?\?\?\+?) +[a-z -]+(?:"(?P<title>.*)"|$)|\[![A-Z]+\])', re.M
)
_HARD_BREAK = re.compile(r"(  |\\|<br ?/?>)$")
_PIPE = re.compile(r"(?<!\\)\|")
_BARE_LINK = re.compile(rf"{_CODE_SPAN}|(?<![\]\\\w])\[(?P<label>[^\[\]^]+)\](?:\[\]|(?![(\[]))")
_WORD = re.compile(r"[^\W\d_]{2}")


def read_markdown(lines: list[str], join_paragraphs: bool = False) -> list[str]:
    """Each line, as `Marked`."""
    document = _Document(lines)
    if join_paragraphs:
        document = _Document(list(document.joined()))
    return list(map(document.with_labels, document.lines))


class _Document:
    def __init__(self, lines: list[str]) -> None:
        text = "\n".join(lines).replace("\r", " ")  # CommonMark would end a line there
        parser = MarkdownIt("commonmark", {"inline_definitions": True}).enable("table")
        parser.use(admon_plugin).use(footnote_plugin, move_to_end=False).disable("inline")
        found: dict[str, Any] = {}
        body = _FRONT_MATTER.sub(lambda front: "\n" * front[0].count("\n"), text)
        self.blocks: list[Token] = [block for block in parser.parse(body, found) if block.map]
        self.labels = set(found.get("references", ()))

        prose = _FRONT_MATTER.sub(hide, text).split("\n")
        for block in self.blocks:
            for i in _line_numbers(block):
                if block.type in ("fence", "code_block", "definition"):
                    prose[i] = HIDDEN * len(prose[i])
                elif block.type == "tr_open":
                    prose[i] = _PIPE.sub(HIDDEN, prose[i])
        text = _MAY_WRAP.sub(lambda x: hide(x) if "\n" in x[0] else x[0], "\n".join(prose))
        self.lines = mark(lines, _MARKER.sub(_hide_marker, text))

    def joined(self) -> Iterator[str]:
        """Makes one line of those that Markdown shows as one."""
        continuing: dict[int, str] = {}  # without the indent or the `>`
        for block in self.blocks:
            if block.type == "inline":
                _, *later = zip(_line_numbers(block), block.content.split("\n"), strict=False)
                for i, text in later:
                    before, line = self.lines[i - 1 : i + 1]
                    if _flows(before) and _flows(line) and not _HARD_BREAK.search(before):
                        continuing[i] = text.strip() + " " * (len(line) - len(line.rstrip(" ")))
        return join_lines(self.lines, continuing)

    def with_labels(self, line: Marked) -> Marked:
        """[guide] becomes [guide][guide], so that its words can change and its label stay."""
        texts, proses, done = [], [], 0
        for link in _BARE_LINK.finditer(line.prose):
            label = link["label"] or ""
            if _WORD.search(label) and normalizeReference(label) in self.labels:
                texts += [line[done : link.start()], full := f"[{label}][{label}]"]
                proses += [line.prose[done : link.start()], full]
                done = link.end()
        return Marked("".join(texts) + line[done:], "".join(proses) + line.prose[done:], line.lines)


def _line_numbers(block: Token) -> range:
    return range(*block.map or [0])


def _hide_marker(marker: re.Match[str]) -> str:
    title = f"{marker['title']}{HIDDEN}" if marker["title"] else ""
    return title.rjust(len(marker[0]), HIDDEN)


def _flows(line: Marked) -> bool:
    return bool(line.prose.strip()) and not _MARKER.match(line)
