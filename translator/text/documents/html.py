"""What an HTML page's lines mean together, which no line shows alone."""

import re
from collections import defaultdict
from itertools import pairwise

from translator.text.documents.marked import HIDDEN, Marked, hidden, join_lines, mark
from translator.text.keeping.patterns import NOT_TO_TRANSLATE

_ATTRIBUTES = r"""(?:=\s*+"[^"]*+"|=\s*+'[^']*+'|[^<>])*+"""
_MARKUP = re.compile(
    rf"<(?P<whole>script|style|pre|svg|math)(?![\w:-]){_ATTRIBUTES}(?<!/)>.*?(?:</(?P=whole)\s*>|\Z)"
    r"|<!--.*?(?:-->|\Z)|<\?(?:php|=).*?(?:\?>|\Z)|<!\[CDATA\[|\]\]>|<[!?][^<>]*+>"
    rf"|<(?P<closing>/?)(?P<name>[a-z][\w:.-]*+){_ATTRIBUTES}>",
    re.S | re.I,
)
# Within a line, these elements are spans like any other. The rest part sentences.
_INLINE = re.compile(
    r"(?=</?(?:a|abbr|b|bd[io]|big|br|cite|code|data|del|dfn|em|font|i|img|input|ins|kbd|mark|q|s"
    r"|samp|small|span|strike|strong|su[bp]|time|tt|u|var|wbr)[\s/>])[^\n]{0,1000}",
    re.I,
)
_VERBATIM = re.compile(rf"<(?:code|kbd|samp|tt)[\s>]|<(?!html|body)[^<>]*{NOT_TO_TRANSLATE}", re.I)
_EDGE = rf"{HIDDEN}|<br\b[^<>]*>"
_STARTS_BLOCK, _ENDS_BLOCK = re.compile(_EDGE, re.I), re.compile(rf"(?:{_EDGE})$", re.I)
_ENCODING = re.compile(
    r"""(<meta\s[^<>]*?\bcharset=["']?+|<\?xml\s[^<>]*?\bencoding=["'])(?!utf-8)[\w-]+""", re.I
)
_LANGUAGE = re.compile(r"""((?:\s|xml:)lang=["']?)[\w-]+""", re.I)


def with_declarations(lines: list[str], language: str) -> list[str]:
    """The page says of itself what will be true of its translation."""

    def rewrite(found: re.Match[str]) -> str:
        if (found["name"] or "").lower() == "html":
            return _LANGUAGE.sub(rf"\g<1>{language}", found[0])
        declaration = _ENCODING.match(found[0])
        return f"{declaration[1]}utf-8{found[0][declaration.end() :]}" if declaration else found[0]

    return _MARKUP.sub(rewrite, "\n".join(lines)).split("\n")[: len(lines)]


def read_html(lines: list[str], join_paragraphs: bool = False) -> list[str]:
    """Each line, as `Marked`."""
    marked = _marked(lines)
    if join_paragraphs:
        continuing = {
            i: line.lstrip()
            for i, (before, line) in enumerate(pairwise(marked), start=1)
            if _flows(before, line)
        }
        marked = _marked(list(join_lines(marked, continuing)))
    return list(marked)


def _marked(lines: list[str]) -> list[Marked]:
    text = "\n".join(lines).replace(HIDDEN, " ")  # to HTML, a tab is only a space
    parts, done = [], 0
    for start, end in _no_prose(text):
        parts += [text[done:start], hidden(text[start:end])]
        done = end
    return mark(lines, "".join(parts) + text[done:])


def _no_prose(text: str) -> list[tuple[int, int]]:
    stretches: list[tuple[int, int]] = []
    opened: defaultdict[str, list[re.Match[str]]] = defaultdict(list)
    for found in _MARKUP.finditer(text):
        start, end = found.span()
        same_name = opened[(found["name"] or "").lower()]
        if not found["closing"]:
            same_name.append(found)
        elif same_name and _VERBATIM.match((opening := same_name.pop())[0]):
            start = opening.start()
            while stretches and stretches[-1][0] >= start:
                stretches.pop()
        odd_tag = "<" in found[0][1:] or ">" in found[0][:-1]
        if odd_tag or not _INLINE.fullmatch(text, start, end):
            stretches.append((start, end))
    return stretches


def _flows(before: Marked, line: Marked) -> bool:
    end, start = before.prose.rstrip(" "), line.prose.lstrip(" ")
    return bool(end and start) and not (_ENDS_BLOCK.search(end) or _STARTS_BLOCK.match(start))
