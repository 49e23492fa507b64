"""Holds the numbers in a translation to those of its source."""

import re
from typing import NamedTuple

from translator.text.rules import NO_BREAK_SPACE

_NUMBER = re.compile(r"\d+(?:[.,]\d+)*", re.ASCII)
_DIGITS = re.compile(r"\d+", re.ASCII)
_QUANTITY = re.compile(r"(?:[1-9]\d{0,2}(?:,\d{3})+|\d+)(?:\.\d+)?")
# After these, 3.1 is a name and not a quantity; so it is further on in their list.
_LABEL = re.compile(
    r"(?:\b(?i:(?:version|section|chapter|article|figure|paragraph)s?|release|table|rule|item)"
    r"|\b(?i:figs?\.)|\b(?:Python|Windows|Android|iOS|macOS|Ubuntu|Java|USB|HTTP|TLS|Web|Bluetooth)"
    r"|§|[A-Z]\w*-(?! )) ?(?:\d+\.\d+(?:,|,? and|,? or| to) )*$"
)
_CAPITALISED = re.compile(r"\b(?!About|Around|Over|Under|Only|Some|Nearly|Almost|The)[A-Z]\w+ $")
_AFTERNOON = re.compile(
    r"(?:[:.]\d\d)?(?: ?(?:[-–]|to|and|or) ?(\d\d?)[\d:.]{0,3})? ?p\.?m\b", re.I
)
_SCALE = re.compile(r" ?(hundred|thousand|k|million|billion)\b", re.IGNORECASE)
_ZEROS = {"hundred": 2, "thousand": 3, "k": 3, "million": 6, "billion": 9}
_WORD_AFTER = re.compile(r"[\d.,]+[ -]?([A-Za-z]+)")
_ORDINAL = re.compile(r"(?:st|nd|rd|th)\b")
_ROMAN_UNITS = ["", "I", "II", "III", "IV", "V", "VI", "VII", "VIII", "IX"]
_TIME = re.compile(r" ?(?:[ap]\.?m\b|o'clock)", re.IGNORECASE)
_SPLIT_DECIMAL = re.compile(r" (?!\d{3})")
_MINUS = re.compile(r"[\s(]-[$€£¥]?$")
_LOOSE_MINUS = re.compile(r"[-–] (?=[$€£¥]? ?$)")
_JOINT = re.compile(r"[.,] ?| ?h ?| |")
_GROUPING = re.compile(r"[., ]")


class Number(NamedTuple):
    start: int
    digits: str
    written: str  # as the target should have it
    minutes: bool
    open_spelling: bool  # its separators are the model's to choose
    other_digits: str  # the same value: 5 p.m. is 17 heures, and 5 thousand 5 000
    roman: str  # the 19th century is the XIXe


def find_numbers(source: str, separators: dict[str, str]) -> list[Number]:
    numbers = []
    for match in _NUMBER.finditer(source):
        start, end = match.span()
        parts = [(start, match[0])]
        if _TIME.match(source, end):  # "10.30 am" is two numbers
            parts = [(part.start(), part[0]) for part in _DIGITS.finditer(source, start, end)]
        numbers += [
            _number(source, place, text, place > start, separators) for place, text in parts
        ]
    return numbers


def _number(
    source: str, start: int, text: str, minutes: bool, separators: dict[str, str]
) -> Number:
    before, end = source[max(0, start - 60) : start], start + len(text)
    written, digits, other_digits, roman = text, "".join(_DIGITS.findall(text)), "", ""
    scale = _SCALE.match(source, end)
    labelled = "." in text and "," not in text and not scale and bool(_LABEL.search(before))
    if _QUANTITY.fullmatch(text) and not labelled:
        written = "".join(separators.get(character, character) for character in text)
        if scale:
            zeros = _ZEROS[scale[1].lower()] - len(text.partition(".")[2])
            other_digits = digits.lstrip("0") + "0" * zeros if zeros > 0 else ""
    if _MINUS.search(before[-3:].rjust(3)):
        written = "-" + written
    afternoon = len(text) < 3 and _AFTERNOON.match(source, end)
    if afternoon and int(text) <= int(afternoon[1] or 12):  # but "9 to 5 pm" starts in the morning
        other_digits = str(int(text) + 12)
    if len(text) < 3 and _ORDINAL.match(source, end):
        roman = "X" * (int(text) // 10) + _ROMAN_UNITS[int(text) % 10]
    # The pair may have no rule for separators, and "Django 4.2" may be a name.
    may_be_name = "," not in text and text[0] != "0" and bool(_CAPITALISED.search(before))
    open_spelling = not labelled and (not separators or may_be_name)
    minutes = minutes or before.endswith(":")
    return Number(start, digits, written, minutes, open_spelling, other_digits, roman)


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
        if number.other_digits and (place := claim(number.other_digits)):
            edits.append((*place, re.sub("[.,]", NO_BREAK_SPACE, target[place[0] : place[1]])))
        elif place := claim(number.digits):
            written, theirs = number.written, target[place[0] : place[1]]
            same_groups = _DIGITS.findall(theirs) == _DIGITS.findall(written)
            if number.open_spelling and same_groups and not _SPLIT_DECIMAL.search(theirs):
                written = "-" * written.startswith("-") + theirs
            edits.append((*place, written))
            claimed[place[0]] = number
        elif not (
            (number.roman and re.search(rf"\b{number.roman}(?:e|er|ère|ème)\b", target))
            or (number.digits == "00" and number.minutes)  # 5:00 is 5 heures
        ):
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
    # Stray digits beside a right number would change its value. Elsewhere, they may repeat its end.
    ends = {run for number in numbers for run in _DIGITS.findall(number.written)[1:]}
    for start, end in wrong[len(lost) :]:
        for i, (left, right, written) in enumerate(edits):
            if right <= start and _GROUPING.fullmatch(target, right, start):
                edits[i] = left, end, written
                break
            if end <= left and _GROUPING.fullmatch(target, end, left):
                edits[i] = start, right, written
                break
        else:
            if target[start:end] in ends and target[start - 1 : start] in (".", ","):
                edits.append((start - 1, end, ""))
    return _rewrite(target, sorted(edits), claimed), lost[len(wrong) :]


def keep_scales(source: str, target: str, numbers: list[Number], names: dict[str, str]) -> str:
    """A model may write milliards for trillions, which is out by a factor of 1,000."""
    for number in numbers:
        word = _WORD_AFTER.match(source, number.start)
        right = word and names.get(word[1].lower())
        if right and sum(other.written == number.written for other in numbers) == 1:
            scale = rf"(?:{'|'.join(map(re.escape, [*names.values(), *names]))})(?=s?\b)"
            target = re.sub(
                rf"(?<![\d.,])({re.escape(number.written)} ){scale}", rf"\1{right}", target
            )
    return target


def keep_currencies(source: str, target: str, numbers: list[Number], names: dict[str, str]) -> str:
    """Puts a sign that the model left out, and did not spell out, back after its sum."""
    for number in numbers:
        sign = source[number.start - 1 : number.start]
        if sign not in names or names[sign] in target.lower():
            continue
        if target.count(sign) < source.count(sign):
            bare = rf"(?<![\d.,{sign}]){re.escape(number.written)}(?![.,]?\d|\u00a0)"
            amount = rf"{bare}(?: \w+illi\w+)?+(?!(?: de)? ?[{sign}])"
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
        elif written.startswith("-"):
            before = _LOOSE_MINUS.sub("", before)
        result, done = result + before + written, end
    return result + target[done:]
