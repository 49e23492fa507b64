import re
from random import Random

from hypothesis import given
from hypothesis import strategies as st

from translator.folder import ModelFolder
from translator.resources import SAMPLE_DATA
from translator.text.keeping.stand_ins import LETTERS
from translator.text.lines import read_lines
from translator.text.normalisation import normalise
from translator.training.data.augmentation import vary
from translator.training.data.fragments import find_fragments


def test_both_sides_get_the_same_stand_ins():
    pair = (
        'Tom saw "Up" in Paris 3 times with Anne.',
        'Tom a vu "Là-haut" 3 fois à Paris près d\'Anne.',
    )
    varied = {vary(pair, Random(seed)) for seed in range(400)}
    assert pair in varied and (pair[0].lower(), pair[1]) in varied
    assert (pair[0][:-1], pair[1][:-1]) in varied
    assert ("Z saw X in J B times with Anne.", "Z a vu X B fois à J près d'Anne.") in varied
    for sides in varied:
        source, target = (sorted(re.findall(rf"\b[{LETTERS}]\b", side)) for side in sides)
        assert source == target == sorted(set(source))


def test_both_sides_lose_a_last_mark_only_if_it_is_the_same_and_alone():
    def ends(*pair):
        return {vary(pair, Random(seed)) for seed in range(200)} - {pair}

    assert ("who knows", "qui sait") in ends("who knows?", "qui sait?")
    assert ("go", "va") in ends("go!", "va!")
    for pair in [("go.", "va!"), ("so...", "donc..."), ("what?!", "quoi?!"), ("?", "?")]:
        assert all(target == pair[1] for _, target in ends(*pair))


def test_fragments_are_words_with_their_own_translations():
    lines = read_lines(SAMPLE_DATA / "train.tsv")
    fragments = find_fragments(tuple(map(normalise, line.split("\t"))) for line in lines)
    assert {("cat", "chat"), ("car", "voiture"), ("red", "rouge")} <= set(fragments)
    assert any(" " in source for source, _ in fragments)
    assert all(source[-1].isalnum() and target[-1].isalnum() for source, target in fragments)
    assert any(s.startswith("Car: ") and t.startswith("Voiture: ") for s, t in fragments)
    assert {(s.count("/"), t.count("/")) for s, t in fragments} == {(0, 0), (1, 1)}


def test_a_word_has_the_same_pieces_after_punctuation(smoke_run):
    tokenizer = ModelFolder(smoke_run.model).tokenizer()
    pieces = tokenizer.split("Obama")
    for text in ("d'Obama", '"Obama', "(Obama", "anti-Obama"):
        assert tokenizer.split(text)[-len(pieces) :] == pieces


@given(st.text("l'aé\"(- \ua78c❨“\u2010.Z1猫"))
def test_the_tokenizer_gives_back_what_it_was_given(smoke_run, text):
    tokenizer = ModelFolder(smoke_run.model).tokenizer()
    assert tokenizer.decode(tokenizer.encode(normalise(text))) == normalise(text)
