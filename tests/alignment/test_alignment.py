import re
from xml.etree import ElementTree

import numpy as np
import pytest

from translator.alignment.picture import draw
from translator.alignment.result import Alignment
from translator.alignment.terminal import heat_map
from translator.alignment.words import Inspected, Side, merge
from translator.text.display import columns


def linked(alignment):
    return {(alignment.source[i], alignment.target[j]) for i, j in alignment.links}


def test_pieces_merge_into_the_words_that_were_typed():
    source = Side(0, 8, [b"don", b"'t", b"go", b""])
    target = Side(0, 5, [b"a", b"b", b"c", b""])
    rows = [[0.1, 0.3, 0.4, 0.2], [0.4, 0.4, 0.0, 0.2], [0, 0, 0.5, 0.5], [0.25] * 4]
    sentence = Inspected(source, target, np.float32([[rows]]), np.float32([rows, rows]))
    merged, _ = merge("don’t go", "ab  c", [sentence], (1, 1))
    np.testing.assert_allclose(merged[0, 0], [[0.75, 0.25], [0, 1]], atol=1e-6)


def test_punctuation_links_no_words(bundled):
    alignment = bundled.align("I see a black cat.", "Je vois un chat noir.")
    assert {pair for pair in linked(alignment) if "cat." in pair} == {("cat.", "chat")}


def test_kept_spans_are_linked(bundled):
    alignment = bundled.align("Send {name} to help@example.org today 👍")
    assert {(span, span) for span in ("{name}", "help@example.org", "👍")} <= linked(alignment)


@pytest.mark.parametrize(
    ("source", "target"),
    [
        ("Run `pip install foo` now.", None),
        ("I love 😀 cats 🎉 a lot.", None),
        ("See https://a.org and https://b.org now", "Voir https://b.org et https://a.org"),
    ],
)
def test_a_copy_is_linked_with_its_source_alone(bundled, source, target):
    pairs = {(s, t.rstrip(".")) for s, t in linked(bundled.align(source, target))}
    for word in source.split():
        if not word.rstrip(".").isalpha() or word == "install":
            assert {pair for pair in pairs if word in pair} == {(word, word)}


def test_a_given_paragraph_aligns_as_its_sentences_do(bundled, sentences):
    targets = [t.text for t in bundled.translate(sentences)]
    apart = set().union(*map(linked, bundled.align(sentences, targets)))
    targets[3] = targets[3].rstrip(".") + ","  # the two sides' sentences need not match
    joined = bundled.align(" ".join(sentences * 3), " ".join(targets * 3))
    assert len(linked(joined) & apart) > 0.85 * len(apart)
    assert len(joined.links) > 2.5 * len(apart)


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


@pytest.mark.parametrize("width", [20, 60])
def test_the_terminal_map_fits_and_holds_no_escape(width):
    words = ["\x1b[31mred", "猫猫猫", "a" * 50, *"bcdefghijklmnopqrstuvwxyz"]
    weights, links = np.eye(len(words)), [(i, i) for i in range(len(words))]
    alignment = Alignment(words, words, links, "alignment_head", weights, weights[None, None])
    text = heat_map(alignment, width)
    assert "\x1b" not in text
    assert max(map(columns, text.split("\n"))) <= width
    assert text.count("[██]") == len(words)
    assert re.sub("\x1b.*?m", "", heat_map(alignment, width, colour=True)) == text


def test_pictures_take_words_as_text(bundled, tmp_path):
    alignment = bundled.align(r"It costs $\nope$ <script>", "Ça coûte $x$ &")
    alignment.save(tmp_path / "a.svg", grid=True)
    texts = {element.text for element in ElementTree.parse(tmp_path / "a.svg").iter()}
    assert {"$x$", "<script>", "coûte", "layer 0, head 0", "layer 1, head 3"} <= texts
    alignment.save(tmp_path / "a.png", layer=0, head=1)
    assert not [e for e in ElementTree.parse(tmp_path / "a.svg").iter() if "script" in e.tag]
    assert (tmp_path / "a.png").read_bytes()[:4] == alignment._repr_png_()[:4] == b"\x89PNG"


def test_a_plain_picture_has_only_the_words_and_the_scale(bundled):
    alignment = bundled.align("It costs $5^$", "Cela coûte $5^$")
    full, plain = (draw(alignment.figure(plain=p), "svg").decode() for p in (False, True))
    assert all(caption in full and caption not in plain for caption in ("links", "layer"))
    assert plain.count("$5^$") == 2
