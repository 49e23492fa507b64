import pytest
from hypothesis import given
from hypothesis import strategies as st

from translator.text.normalisation import normalise
from translator.text.splitting import split_sentences
from translator.text.tokenizer import UNKNOWN


def split(text, most_words=50):
    return split_sentences(text, text, "en", lambda i, j: len(text[i:j].split()) <= most_words)


@given(st.text(st.sampled_from('aB 1.!?,"\n\t\r-(é猫。\u2028')) | st.text(), st.integers(1, 9))
def test_splitting_loses_nothing(text, most_words):
    passage = split(text, most_words)
    assert passage.text == text
    assert [text[start:end] for start, end in passage.spans()] == passage.sentences
    assert all(0 < len(sentence.split()) <= most_words for sentence in passage.sentences)


def test_abbreviations_and_decimals_end_nothing():
    first = "Dr. Lee paid 3.14 in the U.S. for notes.Txt, e.g. today."
    passage = split(f"  - {first}  Really? ")
    assert (passage.sentences, passage.gaps) == ([first, "Really?"], ["  - ", "  ", " "])


def test_a_long_sentence_is_cut_at_its_clauses():
    assert split("we came home late, we ate some bread; we slept", 8).sentences == [
        "we came home late, we ate some bread;",
        "we slept",
    ]


@pytest.mark.parametrize(
    ("typed", "plain"),
    [
        ("I don’t\u00a0 know ?", "I don't know?"),
        ("cafe\u0301 o\u200bf\u00adﬁce", "café office"),
        ("Il dit «\u202foui\u202f» !", 'Il dit "oui"!'),
        ("Use .NET at 3 :30", "Use .NET at 3 :30"),
    ],
)
def test_normalisation(typed, plain):
    assert normalise(typed) == plain


@given(st.text(st.characters(codec="utf-8", exclude_characters="▁")))
def test_the_vocabulary_spells_any_text(bundled, text):
    tokenizer, text = bundled.folder.tokenizer(), normalise(text)
    pieces = tokenizer.encode(text)
    assert UNKNOWN not in pieces
    assert tokenizer.decode(pieces) == text
