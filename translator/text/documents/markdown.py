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

_FRONT_MATTER = re.compile(
    r"""\A\s*+(---|\+\+\+) *\n(?: *(?:#.*)?\n)*+["']?[\w-]+["']? *[:=](?s:.*?)\n(?:\1|\.{3}) *$""",
    re.M,
)
_TICKS = r"(?<!`)(?P<ticks>`++){}{{1,2000}}?(?<!`)(?P=ticks)(?!`)"
_CODE_SPAN, _WRAPPING_CODE_SPAN = _TICKS.format(r"[^\n]"), re.compile(_TICKS.format("(?s:.)"))
# Within a line, these are spans like any other.
_MAY_WRAP = re.compile(
    rf"{_CODE_SPAN}|^[ >]*\$\$[^$]+\$\$(?= *$)|\$\$(?:[^$\n]|\n(?!\n))+\$\$|<!--.{{0,5000}}?-->"
    r"|^[ >]*+(?:<(?!script|style|pre\b)[^<>\n]*> *)*+"
    r"(?:<(?P<tag>script|style|pre)\b.*?(?:</(?P=tag)>|\Z)|<!--.*?(?:-->|\Z))"
    r"|<[a-z][\w-]*(?:\s+[\w:-]++){1,9}=[^<>]*>",
    re.S | re.M | re.I,
)
# What opens or closes a box in the dialects of MkDocs, Docusaurus and GitHub. A title may follow.
_MARKER = re.compile(
    r'^[ >]*(?::{3,} *[\w-]*|(?:(?:!!!|\?\?\?\+?) +[a-z -]+|===[+!]? (?="))'
    r'(?:"(?P<title>.*)"|$)|\[![A-Z]+\])',
    re.M,
)
_TAB = re.compile(r'^( *)===[+!]? (?=")', re.M)  # of MkDocs, which is laid out as a box is
_HARD_BREAK = re.compile(r"(  |\\|<br ?/?>)$")
_PIPE = re.compile(r"(?<!\\)\|")
_BARE_LINK = re.compile(rf"{_CODE_SPAN}|(?<![\]\\\w])\[(?P<label>[^\[\]^]+)\](?:\[\]|(?![(\[]))")
_WORD = re.compile(r"[^\W\d_]{2}")


def read_markdown(lines: list[str], join_paragraphs: bool = False) -> list[str]:
    """Each line, as `Marked`."""
    document = _Document(lines)
    if join_paragraphs:
        document = _Document(list(document.joined()))
    return document.with_labels()


class _Document:
    def __init__(self, lines: list[str]) -> None:
        text = "\n".join(lines).replace("\r", " ")  # CommonMark would end a line there
        parser = MarkdownIt("commonmark", {"inline_definitions": True}).enable("table")
        parser.use(admon_plugin).use(footnote_plugin, move_to_end=False).disable("inline")
        found: dict[str, Any] = {}
        body = _FRONT_MATTER.sub(lambda front: "\n" * front[0].count("\n"), text)
        body = _TAB.sub(r"\1!!! tab ", body)
        self.blocks: list[Token] = [block for block in parser.parse(body, found) if block.map]
        self.labels = set(found.get("references", ()))

        prose = _FRONT_MATTER.sub(hide, text).split("\n")
        for block in self.blocks:
            if block.type == "inline" and len(rows := _line_numbers(block)) > 1:
                paragraph = "\n".join(prose[rows.start : rows.stop])
                shown = _WRAPPING_CODE_SPAN.sub(_hide_wrapped, paragraph)
                prose[rows.start : rows.stop] = shown.split("\n")
            for i in _line_numbers(block):
                if block.type in ("fence", "code_block", "definition"):
                    prose[i] = HIDDEN * len(prose[i])
                elif block.type == "tr_open":
                    prose[i] = _PIPE.sub(HIDDEN, prose[i])
        text = _MAY_WRAP.sub(_hide_wrapped, "\n".join(prose))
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

    def with_labels(self) -> list[str]:
        """[guide] becomes [guide][guide], so that its words can change and its label stay."""
        text, prose = "\n".join(self.lines), "\n".join(line.prose for line in self.lines)
        texts, proses, done = [], [], 0
        for link in _BARE_LINK.finditer(prose):
            label = link["label"] or ""
            if _WORD.search(label) and normalizeReference(label) in self.labels:
                full = f"[{label}][{' '.join(label.split())}]"
                texts += [text[done : link.start()], full]
                proses += [prose[done : link.start()], full]
                done = link.end()
        text, prose = "".join(texts) + text[done:], "".join(proses) + prose[done:]
        counts = (line.lines for line in self.lines)
        return list(map(Marked, text.split("\n"), prose.split("\n"), counts))


def _line_numbers(block: Token) -> range:
    return range(*block.map or [0])


def _hide_wrapped(found: re.Match[str]) -> str:
    return hide(found) if "\n" in found[0] else found[0]


def _hide_marker(marker: re.Match[str]) -> str:
    title = f"{marker['title']}{HIDDEN}" if marker["title"] else ""
    return title.rjust(len(marker[0]), HIDDEN)


def _flows(line: Marked) -> bool:
    return bool(line.prose.strip()) and not _MARKER.match(line)
