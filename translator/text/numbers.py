"""Holds the numbers in a translation to those of its source."""

import re
from typing import NamedTuple

from translator.text.rules import NO_BREAK_SPACE

_NUMBER = re.compile(r"\d+(?:[.,]\d+)*", re.ASCII)
_DIGITS = re.compile(r"\d+", re.ASCII)
_QUANTITY = re.compile(r"(?:[1-9]\d{0,2}(?:,\d{3})+|\d+)(?:\.\d+)?")
# After these, 3.1 is a name and not a quantity.
_LABEL = re.compile(
    r"(?:\b(?i:version|release|section|chapter|article|figure|fig\.|table|paragraph|rule|item)"
    r"|\b(?:Python|Windows|Android|iOS|macOS|Ubuntu|Java|USB|HTTP|TLS|Web|Bluetooth)|§) ?$"
)
_AFTERNOON = re.compile(r"(?:[:.]\d\d)? ?p\.?m\b", re.IGNORECASE)
_TIME = re.compile(r" ?(?:[ap]\.?m\b|o'clock)", re.IGNORECASE)
_MINUS = re.compile(r"[\s(]-\$?$")
_JOINT = re.compile(r"[.,] ?| ?h ?| |")
_GROUPING = re.compile(r"[., ]")


class Number(NamedTuple):
    start: int
    digits: str
    written: str  # as the target should have it
    afternoon: bool
    minutes: bool


def find_numbers(source: str, separators: dict[str, str]) -> list[Number]:
    numbers = []
    for match in _NUMBER.finditer(source):
        start, end = match.span()
        parts = [(start, match[0])]
        if _TIME.match(source, end):  # "10.30 am" is two numbers
            parts = [(part.start(), part[0]) for part in _DIGITS.finditer(source, start, end)]
        for place, text in parts:
            written = text
            if _QUANTITY.fullmatch(text) and not _LABEL.search(source[max(0, place - 12) : place]):
                written = "".join(separators.get(character, character) for character in text)
            if _MINUS.search(source[max(0, place - 3) : place].rjust(3)):
                written = "-" + written
            afternoon = bool(_AFTERNOON.match(source, place + len(text))) and len(text) < 3
            minutes = place > start or source[:place].endswith(":")
            digits = "".join(_DIGITS.findall(text))
            numbers.append(Number(place, digits, written, afternoon, minutes))
    return numbers


def correct_numbers(target: str, numbers: list[Number]) -> tuple[str, list[Number]]:
    """Rewrites each number from its source. Also returns those that the model left out."""
    runs = list(_DIGITS.finditer(target))
    free = [True] * len(runs)
    edits, lost, claimed = [], [], {}

    def claim(digits: str) -> tuple[int, int] | None:
        """The first unclaimed stretch of the target that has these digits, however grouped."""
        for first in range(len(runs)):
            found, last = "", first
            while last < len(runs) and free[last] and digits.startswith(found + runs[last][0]):
                if last > first and not _JOINT.fullmatch(
                    target, runs[last - 1].end(), runs[last].start()
                ):
                    break
                found, last = found + runs[last][0], last + 1
                if found == digits:
                    free[first:last] = [False] * (last - first)
                    return runs[first].start(), runs[last - 1].end()
        return None

    for number in sorted(numbers, key=lambda n: -len(n.digits)):
        if place := claim(number.digits):
            edits.append((*place, number.written))
            claimed[place[0]] = number
        elif number.afternoon and claim(str(int(number.digits) + 12)):
            pass  # 5 p.m. is 17 heures
        elif not (number.digits == "00" and number.minutes):  # and 5:00 is 5 heures
            lost.append(number)

    # What the model wrote in place of the lost numbers.
    wrong: list[list[int]] = []
    for run in (run for run, unclaimed in zip(runs, free, strict=True) if unclaimed):
        if wrong and _JOINT.fullmatch(target, wrong[-1][1], run.start()):
            wrong[-1][1] = run.end()
        else:
            wrong.append([run.start(), run.end()])
    lost.sort()
    edits += [(start, end, n.written) for (start, end), n in zip(wrong, lost, strict=False)]
    # Stray digits beside a right number would change its value.
    for start, end in wrong[len(lost) :]:
        for i, (left, right, written) in enumerate(edits):
            if right <= start and _GROUPING.fullmatch(target, right, start):
                edits[i] = left, end, written
                break
            if end <= left and _GROUPING.fullmatch(target, end, left):
                edits[i] = start, right, written
                break
    return _rewrite(target, sorted(edits), claimed), lost[len(wrong) :]


def keep_currencies(source: str, target: str, numbers: list[Number], names: dict[str, str]) -> str:
    """Puts a sign that the model left out, and did not spell out, back after its sum."""
    lost = [
        sign for sign, name in names.items() if sign not in target and name not in target.lower()
    ]
    for number in numbers:
        if (sign := source[number.start - 1 : number.start]) in lost:
            amount = rf"(?<![\d.,]){re.escape(number.written)}(?![.,]?\d|\u00a0)(?: \w+illi\w+)?"
            target = re.sub(amount, rf"\g<0>{NO_BREAK_SPACE}{sign}", target, count=1)
    return target


def _rewrite(target: str, edits: list[tuple[int, int, str]], claimed: dict[int, Number]) -> str:
    result, done = "", 0
    for start, end, written in edits:
        before = target[done:start]
        if done and before in (".", ","):  # two numbers must not read as one
            before = ":" if start in claimed and claimed[start].minutes else ", "
        if _MINUS.search(before[-3:] if done else before[-3:].rjust(3)):
            before = "".join(before.rsplit("-", 1))  # `written` has the sign, if there is one
        result, done = result + before + written, end
    return result + target[done:]
