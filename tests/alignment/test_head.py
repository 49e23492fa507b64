import pytest
import torch

from translator import Translator
from translator.architecture import Architecture
from translator.folder import ALIGNMENT_HEAD
from translator.model.alignment_head import AlignmentHead
from translator.resources import SAMPLE_DATA


def test_padding_changes_nothing():
    torch.manual_seed(0)
    head = AlignmentHead(Architecture(30, 16, 4, 32, 2, 2))
    source, target, looks = torch.randn(1, 7, 32), torch.randn(1, 6, 32), torch.rand(1, 2, 4, 6, 7)
    masks = torch.arange(7)[None] < 5, torch.arange(6)[None] < 3
    padded = head(source, target, looks, *masks)
    alone = head(source[:, :5], target[:, :3], looks[..., :3, :5], masks[0][:, :5], masks[1][:, :3])
    torch.testing.assert_close(padded[0][:, :3, [0, 1, 2, 3, 4, -1]], alone[0])
    torch.testing.assert_close(padded[1][:, :5, [0, 1, 2, -1]], alone[1])


def test_a_model_without_one_says_what_it_used(cli, smoke_run):
    assert "from the cross-attention" in cli("align", "The cat.", "-m", smoke_run.model).out
    assert "head" in cli("align", "The cat.").out
    assert "head" in cli("align", "The cat.", "--format", "pharaoh").err


def test_fine_tuning_scores_the_parent_first_and_keeps_its_head(cli, tmp_path):
    settings = [f"data.corpus={SAMPLE_DATA / 'validation.tsv'}", "length=1step"]
    done = cli("train", "init_from=bundled", *settings, f"output_dir={tmp_path}")
    assert "step 0: validation" in done.err
    alignment = Translator.load(tmp_path / "model").align("A red car", "Une voiture rouge")
    assert (alignment.links_from, alignment.links) == ("alignment_head", [(0, 0), (1, 2), (2, 1)])


def test_a_head_is_added_to_any_folder_and_survives_export(
    cli, smoke_run, sample, tmp_path, monkeypatch
):
    pytest.importorskip("eflomal")
    monkeypatch.setattr("translator.training.alignment.fitting.LEAST_STEPS", 100)
    settings = [f"init_from={smoke_run.model}", f"data.corpus={SAMPLE_DATA / 'train.tsv'}"]
    done = cli("train", "--config-name", "alignment", *settings, f"output_dir={tmp_path / 'run'}")
    assert cli("export", done.out.strip(), "-o", tmp_path / "copy").code == 0
    before, after = Translator.load(smoke_run.model), Translator.load(tmp_path / "copy")
    assert after.translate(sample.en) == before.translate(sample.en)
    assert b"alignment_head.py" not in after.folder.read(ALIGNMENT_HEAD)
    for runtime in ("onnx", "torch"):
        translator = Translator.load(tmp_path / "copy", runtime=runtime)
        # No adjective: eflomal takes no seed, and on so few patterns it may miss that they move.
        alignment = translator.align(
            "Does the dog like the key ?", "Est-ce que le chien aime la clé ?"
        )
        assert alignment.links_from == "alignment_head"
        assert {(2, 3), (3, 4), (5, 6)} <= set(alignment.links)
