from itertools import product

import numpy as np
import pytest

from translator.decoding.combinations import best_combinations
from translator.decoding.search import Hypothesis, beam_search, greedy_search, length_limits
from translator.decoding.torch_runtime import TorchRuntime
from translator.text.tokenizer import END, PAD, START, UNKNOWN

SOURCES = [[4, 5, 6, 4, END], [6, END], [5, 5, 4, END]]
LIMITS = length_limits(SOURCES)


@pytest.mark.parametrize("seed", range(5))
def test_beam_1_equals_greedy(random_model, seed):
    runtime = TorchRuntime(random_model(8, seed=seed))
    greedy = greedy_search(runtime.encode(SOURCES), LIMITS)
    beam = beam_search(runtime.encode(SOURCES), LIMITS, 1, 1.0)
    assert [h.pieces for h in greedy] == [found.pieces for (found,) in beam]
    assert [h.score() for h in greedy] == pytest.approx([found.score() for (found,) in beam])


@pytest.mark.parametrize("seed", range(5))
def test_scores_equal_rescoring_and_batches_equal_single_sentences(random_model, seed):
    runtime = TorchRuntime(random_model(10, seed=seed))
    together = beam_search(runtime.encode(SOURCES), LIMITS, 5, 1.0)
    for source, limit, found in zip(SOURCES, LIMITS, together, strict=True):
        assert len({tuple(h.pieces) for h in found}) == 5
        (alone,) = beam_search(runtime.encode([source]), np.array([limit]), 5, 1.0)
        assert [h.pieces for h in alone] == [h.pieces for h in found]
        for h in found:
            assert (
                not {PAD, START} & set(h.pieces) and h.pieces[0] != END and END not in h.pieces[:-1]
            )
            assert h.pieces[-1] == END or len(h.pieces) == limit
            scored = runtime.score([source], [h.pieces])
            assert h.score() == pytest.approx(scored.log_probabilities.mean(), abs=1e-4)


@pytest.mark.parametrize("length_penalty", [0.0, 0.6, 1.0, 2.0])
def test_a_wide_beam_equals_exhaustive_search(random_model, length_penalty):
    runtime, source, words = TorchRuntime(random_model(6)), [4, 5, 4, END], [UNKNOWN, 4, 5]
    everything = [[*p, END] for n in (1, 2, 3) for p in product(words, repeat=n)]
    everything += [list(p) for p in product(words, repeat=4)]
    scored = runtime.score([source] * len(everything), everything)
    scores = [
        row[: len(pieces)].sum() / len(pieces) ** length_penalty
        for row, pieces in zip(scored.log_probabilities, everything, strict=True)
    ]
    (found,) = beam_search(runtime.encode([source]), np.array([4]), 150, length_penalty)
    assert sorted(h.pieces for h in found) == sorted(everything)
    assert found[0].pieces == everything[np.argmax(scores)]
    assert [h.score(length_penalty) for h in found] == pytest.approx(sorted(scores)[::-1], abs=1e-4)


def test_best_combinations_equal_trying_them_all():
    random = np.random.default_rng(0)
    sentences = [[Hypothesis([4, END], -x) for x in np.sort(random.random(4))] for _ in range(3)]
    means = sorted(sum(h.log_probability for h in c) / 6 for c in product(*sentences))[::-1]
    assert [c.score for c in best_combinations(sentences, 7, 1.0)] == pytest.approx(means[:7])
