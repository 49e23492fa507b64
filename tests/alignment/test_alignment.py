from xml.etree import ElementTree

import numpy as np
import pytest

from translator.alignment.terminal import heat_map
from translator.alignment.words import Side, word_attention
from translator.text.display import columns


def linked(alignment):
    return {(alignment.source[i], alignment.target[j]) for i, j in alignment.links}


def test_pieces_merge_into_the_words_that_were_typed():
    source = Side(0, 8, [b"don", b"'t", b"go", b""])
    target = Side(0, 5, [b"a", b"b", b"c", b""])
    rows = [[0.1, 0.3, 0.4, 0.2], [0.4, 0.4, 0.0, 0.2], [0, 0, 0.5, 0.5], [0.25] * 4]
    merged = word_attention("don’t go", "ab  c", [(source, target, np.float32([[rows]]))], (1, 1))
    np.testing.assert_allclose(merged[0, 0], [[0.75, 0.25], [0, 1]], atol=1e-6)


def test_reordered_words_are_linked(bundled):
    alignment = bundled.align("The black cat sleeps .", "Le chat noir dort .")
    assert {("black", "noir"), ("cat", "chat"), ("sleeps", "dort")} <= linked(alignment)
    np.testing.assert_allclose(alignment.heads.sum(axis=-1), 1, atol=1e-5)


@pytest.mark.parametrize("beam", [1, 4])
def test_the_attention_belongs_to_the_translation_shown(bundled, sentences, beam):
    translations = bundled.translate(sentences, beam=beam, alignments=True)
    for translation, alignment in zip(
        translations, bundled.align(sentences, beam=beam), strict=True
    ):
        assert alignment.source == translation.source.split()
        assert alignment.target == translation.text.split()
        assert alignment.links == translation.alignment.links


def test_sentences_and_markers_attend_to_their_own(bundled):
    alignment = bundled.align("- The cat is here. The dog is there.")
    assert {("-", "-"), ("cat", "chat"), ("dog", "chien")} <= linked(alignment)
    assert alignment.attention()[alignment.target.index("chien"), :5].sum() < 1e-6


def test_the_terminal_map_fits_and_holds_no_escape():
    words = ["\x1b[31mred", "猫猫猫", "a" * 50, *"bcdefghijklmnopqrstuvwxyz"]
    text = heat_map(words, words, np.eye(len(words)), [(i, i) for i in range(len(words))], 60)
    assert "\x1b" not in text
    assert max(map(columns, text.split("\n"))) <= 60
    assert text.count("[██]") == len(words)


def test_pictures_take_words_as_text(bundled, tmp_path):
    alignment = bundled.align(r"It costs $\nope$ <script>", "Ça coûte $x$ &")
    alignment.save(tmp_path / "a.svg")
    alignment.save(tmp_path / "a.png", layer=0, head=1)
    assert not [e for e in ElementTree.parse(tmp_path / "a.svg").iter() if "script" in e.tag]
    assert (tmp_path / "a.png").read_bytes()[:4] == alignment._repr_png_()[:4] == b"\x89PNG"
