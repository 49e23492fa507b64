"""Finds the parts of a text that must come out exactly as they went in."""

import re
from enum import Enum
from functools import cached_property
from typing import Any, NamedTuple

from translator.text.keeping import patterns
from translator.text.normalisation import REPLACED
from translator.text.tokenizer import Tokenizer


class Role(Enum):
    NOUN = "noun"  # has a place in the grammar: the model sees a stand-in
    OPENING = "opening"  # a tag that belongs to the words after it: the model sees nothing
    TRAILING = "trailing"  # a closing tag or an emoji, which belongs to the words before it
    BREAK = "break"  # parts sentences, as a table's cell does, or is no prose at all
    ESCAPE = "escape"  # another spelling of an ordinary character, which the model sees


class Span(NamedTuple):
    start: int
    end: int
    role: Role


_HINT = re.compile(patterns.HINT)


class SpanFinder:
    def __init__(self, tokenizer: Tokenizer, keep_other_scripts: bool) -> None:
        self._tokenizer, self._keep_other_scripts = tokenizer, keep_other_scripts

    @cached_property
    def _pattern(self) -> Any:
        """Compiled on first use, for a quick start."""
        from html.entities import name2codepoint

        import regex

        # A character with no piece of its own is spelt in bytes, which models copy badly.
        known = regex.escape(self._tokenizer.characters() + REPLACED, special_only=False)
        currency, amount = rf"[\p{{Sc}}--[{known}]]", r"\d+(?:[.,]\d+)*"
        nouns = [*patterns.NOUNS, rf"{currency} ?{amount}|(?<![\d.,]){amount}\s?{currency}"]
        if self._keep_other_scripts:
            rare = rf"[\p{{Latin}}--[A-Za-z{known}]]"
            nouns += [patterns.OTHER_SCRIPT, rf"(?<!\w)\p{{Latin}}{{0,40}}?{rare}\w*"]
        trailing = [*patterns.TRAILING, rf"[[\p{{S}}\p{{P}}\p{{No}}]--[!-~−{known}]]+"]
        roles = {
            "break": patterns.BREAKS,
            "noun": nouns,
            "trailing": trailing,
            "opening": patterns.OPENING,
            "escape": patterns.ESCAPES,
        }
        groups = (f"(?P<{role}>{'|'.join(options)})" for role, options in roles.items())
        return regex.compile("|".join(groups), regex.V1, entities=[*list(name2codepoint), "apos"])

    def find(self, text: str) -> list[Span]:
        if not _HINT.search(text):
            return []
        spans: list[Span] = []
        for match in self._pattern.finditer(text):
            start, end = match.span()
            role = next(role for role in Role if match[role.value] is not None)
            if role is Role.ESCAPE:
                touching = text[max(0, start - 1) : start] + text[end : end + 1]
                role = self._role_of(unescape(match[0]), any(map(str.isalpha, touching)))
            if role is Role.NOUN and spans and spans[-1].role is Role.NOUN:
                between = text[spans[-1].end : start]
                if len(between) < 3 and not any(map(str.isspace, between)):
                    start = spans.pop().start  # one stand-in serves "%s/%d"
            spans.append(Span(start, end, role))
        return spans

    def _role_of(self, character: str, in_a_word: bool) -> Role:
        """An escape has the role that its character would have."""
        if character.isspace():
            return Role.TRAILING
        if character.isascii() and character not in ("&", "'", '"'):  # it was escaped for a reason
            return Role.NOUN
        spans = [] if in_a_word and character.isalpha() else self.find(f" {character} ")
        return spans[0].role if spans else Role.ESCAPE


def unescape(escape: str) -> str:
    import html  # its table of entities is slow to load

    return html.unescape(escape.removeprefix("\\"))
