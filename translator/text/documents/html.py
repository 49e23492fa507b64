"""What an HTML page's lines mean together, which no line shows alone."""

import re
from itertools import pairwise

from translator.text.documents.marked import HIDDEN, Marked, hide, join_lines, mark
from translator.text.keeping.patterns import BLOCK_TAGS

_ATTRIBUTES = r"""(?:=\s*+"[^"]*+"|=\s*+'[^']*+'|[^<>])*+"""
_MARKUP = re.compile(
    rf"<(?P<whole>script|style|pre|svg|math)(?![\w:-]){_ATTRIBUTES}(?<!/)>.*?(?:</(?P=whole)\s*>|\Z)"
    r"|<!--.*?(?:-->|\Z)|<\?(?:php|=).*?(?:\?>|\Z)|<[!?][^<>]*+>"
    rf"|(?P<inline><code(?![\w:-]){_ATTRIBUTES}>[^<]*+</code>|</?[a-z]{_ATTRIBUTES}>)",
    re.S | re.I,
)
# Within a sentence, these are spans like any other.
_SPAN = re.compile(r"<[^<>\n]{0,1000}>(?:[^\n]{0,1000}</code>)?")
_EDGE = rf"{HIDDEN}|</?(?:{BLOCK_TAGS}|html|meta|link|br)\b[^<>]*>"
_STARTS_BLOCK, _ENDS_BLOCK = re.compile(_EDGE, re.I), re.compile(rf"(?:{_EDGE})$", re.I)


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
    def keep(found: re.Match[str]) -> str:
        return found[0] if found["inline"] and _SPAN.fullmatch(found[0]) else hide(found)

    # To HTML, a tab is only a space.
    return mark(lines, _MARKUP.sub(keep, "\n".join(lines).replace(HIDDEN, " ")))


def _flows(before: Marked, line: Marked) -> bool:
    end, start = before.prose.rstrip(" "), line.prose.lstrip(" ")
    return bool(end and start) and not (_ENDS_BLOCK.search(end) or _STARTS_BLOCK.match(start))
