"""Tags come back around the words that they were around."""

import re

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from translator.text.keeping.placement import Insert, place
from translator.text.keeping.spans import Role

PAIRS = [("<b>", "</b>"), ("**", "**"), ("[", "](a.md)")]


def test_tags_go_around_the_right_words(bundled):
    text = bundled.translate("We must <b>never</b> forget our <u>history</u>.").text
    assert "<b>jamais</b>" in text and text.endswith("<u>histoire</u>.")


@pytest.mark.parametrize(("left", "right"), [*PAIRS, ("[**", "**](a.md)")])
def test_tags_leave_out_a_word_that_changes_places_with_theirs(bundled, left, right):
    texts = [f"I have a {left}red{right} car.", f"I have a red {left}car{right}."]
    adjective, noun = bundled.translate(texts)
    assert f"voiture {left}rouge{right}" in adjective.text
    assert f"{left}voiture{right} rouge" in noun.text


def test_an_outer_pair_keeps_all_of_its_words(bundled):
    text = bundled.translate("I have a <i><b>red</b> car</i>.").text
    assert "<i>voiture <b>rouge</b></i>" in text


def test_pairs_of_tags_change_places_with_their_words(bundled):
    assert (
        "<i>voiture</i> <b>rouge</b>" in bundled.translate("I have a <b>red</b> <i>car</i>.").text
    )


@pytest.mark.parametrize(("left", "right"), PAIRS)
def test_a_slash_stays_between_two_pairs_of_tags(bundled, left, right):
    text = bundled.translate(f"Choose {left}yes{right}/{left}no{right} in the box.").text
    assert f"{left}oui{right}/{left}non{right}" in text


def test_a_tag_inside_a_bracket_stays_inside_it(bundled):
    assert "(<b>rouge</b>)" in bundled.translate("I like this colour (<b>red</b>) a lot.").text


@pytest.mark.parametrize(
    ("opening", "closing"),
    [("\x1b[1;32m", "\x1b[0m")]
    + [(mark, mark) for mark in ["*", "_", "***", "~~", r"\*", '\\"', "&quot;"]]
    + [
        ("[", '](a.html "It")'),
        ("[", "](a.html 'It')"),
        ("[", "](<my file.md>)"),
        ("![", '](a.png){ width="3" }'),
        ("<00:00:07.100><c>", "</c>"),
        ("[", "][guide]"),
        ("[", "][1]"),
        ("[**", "**][a]"),
        ("[![", "][b]][c]"),
        ("__[", "](a_b)__"),
        ("[![", "](b.svg)](ci)"),
    ],
)
def test_marks_around_a_word(bundled, opening, closing):
    text = bundled.translate(f"We must {opening}never{closing} forget.").text
    assert f"{opening}jamais{closing}" in text


def test_an_opening_tag_stands_before_a_word():
    tags = [Insert(2, "</b>", Role.TRAILING), Insert(2, "<i>", Role.OPENING)]
    strengths = np.array([[0, 1, 1], [1, 0, 0], [0, 0, 1]], np.float32)
    assert place("un deux trois", tags, strengths) == [(7, 7, "</b>"), (8, 8, "<i>")]


def test_a_pair_of_tags_is_never_left_empty():
    tags = [Insert(1, "<b>", Role.OPENING), Insert(2, "</b>", Role.TRAILING)]
    strengths = np.array([[1, 0, 0], [0, 0, 1]], np.float32)  # the tagged word has no partner
    assert place("un deux.", tags, strengths) == [(3, 3, "<b>"), (7, 7, "</b>")]


def test_a_pair_of_tags_leaves_a_word_for_the_next():
    tags = [Insert(0, "[", Role.OPENING), Insert(1, "](a)", Role.TRAILING)]
    tags += [Insert(1, "[", Role.OPENING), Insert(2, "](b)", Role.TRAILING)]
    strengths = np.array([[1, 0], [1, 0]], np.float32)
    assert [start for start, _, _ in place("un deux", tags, strengths)] == [0, 2, 3, 7]


@pytest.mark.parametrize(("left", "right"), [*PAIRS, ("\x1b[1m", "\x1b[m")])
@pytest.mark.parametrize("word", ["{}un{}happy", "un{}happy{}", "un{}hap{}py"])
def test_a_tag_inside_a_word_leaves_it_whole(bundled, word, left, right):
    frame = "My father was {} at school."
    plain = bundled.translate(frame.format("unhappy")).text
    expected = re.sub("malheureux|mécontent", lambda found: left + found[0] + right, plain)
    assert expected != plain
    assert bundled.translate(frame.format(word.format(left, right))).text == expected


def test_a_drop_cap_is_a_part_of_its_word(bundled):
    text = bundled.translate('<span class="cap">T</span>he house is old.').text
    assert text.startswith('<span class="cap">La</span> maison')


@pytest.mark.parametrize("between", ["<br>", "👍", "[1]"])
def test_other_marks_part_words(bundled, between):
    text = bundled.translate(f"We have a red{between}house here.").text
    assert "maison" in text and "rouge" in text


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("I have an English-<b>French</b> dictionary.", "anglais-<b>français</b>"),
        ("Choose yes/<b>no</b> in the box.", "oui/<b>non</b>"),
        ("Choose <b>yes</b>/no in the box.", "<b>oui</b>/non"),
        ("Use <b>`ls`</b>/<b>`dir`</b> to see the files.", "<b>`ls`</b>/<b>`dir`</b>"),
        ("He said—<b>never</b>—that he would come.", "<b>jamais</b>"),
    ],
)
def test_a_tag_around_a_part_of_a_compound(bundled, text, expected):
    assert expected in bundled.translate(text).text


@pytest.mark.parametrize(
    "frame",
    [
        "<span>Name</span>{}required",
        'Click here{}<a href="x">to go on</a>.',
        "**Tip:**{}use a key.",
    ],
)
def test_whole_words_that_touch_a_tag_stay_apart(bundled, frame):
    tight, spaced = bundled.translate([frame.format(""), frame.format(" ")])
    assert tight.text.replace(" ", "") == spaced.text.replace(" ", "")


WORDS = st.sampled_from(["un", "red", "Name", "cars", "s", "5"])
BETWEEN = st.sampled_from(["", " ", *"+|:&-/—,('"])


@given(st.lists(st.tuples(BETWEEN, WORDS), min_size=2, max_size=4))
def test_pairs_side_by_side_never_nest(bundled, parts):
    pairs = "".join(f"{between}<i>{word}</i>" for between, word in parts)
    text = bundled.translate(f"We saw {pairs} here.").text
    assert re.findall("</?i>", text) == ["<i>", "</i>"] * len(parts)
