"""`markdown` and `paragraphs`: lines that are read together, and not each alone."""

from collections.abc import Iterable, Iterator
from itertools import chain

from translator.text.splitting import LIST_MARKER, Marked


def read_document(
    blocks: Iterable[list[str]], markdown: bool, paragraphs: bool
) -> Iterable[list[str]]:
    if markdown:
        from translator.text.markdown import read_markdown

        return [read_markdown(list(chain.from_iterable(blocks)), paragraphs)]
    return join_paragraphs(blocks) if paragraphs else blocks


def as_document(text: str, markdown: bool, paragraphs: bool) -> str:
    """The same for one text with line breaks in it."""
    ending = "\r\n" if "\r\n" in text else "\n"
    blocks = read_document([text.replace(ending, "\n").split("\n")], markdown, paragraphs)
    lines = list(map(Marked.of, chain.from_iterable(blocks)))
    return Marked(ending.join(lines), ending.join(line.prose for line in lines))


def join_paragraphs(blocks: Iterable[list[str]]) -> Iterator[list[str]]:
    """Makes one line of each hard-wrapped paragraph. A blank line or a list marker ends one."""
    paragraph: list[str] = []
    for block in blocks:
        joined: list[str] = []
        for line in block:
            marker = LIST_MARKER.match(line)
            opening = marker[0].strip() if marker else ""
            if paragraph and (not line.strip() or opening):
                joined.append(Marked.joining(paragraph))
                paragraph = []
            if not line.strip() or opening.startswith("#"):
                joined.append(line)
            else:
                paragraph.append(line.strip() if paragraph else line.rstrip())
        yield joined
    yield [Marked.joining(paragraph)] if paragraph else []
