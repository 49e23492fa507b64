import json
import shutil

import pytest

from translator import Translator, TranslatorError
from translator.conversion.saving import save_folder
from translator.conversion.trained import load_folder
from translator.folder import ModelFolder
from translator.model.attention import MultiHeadAttention, ScaledDotProductAttention
from translator.model.embedding import Embedding
from translator.model.transformer import Transformer


def test_export_gives_the_runs_own_model_and_overwrites_nothing(cli, smoke_run, tmp_path):
    for name, source in {
        "a": smoke_run.path / "checkpoints/last.ckpt",
        "b": smoke_run.model,
    }.items():
        assert cli("export", source, "-o", tmp_path / name).code == 0
        assert ModelFolder(tmp_path / name).hash == ModelFolder(smoke_run.model).hash
    assert "already exists" in cli("export", smoke_run.model, "-o", tmp_path / "a").code
    assert (
        "not a checkpoint" in cli("export", tmp_path / "a/config.json", "-o", tmp_path / "c").code
    )
    assert sorted(path.name for path in tmp_path.iterdir()) == ["a", "b"]


def edit_config(folder, change):
    config = json.loads((folder / "config.json").read_text())
    change(config)
    (folder / "config.json").write_text(json.dumps(config))


@pytest.mark.parametrize(
    ("damage", "message"),
    [
        (lambda f: (f / "step.onnx").unlink(), "step.onnx is missing"),
        (lambda f: (f / "graphs.data").write_bytes(b"half"), "graphs.data is not the file"),
        (lambda f: (f / "tokenizer.model").write_bytes(b"other"), "tokenizer.model is not"),
        (lambda f: (f / "config.json").write_text("{"), "config.json"),
        (lambda f: (f / "config.json").write_text("[]"), "config.json"),
        (lambda f: edit_config(f, lambda c: c.update(format=99)), "later version"),
        (lambda f: edit_config(f, lambda c: c["architecture"].update(heads=2)), "config.json"),
    ],
)
def test_a_damaged_folder_is_refused_with_the_cause(smoke_run, tmp_path, damage, message):
    damage(folder := shutil.copytree(smoke_run.model, tmp_path / "model"))
    with pytest.raises(TranslatorError, match=message):
        Translator.load(folder)


def test_a_folder_without_a_shortlist_uses_the_whole_vocabulary(smoke_run, sample, tmp_path):

    trained = load_folder(ModelFolder(smoke_run.model))
    trained.shortlist = None
    save_folder(trained, tmp_path / "model")
    whole = Translator.load(smoke_run.model, raw=True).translate(sample.en, beam=1)
    found = Translator.load(tmp_path / "model").translate(sample.en, beam=1)
    assert [t.score for t in found] == [t.score for t in whole]


def scaled(method):
    return lambda self, x, *rest: method(self, 2 * x, *rest)


@pytest.mark.parametrize(
    ("owner", "name", "edit"),
    [
        (ScaledDotProductAttention, "forward", scaled),
        (Transformer, "logits", scaled),
        (Embedding, "forward", lambda method: lambda *given: method(*given).tanh()),
        (MultiHeadAttention, "project", lambda method: lambda self, x: method(self, x.tanh())),
        (MultiHeadAttention, "project", lambda method: lambda self, x: method(self, x[: len(x)])),
    ],
)
def test_an_edited_model_runs_as_edited(
    smoke_run, tmp_path, monkeypatch, sample, owner, name, edit
):
    monkeypatch.setattr(owner, name, edit(getattr(owner, name)))
    save_folder(load_folder(ModelFolder(smoke_run.model)), tmp_path / "edited")
    expected = Translator.load(smoke_run.model, runtime="torch").translate(sample.en[:5])
    assert Translator.load(tmp_path / "edited").translate(sample.en[:5]) == expected
    with pytest.raises(TranslatorError, match="no ONNX graphs"):
        Translator.load(tmp_path / "edited", runtime="onnx")
    with pytest.raises(TranslatorError, match="export"):
        save_folder(load_folder(ModelFolder(smoke_run.model)), tmp_path / "kept", needs_graphs=True)
