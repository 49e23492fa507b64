"""What each released format wrote opens, whole. These files are never made again."""

import json
import shutil
from pathlib import Path

import pytest

from translator import Translator
from translator.conversion.checkpoint import read_checkpoint
from translator.folder import FORMAT, ModelFolder


@pytest.fixture(params=range(1, FORMAT + 1))
def expected(request, tmp_path, monkeypatch):
    stored = Path(__file__).parent / f"format-{request.param}"
    monkeypatch.chdir(shutil.copytree(stored, tmp_path / "stored"))
    return json.loads(Path("expected.json").read_bytes())


@pytest.mark.parametrize("runtime", ["onnx", "torch"])
@pytest.mark.parametrize("name", ["model", "marian"])
def test_a_folder_translates_and_aligns_as_it_did(cli, expected, name, runtime):
    assert cli("export", name, "-o", "again").code == 0
    for folder in (name, "again"):
        translator = Translator.load(folder, runtime=runtime)
        found = translator.translate(expected["sources"], alignments=True)
        assert expected[name] == {
            "translations": [each.text for each in found],
            "scores": pytest.approx([each.score for each in found], abs=0.05),
            "links": list(map(list, found[0].alignment.links)),
            "links_from": found[0].alignment.links_from,
        }


def test_text_becomes_the_pieces_that_the_weights_were_trained_on(expected):
    encode = ModelFolder("model").tokenizer().encode
    assert {text: encode(text) for text in expected["pieces"]} == expected["pieces"]


def test_a_stopped_run_resumes_with_the_same_command(cli, expected):
    done = cli("train", "--config-name", "smoke", *expected["overrides"])
    assert f"resuming from step {expected['step']}" in done.err
    *_, last = read_checkpoint(Path("run/checkpoints/last.ckpt"))["progress"]["history"]
    assert last["validation_loss"] == pytest.approx(expected["final_validation_loss"], rel=0.02)


def test_a_checkpoint_exports_and_starts_a_new_run(cli, expected):
    last = "run/checkpoints/last.ckpt"
    assert cli("export", last, "-o", "exported").code == 0
    tuning = ["data.corpus=pairs.tsv", "length=1step", "output_dir=tuned"]
    assert cli("train", f"init_from={last}", *tuning).code == 0
    for folder in ("exported", "tuned/model"):
        found = Translator.load(folder).translate(expected["sources"][0])
        assert found.text == expected["model"]["translations"][0]
