import copy

import pytest
import torch
from torch.nn.functional import cross_entropy

from translator.training import loss as loss_module
from translator.training import optimiser as optimiser_module
from translator.training.optimiser import MuonAdamW


@pytest.mark.parametrize("smoothing", [0.0, 0.1])
@pytest.mark.parametrize(("dtype", "tolerance"), [(torch.float32, 1e-5), (torch.bfloat16, 2e-2)])
@pytest.mark.parametrize("biased", [False, True])
def test_fused_loss_equals_cross_entropy(monkeypatch, smoothing, dtype, tolerance, biased):
    monkeypatch.setattr(loss_module, "CHUNK_LOGITS", 16 * 33)
    torch.manual_seed(0)
    inputs = [
        torch.randn(shape, requires_grad=True) for shape in [(50, 8), (33, 8), 33][: 2 + biased]
    ]
    states, table, *bias = inputs
    labels = torch.randint(33, (50,))
    ours = loss_module.smoothed_cross_entropy(states.to(dtype), table, labels, smoothing, *bias) / 7
    plain = (
        cross_entropy(
            torch.nn.functional.linear(*inputs), labels, label_smoothing=smoothing, reduction="sum"
        )
        / 7
    )
    assert ours.item() == pytest.approx(plain.item(), rel=tolerance)
    for a, b in zip(*(torch.autograd.grad(x, inputs) for x in (ours, plain)), strict=True):
        assert (a - b).norm() < tolerance * b.norm()


def test_a_sampled_softmax_averages_to_nearly_the_exact_one():
    torch.manual_seed(0)
    states, table = torch.randn(40, 8), (0.3 * torch.randn(600, 8)).requires_grad_()
    labels = torch.randint(600, (40,))
    chances = (100 / torch.arange(1, 601)).clamp(max=1).index_fill(0, labels, 1.0)
    loss = loss_module.smoothed_cross_entropy
    exact = loss(states, table, labels, 0.1)
    mean = sum(loss(states, table, labels, 0.1, None, chances) for _ in range(200)) / 200
    assert mean.item() == pytest.approx(exact.item(), rel=2e-3)
    ours, theirs = (torch.autograd.grad(x, table)[0] for x in (mean, exact))
    assert (ours - theirs).norm() < 0.02 * theirs.norm()


@pytest.mark.parametrize("bf16", [False, True])
def test_optimiser_equals_torchs_muon_and_adamw(monkeypatch, random_model, bf16):
    monkeypatch.setattr(optimiser_module, "has_fast_bf16", lambda _: bf16)
    start = random_model()
    ours, theirs = copy.deepcopy(start), copy.deepcopy(start)
    rest, matrices = (group["params"] for group in MuonAdamW(theirs, 0.1).param_groups)
    optimisers = [
        MuonAdamW(ours, 0.1),
        torch.optim.Muon(matrices, 0.01, weight_decay=0.1, adjust_lr_fn="match_rms_adamw"),
        torch.optim.AdamW(rest, 0.01, (0.9, 0.98), weight_decay=0),
    ]
    for group in optimisers[0].param_groups:
        group["lr"] = 0.01
    for _ in range(3):
        for a, b in zip(ours.parameters(), theirs.parameters(), strict=True):
            a.grad = torch.randn_like(a)
            b.grad = a.grad.clone()
        for optimiser in optimisers:
            optimiser.step()
    for a, b, first in zip(*(m.parameters() for m in (ours, theirs, start)), strict=True):
        assert (a - b).norm() < 0.05 * (b - first).norm()
