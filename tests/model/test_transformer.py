import torch

SOURCE = torch.tensor([[5, 6, 7, 8, 3], [9, 10, 3, 0, 0]])
MASK = SOURCE != 0
TARGET = torch.tensor([[2, 11, 12, 13, 14, 15, 16], [2, 17, 18, 19, 20, 21, 22]])


def test_no_position_sees_a_later_one(random_model):
    model, changed = random_model(), TARGET.clone()
    changed[:, 4:] = 4
    before, after = (model(SOURCE, MASK, target).states for target in (TARGET, changed))
    assert torch.equal(before[:, :4], after[:, :4])
    assert not torch.allclose(before[:, 4], after[:, 4])


def test_no_position_sees_padding(random_model):
    model = random_model()
    padded = model(SOURCE.masked_fill(~MASK, 25), MASK, TARGET)
    alone = model(SOURCE[1:, :3], MASK[1:, :3], TARGET[1:])
    torch.testing.assert_close(padded.states[1:], alone.states, atol=1e-5, rtol=0)
    assert all((weights[1, :, :, 3:] == 0).all() for weights in padded.cross_attention)


def test_the_decoder_reads_the_source(random_model):
    model = random_model()
    other = model(SOURCE.flip(0), MASK.flip(0), TARGET)
    assert other.cross_attention[0].shape == (2, 4, 7, 5)
    assert not torch.allclose(model(SOURCE, MASK, TARGET).states, other.states, atol=0.01)


def test_cached_decoding_equals_the_full_pass_and_projects_memory_once(random_model):
    model, projections = random_model(), []
    full = model(SOURCE, MASK, TARGET).states
    key = model.decoder[0].cross_attention.attention.key
    key.register_forward_hook(lambda *_: projections.append(1))
    memory, cache = model.encode(SOURCE, MASK), None
    for i in range(TARGET.shape[1]):
        visible = torch.ones(1, 1, i + 1, dtype=torch.bool)
        step, cache, _ = model.decode(TARGET[:, i, None], visible, memory, cache, torch.tensor([i]))
        torch.testing.assert_close(step[:, 0], full[:, i], atol=1e-5, rtol=0)
    assert len(projections) == 1


def test_dropout_acts_only_in_training(random_model):
    plain, model = random_model(), random_model(dropout=0.3)
    expected = plain(SOURCE, MASK, TARGET).states
    assert torch.equal(model(SOURCE, MASK, TARGET).states, expected)
    assert not torch.allclose(model.train()(SOURCE, MASK, TARGET).states, expected)


def test_bf16_gradients_follow_fp32(random_model):
    model, gradients = random_model(), []
    direction = torch.randn(2, 7, 16)
    for enabled in (False, True):
        with torch.autocast("cpu", torch.bfloat16, enabled=enabled):
            loss = (model(SOURCE, MASK, TARGET).states * direction).sum()
        gradients.append(
            torch.cat([g.flatten() for g in torch.autograd.grad(loss, list(model.parameters()))])
        )
    assert torch.cosine_similarity(*gradients, dim=0) > 0.99
