"""What holds by construction, whatever the model writes."""

import re

import pytest
from hypothesis import given
from hypothesis import strategies as st

from translator.text.codec import TextCodec
from translator.text.keeping.spans import SpanFinder
from translator.text.keeping.stand_ins import tidy
from translator.text.rules import TextRules
from translator.text.tokenizer import Tokenizer

KEPT = [
    *["https://example.org/a_(b)?c=d&e", "www.example.net/x", "jo.o'neil+a@mail.example.com"],
    *["/usr/local/bin", "~/.config/app.toml", r"C:\Program Files\App\a.ini", "notes.txt"],
    *["{name}", "{{ user.name }}", "%s", "%(count)d", "%1$s", "${HOME}", "$PATH", "&copy;"],
    *['<a href="x" title="One. Two">', "</a>", "<br/>", "`make  clean; ls`", "<code>a b</code>"],
    *["👍🏽", "👨\u200d👩\u200d👧", "🇫🇷", "1️⃣", "▁", "東京", "Привет, мир", "مرحبا", "नमस्ते"],
    *["v2.3", "1.20.3-rc1", "AB-12345", "X9F3K2", "+1 (555) 010-9999", "555-0199", "2024-05-17"],
    *["@someone", "#topic", "--dry-run", "max_size", "run()", "H₂O"],
    *["m[row][col]", "items[0]", "a[1]", "$$E = mc^2$$", r"$n \to \infty$", "``a `b` c``"],
    *["<https://example.org>", "data:image/png;base64,iVBOR+w0", r"max\_size", r"\*"],
    *["00:00:04,000", "01:02.500", "2027-01-04T10:15:32.123+01:00", "221B", "#123", ":smile:"],
    *["${ count }", "{ $count }", "${user.first + user.last}", "C#", "C++", "[[The house]]"],
    "{n, plural, one {# cat} other {# cats of {owner}}}",
]
WORDS = ["we", "sent", "the", "letter", "to", "today,", "It", "is", "here.", "Plan", "B", "OK"]
MIXTURES = st.lists(st.sampled_from(KEPT) | st.sampled_from(WORDS), min_size=1, max_size=14)


@pytest.mark.parametrize("span", KEPT)
def test_a_span_survives_in_a_sentence_and_alone(bundled, span):
    assert bundled.translate(span).text == span
    for sentence in (f"I saw {span} in the garden.", f"THE DOG SAW {span} TODAY!"):
        text = bundled.translate(sentence).text
        assert text.count(span) == 1 and re.search("jardin|CHIEN", text)


@given(MIXTURES, st.text("XZJB ab1.?", max_size=20))
def test_spans_survive_any_answer(bundled, parts, answer):
    folder, text = bundled.folder, " ".join(parts)
    codec = TextCodec(folder.tokenizer(), folder.languages, folder.rules)
    source = codec.read(text, 1, whole=False)
    answers = [codec.tokenizer.encode(answer)] * len(source.pieces)
    [written] = codec.write([(source, answers)], bundled._aligner.strengths)
    for span in set(parts) & set(KEPT):
        assert written.passage.text.count(span) == text.count(span)


@pytest.mark.parametrize("ending", ["'s", "'a", "_", "é", "猫"])
def test_a_span_survives_whatever_touches_it(bundled, ending):
    spans = ["{a}", "{b}", "{c}", "{d}"]
    text = bundled.translate("We saw " + " and ".join(span + ending for span in spans)).text
    assert [text.count(span) for span in spans] == [1] * 4


@pytest.mark.parametrize(
    ("text", "kept"),
    [
        *((f"Type a {symbol} before the name.", f" {symbol} ") for symbol in "`\\^{}"),
        ("The name ends with a }.", " }."),
        ("Open the `house before you leave.", "`maison"),
        ("Open the house` before you leave.", "maison`"),
    ],
)
def test_a_stray_symbol_survives(bundled, text, kept):
    assert bundled.translate(text).text.count(kept) == 1


def test_characters_that_the_vocabulary_lacks_survive(bundled):
    text = bundled.translate("In Łódź it costs ₦3,097.50 or ₩500, and 2 ≤ 3.").text
    assert all(kept in text for kept in ("Łódź", "₦3\u00a0097,50", "₩500", "≤", "coûte"))


@pytest.mark.parametrize(
    "text",
    [
        "I don`t know and I can`t say.",
        "``Hello there,'' he said, ``come in.''",
        "She calls it `the old house' today.",
        "It is 100 %sure.",
        "Use the | character, as in |x|, and 2 * 3 * 4 > five.",
        "He said --and I agree-- that salt&pepper; and/or 1/2 of the 3rd, in the 1990s, is 50%.",
    ],
)
def test_ordinary_words_are_no_spans(bundled, text):
    assert SpanFinder(bundled.folder.tokenizer(), True).find(text) == []


@pytest.mark.parametrize(
    ("answer", "expected"),
    [
        ("Ouvrir 'X'.", "Ouvrir '%s'."),
        ("OuvrirX.", "Ouvrir %s."),
        ("X's XX", "%s's"),
        ("J'ouvre X", "J'ouvre %s"),
    ],
)
def test_a_stand_in_never_shows(bundled, answer, expected):
    codec = TextCodec(bundled.folder.tokenizer(), ("en", "fr"), bundled.folder.rules)
    source = codec.read("Open '%s'.", 1, whole=False)
    [written] = codec.write([(source, [codec.tokenizer.encode(answer)])], None)
    assert written.passage.text == expected


def test_french_is_set_by_the_folders_rules_and_other_pairs_are_not(bundled):
    folder = bundled.folder
    typed = "Il parle d' Obama: oui?! À 10:30."
    assert folder.rules.typeset(typed) == "Il parle d'Obama\u00a0: oui\u00a0?! À 10:30."
    german = TextRules.for_model(("en", "de"), folder.tokenizer())
    assert german.typeset(typed) == typed and not german.separators and german.keep_other_scripts
    russian = Tokenizer.train(["привет мир", "как дела"], 400)
    assert not TextRules.for_model(("ru", "en"), russian).keep_other_scripts


@pytest.mark.parametrize(
    "frame",
    ["o\t{}", "iv.\t{}", "-{}", "<v Roger>{}", "00:00:04,000 --> 00:00:06,000 align:left\n{}"],
)
def test_markers_of_lists_and_subtitles_stay(bundled, frame):
    expected = frame.format(bundled.translate("We are in the city.").text)
    assert bundled.translate(frame.format("We are in the city.")).text == expected


@pytest.mark.parametrize("pair", ["<>", "[]", "{}"])
def test_words_in_brackets_are_translated_inside_them(bundled, pair):
    left, right = pair
    assert f"{left}votre nom{right}" in bundled.translate(f"Give {left}your name{right} here.").text


@pytest.mark.parametrize(
    "frame",
    [
        "<tr><td>{}</td><td>{}</td></tr>",
        '<h1 class="a">{}</h1><style>p {{ color: red; }}</style><p>{}</p>',
        "| {} | {} |",
        "|{}||{}|",
        "{} > {}",
        "{}<br>{}",
        "<b>{}</b> <b>{}</b>",
        "<button>{}</button><label>{}</label>",
        "[{}](/a) [{}](/b)",
        "{} · {}",
        "- [x] {}\n1. [X] {}",
        "4.1 {}\n## 4.1.2 {}",
        "## {} ##\n[ERROR] {}",
        "{}\\n\\n{}",
        "{}\n```bash title=a\nmake the house\n```\n> [!NOTE]\n{}",
        '{}\n[1]: https://example.org "The guide"\n{}',
    ],
)
def test_markup_that_parts_texts(bundled, frame):
    texts = ["Red", "We sell shoes"]
    apart = [translation.text for translation in bundled.translate(texts)]
    assert bundled.translate(frame.format(*texts)).text == frame.format(*apart)


def test_citations_stay_whole_and_in_place(bundled):
    first, second = (found.text for found in bundled.translate(["It was cold.", "We left."]))
    assert (
        bundled.translate("It was cold.[1][2] We left.[3, 4]").text
        == f"{first}[1][2] {second}[3, 4]"
    )
    assert " [12]" in bundled.translate("The method of [12] is faster.").text


def test_an_overlong_run_after_a_comma_stays(bundled):
    assert bundled.translate(f"key,{'qxz' * 200}").text.endswith("qxz" * 200)


def test_tabs_part_columns(bundled):
    cells = ["Name", "Age", "The cat sleeps.", "red"]
    apart = [translation.text for translation in bundled.translate(cells)]
    assert bundled.translate("\t".join(cells)).text == "\t".join(apart)


def test_a_long_run_with_no_space_is_translated(bundled):
    assert bundled.translate("dogs,houses," * 60).text.count("maisons") > 30
    assert bundled.translate("Yes,thank you.").text == bundled.translate("Yes, thank you.").text


def test_stars_that_are_not_bold_stay_put(bundled):
    assert "2**3" in bundled.translate("The result is 2**3 here.").text
    assert "**kwargs" in bundled.translate("We use **kwargs here.").text
    assert "**jamais**" in bundled.translate("We must **never** forget.").text


def test_a_stand_in_is_found_beside_any_script_or_unit():
    assert tidy("今天访问X。X", "Visit X today", {"X": "a.org"}) == "今天访问X。"
    assert tidy("de Zm.", "of Z m.", {"Z": "½"}) == "de Z m."
