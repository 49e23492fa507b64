"""Reads a document in the way that `markup` and `paragraphs` ask for."""

import re
from collections.abc import Iterable
from itertools import chain

from translator.text.documents.marked import Marked, hide, mark
from translator.text.documents.paragraphs import join_paragraphs
from translator.text.tokenizer import Tokenizer

# In WebVTT: the header, comments, styles and regions, and the name above a cue's times.
_NO_CUE_TEXT = (
    r"(?m)(?:\A|(?<=\n\n))(?:WEBVTT|NOTE|STYLE|REGION)(?!\S).*(?:\n(?!.*-->).+)*"
    r"|(?<=\n\n).+(?=\n[\d:.]+\s+-->)"
)
_BYTE_ORDER_MARK = "\ufeff"


def read_document(
    blocks: Iterable[list[str]],
    tokenizer: Tokenizer,
    language: str,
    markup: str | None,
    paragraphs: bool,
) -> Iterable[list[str]]:
    """`language` is the one to translate into."""
    if markup:
        lines = list(chain.from_iterable(blocks))
        if markup == "markdown":
            from translator.text.documents.markdown import read_markdown

            return [read_markdown(lines, paragraphs)]
        if markup == "html":
            from translator.text.documents.html import read_html, with_declarations

            return [read_html(with_declarations(lines, language), paragraphs)]
        lines = [line if line.strip() else "" for line in lines]
        blocks = [list(mark(lines, re.sub(_NO_CUE_TEXT, hide, "\n".join(lines))))]
    return join_paragraphs(blocks, tokenizer) if paragraphs else blocks


def as_document(
    text: str, tokenizer: Tokenizer, language: str, markup: str | None, paragraphs: bool
) -> str:
    """The same for one text with line breaks in it."""
    ending = "\r\n" if "\r\n" in text else "\n"
    given = text.removeprefix(_BYTE_ORDER_MARK).replace(ending, "\n").split("\n")
    blocks = read_document([given], tokenizer, language, markup, paragraphs)
    lines = list(map(Marked.of, chain.from_iterable(blocks)))
    return Marked(ending.join(lines), ending.join(line.prose for line in lines))
