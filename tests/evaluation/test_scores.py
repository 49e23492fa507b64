import pytest
import sacrebleu

from translator import TranslatorError
from translator.evaluation import scores


def test_blocks_and_several_references_equal_sacrebleu(monkeypatch, sample):
    monkeypatch.setattr(scores, "BLOCK_LINES", 7)
    translations, references = sample.fr[1:] + sample.fr[:1], [sample.fr, sample.fr[::-1]]
    found = scores.score(translations, *references)
    assert found.bleu == sacrebleu.corpus_bleu(translations, references).score > 0
    assert found.chrf == sacrebleu.corpus_chrf(translations, references).score
    assert found.signatures["bleu"].startswith("nrefs:2|")


def test_unequal_lists_are_refused():
    with pytest.raises(TranslatorError, match="2 translations but 1 references"):
        scores.score(["a", "b"], ["a"])
