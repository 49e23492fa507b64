import numpy as np
import pytest
import torch

from translator.model.attention import MultiHeadAttention, attention_bias
from translator.model.dropout import Dropout


@pytest.mark.parametrize(("heads", "queries", "keys"), [(1, 3, 3), (2, 2, 7), (4, 6, 1), (8, 5, 9)])
def test_equals_the_formula(heads, queries, keys):
    torch.manual_seed(heads)
    attention = MultiHeadAttention(16, heads)
    x, memory = torch.randn(2, queries, 16), torch.randn(2, keys, 16)
    visible = torch.rand(2, queries, keys) > 0.3
    visible[:, :, 0] = True
    with torch.no_grad():
        output, weights = attention(x, attention.project(memory), attention_bias(visible))

    w = {name: p.detach().numpy().T for name, p in attention.named_parameters()}
    q = x.numpy() @ w["query.weight"]
    k, v = memory.numpy() @ w["key.weight"], memory.numpy() @ w["value.weight"]
    mixed = []
    for head, part in enumerate(np.split(np.arange(16), heads)):
        scores = q[..., part] @ k[..., part].transpose(0, 2, 1) / np.sqrt(len(part))
        powers = np.exp(scores) * visible.numpy()
        expected = powers / powers.sum(axis=-1, keepdims=True)
        np.testing.assert_allclose(weights[:, head], expected, atol=1e-6)
        mixed.append(expected @ v[..., part])
    np.testing.assert_allclose(output, np.concatenate(mixed, -1) @ w["output.weight"], atol=1e-5)


@pytest.mark.parametrize("dtype", [torch.float32, torch.bfloat16])
def test_huge_scores_stay_finite_and_masked(dtype):
    torch.manual_seed(0)
    attention = MultiHeadAttention(16, 2).to(dtype)
    x = (1e6 * torch.randn(1, 5, 16)).to(dtype)
    visible = torch.tensor([[[True, True, True, False, False]]])
    output, weights = attention(x, attention.project(x), attention_bias(visible))
    assert output.isfinite().all()
    assert weights.dtype == torch.float32
    assert (weights[..., 3:] == 0).all()
    torch.testing.assert_close(weights.sum(-1), torch.ones(1, 2, 5))


@pytest.mark.parametrize("rate", [0.1, 0.3, 0.9])
def test_dropout_drops_its_rate_and_keeps_the_mean(rate):
    torch.manual_seed(0)
    x = torch.ones(401, 499, requires_grad=True)
    y = Dropout(rate)(x)
    y.sum().backward()
    assert y.unique().tolist() == pytest.approx([0, 1 / (1 - rate)])
    for lane in range(4):  # each quarter of a random word
        assert (y.flatten()[lane::4] == 0).float().mean() == pytest.approx(rate, abs=0.01)
    assert torch.equal(x.grad, y.detach())
