"""Training and translating on a GPU, which must give what the CPU gives."""

import subprocess

import pytest
import torch

from translator import Translator
from translator.resources import SAMPLE_DATA

pytestmark = pytest.mark.skipif(not torch.cuda.is_available(), reason="needs a CUDA device")


@pytest.fixture(scope="module")
def model(command, tmp_path_factory):
    """Trained on the GPU, and then resumed there."""
    run = tmp_path_factory.mktemp("cuda") / "run"
    train = [*command, "train", "--config-name", "smoke", f"output_dir={run}"]
    train += ["trainer.accelerator=auto", "model.dropout=0.05", "optim.exact_share=0.5"]
    for length in ("100steps", "400steps"):
        done = subprocess.run([*train, f"length={length}"], capture_output=True, text=True)
        assert done.returncode == 0 and "parameters on cuda" in done.stderr, done.stderr
    assert "resuming from step 100" in done.stderr
    return run / "model"


@pytest.fixture(scope="module")
def runtimes(model):
    return [Translator.load(model, runtime="torch", device=device) for device in ("cuda", "cpu")]


def test_the_model_has_learnt(model, sample):
    assert Translator.load(model).evaluate(sample.en, sample.fr).bleu > 50


@pytest.mark.parametrize("beam", [1, 4])
def test_translations_match(runtimes, sample, beam):
    found, expected = (each.translate(sample.en, beam=beam) for each in runtimes)
    assert [t.text for t in found] == [t.text for t in expected]
    assert [t.score for t in found] == pytest.approx([t.score for t in expected], abs=1e-3)


def test_alignments_match(runtimes, sample):
    found, expected = (each.align(sample.en, sample.fr) for each in runtimes)
    assert [a.links for a in found] == [a.links for a in expected]


def test_a_head_is_trained(model, cli, tmp_path):
    pytest.importorskip("eflomal")
    settings = [f"init_from={model}", f"data.corpus={SAMPLE_DATA / 'train.tsv'}"]
    done = cli("train", "--config-name", "alignment", *settings, f"output_dir={tmp_path}")
    translator = Translator.load(done.out.strip(), device="cuda")
    alignment = translator.align("Does the dog like the key ?", "Est-ce que le chien aime la clé ?")
    assert alignment.links_from == "alignment_head"
    assert {(2, 3), (3, 4), (5, 6)} <= set(alignment.links)


def test_a_full_gpu_is_explained(model, cli):
    torch.cuda.empty_cache()
    torch.cuda.set_per_process_memory_fraction(0.0001)
    try:
        lines = "\n".join(f"We have {n} apples and {'many ' * 40}pears." for n in range(500))
        options = "-m", model, "--device", "cuda", "--batch-size", 500
        assert "out of memory" in cli("translate", *options, stdin=lines.encode()).code
    finally:
        torch.cuda.set_per_process_memory_fraction(1.0)
