from itertools import islice, takewhile

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from translator import TranslatorError
from translator.training.data.plan import BatchPlan
from translator.training.schedule import Length, learning_rate
from translator.training.settings import OptimSettings


def plan(corpora, batch_tokens=100, seed=1):
    lengths = np.random.default_rng(0).integers(2, 30, (sum(size for size, _ in corpora), 2))
    return BatchPlan(lengths.astype(np.uint16), corpora, batch_tokens, seed)


def test_a_small_corpus_gets_smaller_batches():
    small = plan([(300, 1.0)], batch_tokens=1500)
    assert len(epochs(small, 1)) < 10 and 40 <= len(epochs(small.with_at_least(40), 1)) < 80
    assert plan([(9000, 1.0)], batch_tokens=1500).with_at_least(40).batch_tokens == 1500


def test_a_tiny_corpus_is_repeated_up_to_a_limit():
    assert 40 <= len(epochs(plan([(60, 1.0)], 1500).with_at_least(40), 1)) < 80
    assert sum(len(b.pairs) for b in epochs(plan([(4, 1.0)], 1500).with_at_least(40), 1)) == 20


def epochs(planned, count):
    return list(takewhile(lambda batch: batch.next_batch[0] < count, planned.batches_from(0, 0)))


@given(st.integers(1, 300), st.integers(30, 500), st.integers(0, 99))
def test_an_epoch_has_each_pair_once_within_the_token_limit(size, batch_tokens, seed):
    planned = plan([(size, 1.0)], batch_tokens, seed)
    batches = epochs(planned, 1)
    assert sorted(np.concatenate([batch.pairs for batch in batches])) == list(range(size))
    assert all(len(b.pairs) * planned.lengths[b.pairs, 1].max() <= batch_tokens for b in batches)
    assert batches[-1].epochs_done == 1


def test_weights_are_passes_and_a_light_corpus_is_still_seen_whole():
    batches = epochs(plan([(200, 0.25), (30, 3.0)]), 4)
    counts = np.bincount(np.concatenate([batch.pairs for batch in batches]))
    assert counts.tolist() == [1] * 200 + [12] * 30


def test_the_plan_resumes_from_any_batch():
    planned = plan([(40, 1.0), (20, 0.5)])
    batches = epochs(planned, 3)
    for i, batch in enumerate(batches[:-2]):
        resumed = islice(planned.batches_from(*batch.next_batch), 2)
        assert [b.pairs.tolist() for b in resumed] == [
            b.pairs.tolist() for b in batches[i + 1 : i + 3]
        ]


def test_lengths():
    assert Length.parse("20min") == Length.parse("20m") == Length("seconds", 1200)
    assert Length.parse("1.5Mtokens") == Length("tokens", 1_500_000)
    assert Length.parse("5k steps") == Length("step", 5000)
    for bad in ("20", "-1h", "20M"):
        with pytest.raises(TranslatorError, match="20min"):
            Length.parse(bad)


def test_the_rate_warms_up_holds_and_decays():
    optim = OptimSettings(learning_rate=1.0, warmup_steps=10, decay_share=0.5)
    rates = [learning_rate(optim, step, step / 1000) for step in (0, 4, 9, 500, 750, 1000)]
    assert rates == pytest.approx([0.1, 0.5, 1, 1, 0.5, 0])
