import re
from concurrent.futures import ThreadPoolExecutor

import pandas
import pytest
from hypothesis import given
from hypothesis import strategies as st

from translator import Scores, Translator, TranslatorError


@pytest.mark.parametrize(
    ("english", "french"),
    [
        ("Today is a beautiful day!", r"^(Aujourd'hui|C'est).* (belle journée|beau jour)"),
        ("I don't speak French.", r"^Je ne parle pas (le )?français\.$"),
        ("I love skiing in the winter!", r"^J'(aime|adore) .*ski.* hiver"),
    ],
)
def test_the_bundled_model_writes_french(bundled, english, french):
    assert re.search(french, bundled.translate(english).text)


def test_every_sentence_is_translated_in_place(bundled):
    first, second = bundled.translate(["Thank you!", "Where is the station?"])
    whole = bundled.translate("  1. Thank you!  Where is the station?\n\n42")
    assert whole.text == f"  1. {first.text}  {second.text}\n\n42"


def test_a_very_long_sentence_is_translated_whole(bundled):
    text = bundled.translate(
        "the dog is in the garden, " * 300 + "and the cat is here", beam=1
    ).text
    assert text.count("jardin") > 200 and "chat" in text[-60:]


def test_n_best_starts_with_the_translation_and_is_ranked(bundled, sentences):
    for translation in bundled.translate(sentences, n_best=6):
        texts, scores = zip(*((a.text, a.score) for a in translation.alternatives), strict=True)
        assert texts[0] == translation.text and len(set(texts)) == len(texts) == 6
        assert list(scores) == sorted(scores, reverse=True)


@given(st.lists(st.text(max_size=30), max_size=3))
def test_any_text_keeps_its_lines_and_can_be_aligned(bundled, texts):
    for text, result in zip(texts, bundled.translate(texts, alignments=True), strict=True):
        assert result.text.count("\n") == text.count("\n")
        assert bool(result.text.strip()) == bool(text.strip())
        assert result.alignment.attention().shape == (len(result.text.split()), len(text.split()))


def test_threads_may_share_a_translator(bundled, sentences):
    with ThreadPoolExecutor(4) as pool:
        results = list(pool.map(bundled.translate, sentences * 3))
    assert [t.text for t in results] == [t.text for t in bundled.translate(sentences)] * 3


def test_evaluate_takes_one_list_of_references_or_several(bundled, sample):
    one = bundled.evaluate(sample.en, references=sample.fr)
    assert isinstance(one, Scores) and one == bundled.evaluate(sample.en, [sample.fr])
    own = [translation.text for translation in bundled.translate(sample.en)]
    assert bundled.evaluate(sample.en, [sample.fr, own]).bleu == pytest.approx(100)


def test_limits_name_the_line(bundled):
    with pytest.raises(TranslatorError, match=r"Line 5001: .*1,000,000"):
        bundled.translate([""] * 5000 + ["a " * 500_001])
    with pytest.raises(TranslatorError, match=r"Line 1: .*1,024"):
        Translator.load(raw=True).translate("a " * 2000)
    with pytest.raises(TranslatorError, match="100"):
        bundled.translate("Hello.", beam=101)


def test_keys_and_column_names_are_not_taken_for_texts(bundled):
    table = pandas.DataFrame({"text": ["Thank you."]})
    for texts in ({"save": "Save the file"}, table):
        with pytest.raises(TypeError, match="its values, or a column"):
            bundled.translate(texts)
    assert bundled.translate(table["text"]) == bundled.translate(["Thank you."])
