"""On the real t5-small, which is downloaded once."""

import pytest
import transformers

from translator import Translator, TranslatorError
from translator.conversion.pretrained.importing import import_pretrained

NAME, PREFIX = "google-t5/t5-small", "translate English to French: "


@pytest.fixture(scope="module")
def t5():
    try:
        return Translator.load(NAME)
    except TranslatorError as error:
        if "did not deliver" not in str(error):
            raise
        pytest.skip("needs the Hub")


@pytest.fixture(scope="module")
def theirs(t5):
    model = transformers.T5ForConditionalGeneration.from_pretrained(NAME)
    return model.eval().requires_grad_(False), transformers.AutoTokenizer.from_pretrained(NAME)


def test_logits_equal_those_of_transformers(theirs, sentences, same_logits):
    sources = [*sentences[:3], " ".join(sentences)]  # the last is past the farthest bucket
    same_logits(import_pretrained(NAME), *theirs, sources, sources[::-1], PREFIX)


def test_greedy_outputs_equal_those_of_transformers(theirs, sentences):
    model, tokenizer = theirs
    batch = tokenizer([PREFIX + s for s in sentences], padding=True, return_tensors="pt")
    generated = model.generate(**batch, max_new_tokens=80)
    expected = tokenizer.batch_decode(generated, skip_special_tokens=True)
    ours = Translator.load(NAME, runtime="torch", raw=True).translate(sentences, beam=1)
    assert [t.text for t in ours] == expected


def test_int8_beams_score_as_fp32_does_and_ignore_their_neighbours(t5, sentences):
    together = t5.translate(sentences)
    assert [t.text for t in together] == [t5.translate(s).text for s in sentences]
    exact = Translator.load(NAME, runtime="torch").translate(sentences)
    assert [t.score for t in together] == pytest.approx([t.score for t in exact], abs=0.1)


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("He has a good heart.", "cœur"),
        ("She lives in Thailand.", "Thaïlande"),
        ("Israel is a country.", "Israël"),
        ("I met Iñaki in São Paulo.", "Iñaki à São Paulo"),
        ("I met Zoe\u0308 today.", "Zoë"),
        ("It takes ~5 minutes if a < b.", "~5"),
        ("Open {file} at https://example.org 🎵 now.", "https://example.org"),
    ],
)
def test_letters_that_it_lacks_come_out(t5, text, expected):
    assert expected in t5.translate(text).text


def test_the_prefix_takes_no_part_in_alignments(t5):
    alignment = t5.align("The black cat sleeps", "Le chat noir dort")
    assert {(1, 2), (2, 1)} <= set(alignment.links) and alignment.links_from == "attention"


@pytest.mark.parametrize("word", ["OK", "PDF", "Hi", "No.", "the"])
def test_a_word_sets_off_no_sentence(t5, word):
    text = t5.translate(word).text
    assert 0 < len(text) < 20 and not any(map(str.isdigit, text))


def test_a_folder_saved_by_transformers_has_the_same_pieces(t5, theirs, sentences, tmp_path):
    sizes = {"d_model": 8, "d_kv": 4, "num_heads": 2, "d_ff": 8, "num_layers": 1}
    transformers.T5ForConditionalGeneration(transformers.T5Config(**sizes)).save_pretrained(
        tmp_path
    )
    theirs[1].save_pretrained(tmp_path)
    ours, original = import_pretrained(tmp_path).tokenizer, t5.folder.tokenizer()
    assert list(map(ours.encode, sentences)) == list(map(original.encode, sentences))
