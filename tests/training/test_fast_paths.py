import copy

import pytest
import torch
from torch.nn.functional import cross_entropy

from translator.training import loss as loss_module
from translator.training import optimiser as optimiser_module
from translator.training.optimiser import MuonAdamW


@pytest.mark.parametrize("smoothing", [0.0, 0.1])
@pytest.mark.parametrize(("dtype", "tolerance"), [(torch.float32, 1e-5), (torch.bfloat16, 2e-2)])
def test_fused_loss_equals_cross_entropy(monkeypatch, smoothing, dtype, tolerance):
    monkeypatch.setattr(loss_module, "CHUNK_TOKENS", 16)
    torch.manual_seed(0)
    inputs = torch.randn(50, 8, requires_grad=True), torch.randn(33, 8, requires_grad=True)
    states, table = inputs
    labels = torch.randint(33, (50,))
    ours = loss_module.smoothed_cross_entropy(states.to(dtype), table, labels, smoothing) / 7
    plain = cross_entropy(states @ table.T, labels, label_smoothing=smoothing, reduction="sum") / 7
    assert ours.item() == pytest.approx(plain.item(), rel=tolerance)
    for a, b in zip(*(torch.autograd.grad(x, inputs) for x in (ours, plain)), strict=True):
        assert (a - b).norm() < tolerance * b.norm()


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
