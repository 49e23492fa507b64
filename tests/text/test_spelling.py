"""Words reach the model as it knows them, though a space or an apostrophe was left out."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from translator.text.codec import TextCodec
from translator.text.spelling import respell, with_apostrophes


@pytest.mark.parametrize("dash", ["—", "— ", " —", "--", "---"])
def test_a_word_after_a_tight_dash_is_not_lost(bundled, dash):
    tight, spaced = bundled.translate(
        [f"She opened the door{typed}nobody was there." for typed in (dash, f" {dash.strip()} ")]
    )
    assert tight.text == spaced.text and "personne" in tight.text


@pytest.mark.parametrize(
    ("typed", "shown"),
    [
        ('He said—"never"—twice.', 'He said — "never" — twice.'),
        ("a cost–benefit analysis", "a cost-benefit analysis"),
        ("Yes,thank you,Peter ,and go", "Yes, thank you, Peter, and go"),
        ("I waited…nobody came.Why not?Tell me", "I waited... nobody came. Why not? Tell me"),
        ("fruit (red apples)today", "fruit (red apples) today"),
        ("``Come in,'' he said, ''now''.", '"Come in," he said, "now".'),
        ("$5/month from 9am-5pm", "$5 per month from 9am to 5pm"),
        ("W/ milk, w/o sugar, in b/w or r/w/o", "With milk, without sugar, in b/w or r/w/o"),
        ("about .5 or (.25)", "about 0.5 or (0.25)"),
    ],
)
def test_respelling(typed, shown):
    assert respell(typed) == shown


@pytest.mark.parametrize(
    "text",
    [
        "1990—1995",
        "pages 3--7",
        '"But I—" she began.',
        "—Hello",
        "a ------ b",
        "a-->b",
        "Paris–Rome",
    ],
)
def test_other_dashes_stay(text):
    assert respell(text) == text


@pytest.mark.parametrize(
    "text",
    [
        "file.Name is",
        "(re)start",
        "f(x,y)",
        "U.S.A",
        "Loading...done",
        "main..dev",
        "a=bc;User=d",
        "Task.When runs",
        "15'' wide",
        "100 W/ channel",
        "it is '' here",
    ],
)
def test_other_punctuation_stays(text):
    assert respell(text) == text


@pytest.mark.parametrize(
    ("text", "choices"),
    [
        ("Please answer yes/no.", "oui/non"),
        ("Do you prefer tea/coffee?", "thé/café"),
        ("The dose is 5 mg/kg/day.", "mg/kg/jour"),
        ("Enable/disable", "Activer/désactiver"),
        ("Please answer yes / no.", "oui / non"),
    ],
)
def test_each_of_several_choices_is_translated(bundled, text, choices):
    assert choices in bundled.translate(text).text


@pytest.mark.parametrize(
    ("text", "name"),
    [
        ("The files are in {} now.", "docs/house/kitchen"),
        ("Send it as {} now.", "text/plain"),
        ("Push to {} now.", "origin/master"),
        ("Open the {} branch.", "feature/dark-mode"),
        ("Clone {} first.", "blue/garden"),
    ],
)
def test_a_path_is_no_choice_of_words(bundled, text, name):
    assert name in bundled.translate(text.format(name)).text


def test_the_first_word_in_single_quotes_is_read(bundled):
    assert "personne" in bundled.translate("He said ‘nobody came’ to me.").text.lower()


def test_one_word_in_single_quotes_may_be_a_name(bundled):
    assert "verbose" in bundled.translate("Unknown option 'verbose'.").text


@pytest.mark.parametrize(
    "text",
    [
        "I don't know why he can't come.",
        "I'm sure you're right.",
        "THAT'S WHY WE WON'T GO",
        "It's too late, I'll go.",
        "I'd like a tea.",
        "Let's go home.",
    ],
)
def test_apostrophes_may_be_left_out(bundled, text):
    assert bundled.translate(text.replace("'", "")).text == bundled.translate(text).text


@pytest.mark.parametrize(
    "text",
    [
        "He is wont to go, as is his wont.",
        "a signifi- cant gain",
        "Jony Ive sent an IM.",
        "We were ill.",
        "and its not inconsiderable debts",
        "Lets you see the id like this",
    ],
)
def test_words_that_only_look_contracted_stay(text):
    assert with_apostrophes(text) == text


def test_only_english_gets_apostrophes(bundled):
    codec = TextCodec(bundled.folder.tokenizer(), ("fr", "en"), bundled.folder.rules)
    text = "Le livre dont je parle."
    assert codec.read(text, 1, whole=False).shown[0].shown == text


@given(st.text('ab1 —–-,/("', max_size=30))
def test_respelling_loses_no_letter(text):
    assert [*filter(str.isalnum, respell(text))] == [*filter(str.isalnum, text)]


@pytest.mark.parametrize("before", ["Yes,thank you", "It is $5/month", "It is late—too late—"])
def test_tags_are_placed_in_a_respelt_sentence(bundled, before):
    assert "<b>famille</b>" in bundled.translate(f"{before} for the <b>family</b> now.").text
