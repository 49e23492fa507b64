"""Words typed with no space between them reach the model as words."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from translator.text.spelling import respell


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
        ("Yes,thank you", "Yes, thank you"),
        ("$5/month from 9am-5pm", "$5 per month from 9am to 5pm"),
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


@given(st.text('ab1 —–-,/("', max_size=30))
def test_respelling_loses_no_letter(text):
    assert [*filter(str.isalnum, respell(text))] == [*filter(str.isalnum, text)]


@pytest.mark.parametrize("before", ["Yes,thank you", "It is $5/month", "It is late—too late—"])
def test_tags_are_placed_in_a_respelt_sentence(bundled, before):
    assert "<b>famille</b>" in bundled.translate(f"{before} for the <b>family</b> now.").text
