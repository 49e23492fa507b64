import random

import pytest
import sacrebleu
from sacrebleu.significance import PairedTest

from translator import TranslatorError
from translator.evaluation import scores
from translator.evaluation.failures import by_length, worst

METRICS = {"bleu": sacrebleu.BLEU, "chrf": sacrebleu.CHRF, "ter": sacrebleu.TER}


def spoilt(lines, share, seed=0):
    chance = random.Random(seed)
    return [" ".join(w for w in line.split() if chance.random() > share) for line in lines]


def test_scores_intervals_and_tests_equal_sacrebleu(monkeypatch, sample):
    monkeypatch.setattr(scores, "COUNTED_AT_ONCE", 7)
    lines = sample.fr[:39]
    systems, references = [spoilt(lines, 0.2), spoilt(lines, 0.22, 1)], [lines, lines[::-1]]
    ours = scores.compare(systems, references, ter=True)
    for name, make in METRICS.items():
        metric = make(references=references)
        test = PairedTest(list(zip("ab", systems, strict=True)), {name: metric}, None, "bs")
        _, results = test()[1].values()
        for found, result in zip(ours, results, strict=True):
            assert getattr(found, name) == result.score
            assert found.intervals[name] == pytest.approx((result.mean, result.ci), abs=1e-4)
            assert found.p_values.get(name) == result.p_value
            assert found.signatures[name] == str(metric.get_signature())


def test_equal_systems_do_not_differ(sample):
    _, second = scores.compare([spoilt(sample.fr, 0.2)] * 2, [sample.fr])
    assert second.p_values == {"bleu": 1, "chrf": 1}


def test_where_a_system_fails(sample):
    reference = [*sample.fr[:5], " ".join(sample.fr[:3])]
    translations = [*reference[:2], "Rien.", *reference[3:]]
    (found,) = scores.compare([translations], [reference])
    (failure,) = worst(found, 1, sample.en, reference, translations)
    assert (failure.line, failure.source, failure.translation) == (3, sample.en[2], "Rien.")
    groups = by_length(found, reference)
    assert sum(group.lines for group in groups) == 6
    assert groups[0].chrf < 100 == groups[-1].chrf


def test_unequal_lists_are_refused():
    with pytest.raises(TranslatorError, match="2 translations but 1 references"):
        scores.compare([["a", "b"]], [["a"]])
