"""Whole runs of `translator train`."""

import csv
import shutil
from pathlib import Path

import pytest
import torch
import yaml
from safetensors.torch import load_file

from translator import Translator
from translator.conversion.checkpoint import read_checkpoint
from translator.folder import ModelFolder
from translator.resources import CONFIGS, SAMPLE_DATA

SMOKE = ["train", "--config-name", "smoke"]


@pytest.fixture
def copy(smoke_run, tmp_path):
    return shutil.copytree(smoke_run.path, tmp_path / "run")


def contents(folder):
    return {p: p.read_bytes() for p in folder.rglob("*") if p.is_file() and p.name != ".lock"}


def metrics(run):
    with (run / "logs" / "metrics.csv").open() as stream:
        return list(csv.DictReader(stream))


def test_smoke_learns_its_sample_and_leaves_all_its_files(smoke_run, sample):
    for runtime in ("onnx", "torch"):
        translator = Translator.load(smoke_run.model, runtime=runtime)
        assert translator.evaluate(sample.en, sample.fr).bleu > 85
    assert smoke_run.out == f"{smoke_run.model}\n"
    assert all(word in smoke_run.err for word in ("tokens/s", "left", "BLEU", "→", "duplicate"))
    assert len(list(smoke_run.path.glob("checkpoints/step-*.ckpt"))) == 3
    assert (smoke_run.path / "curves.png").read_bytes().startswith(b"\x89PNG")
    assert list(smoke_run.path.glob("logs/tensorboard/events.*"))
    best = max(float(row["validation_bleu"] or 0) for row in metrics(smoke_run.path))
    saved = read_checkpoint(smoke_run.path / "checkpoints" / "best.ckpt")["progress"]
    assert saved["history"][-1]["validation_bleu"] == best


def test_a_finished_run_is_left_alone_and_can_be_extended(cli, copy):
    before, first = contents(copy), ModelFolder(copy / "model").hash
    assert "finished at step 240" in cli(*SMOKE, f"output_dir={copy}").err
    assert contents(copy) == before
    assert "resuming from step 240" in cli(*SMOKE, f"output_dir={copy}", "length=245steps").err
    assert ModelFolder(copy / "model-step-240").hash == first != ModelFolder(copy / "model").hash
    assert [row["step"] for row in metrics(copy)][-3:] == ["240", "245", "245"]


@pytest.mark.parametrize(
    ("override", "named"),
    [
        ("model.width=32", "model.width (64 → 32)"),
        ("data.vocabulary_size=500", "data.vocabulary_size"),
        ("data.train.sample.weight=2", "data.train.sample.weight"),
        (f"data.train.sample.path={SAMPLE_DATA / 'validation.tsv'}", "data.train.sample"),
        ("init_from=bundled", "init_from"),
    ],
)
def test_resuming_another_run_is_refused(cli, copy, override, named):
    before = contents(copy)
    assert named in cli(*SMOKE, f"output_dir={copy}", "length=300steps", override).code
    assert contents(copy) == before


def test_a_damaged_checkpoint_is_refused_with_a_remedy(cli, copy):
    last, arguments = copy / "checkpoints" / "last.ckpt", [*SMOKE, f"output_dir={copy}"]
    data = last.read_bytes()
    last.write_bytes(data[:50_000] + bytes(1000) + data[51_000:])
    assert "best.ckpt" in cli(*arguments).code
    shutil.copy(next(copy.glob("checkpoints/step-*")), last)
    assert "only weights" in cli(*arguments).code


def test_an_unfinished_run_names_the_command_that_gives_a_model(cli, copy):
    shutil.rmtree(copy / "model")
    last = copy / "checkpoints" / "last.ckpt"
    for name in (copy, copy / "model", last):
        assert f"translator export {last} -o" in cli("translate", "Hi", "-m", name).code


def test_a_finished_run_refuses_a_setting_that_it_would_ignore(cli, copy):
    message = cli(*SMOKE, f"output_dir={copy}", "optim.learning_rate=0.1").code
    assert "optim.learning_rate (0.008 → 0.1)" in message


def test_a_sampled_softmax_learns_the_sample(cli, tmp_path, sample):
    model = cli(*SMOKE, f"output_dir={tmp_path}", "optim.exact_share=0.125").out.strip()
    assert Translator.load(model).evaluate(sample.en, sample.fr).bleu > 80


def test_a_sweep_trains_each_combination(cli, tmp_path):
    swept = ["seed=range(1,3)", "optim.learning_rate=1e-3,0.01", "data.augment=false"]
    done = cli(*SMOKE, "--multirun", f"output_dir={tmp_path / 'a, b'}", "length=2steps", *swept)
    models = done.out.splitlines()
    assert models[1] == str(tmp_path / "a, b" / "seed=1,optim.learning_rate=0.01" / "model")
    assert len({ModelFolder(model).hash for model in models}) == 4
    assert done.err.count("learning a vocabulary") == 1
    assert "--multirun" in cli(*SMOKE, *swept).code


def test_slurms_tasks_are_not_taken_for_devices(cli, copy, monkeypatch):
    monkeypatch.setenv("SLURM_NTASKS", "4")
    done = cli(*SMOKE, f"output_dir={copy}", "length=241steps", "trainer.bf16=false")
    assert done.code == 0 and "trainer.bf16 (True → False)" in done.err


def test_a_corpus_that_only_moved_is_the_same(cli, copy, tmp_path):
    moved = shutil.copytree(SAMPLE_DATA, tmp_path / "moved")
    assert cli(*SMOKE, f"output_dir={copy}", f"data.root={moved}").code == 0


def test_a_loss_that_is_not_finite_spoils_no_checkpoint(cli, copy):
    before = contents(copy / "checkpoints")
    overrides = ["length=300steps", "optim.learning_rate=1e30", "trainer.save_every=1"]
    assert "not finite" in cli(*SMOKE, f"output_dir={copy}", *overrides).code
    assert contents(copy / "checkpoints") == before


def test_fine_tuning_learns_a_new_word_and_keeps_the_old(cli, smoke_run, sample, tmp_path):
    text = (SAMPLE_DATA / "train.tsv").read_text("utf-8").replace("vélo", "cycle")
    (tmp_path / "mine.tsv").write_text(text, "utf-8")
    overrides = [f"init_from={smoke_run.model}", f"data.corpus={tmp_path / 'mine.tsv'}"]
    overrides += ["length=100steps", "optim.learning_rate=5e-3", "trainer.batch_tokens=400"]
    assert cli("train", f"output_dir={tmp_path}", *overrides).code == 0
    tuned = Translator.load(tmp_path / "model")
    assert tuned.translate("The cat sees the bicycle.").text == "Le chat voit le cycle."
    assert tuned.evaluate(sample.en, sample.fr).bleu > 75
    old, new = (
        {*map(tuple, ModelFolder(m).shortlist().pairs)}
        for m in (smoke_run.model, tuned.folder.path)
    )
    assert old < new


def test_init_from_a_checkpoint_carries_the_optimiser(cli, smoke_run, tmp_path):
    parent = shutil.copy(smoke_run.path / "checkpoints" / "last.ckpt", tmp_path / "parent.ckpt")
    assert cli(*SMOKE, f"output_dir={tmp_path}", f"init_from={parent}", "length=2steps").code == 0
    child = read_checkpoint(tmp_path / "checkpoints" / "last.ckpt")
    assert child["progress"]["step"] == 2
    assert child["optimizer_states"][0]["state"][0]["step"] == 242
    moved = parent.rename(tmp_path / "moved.ckpt")
    for step, path in enumerate([parent, moved], start=2):
        again = cli(
            *SMOKE, f"output_dir={tmp_path}", f"init_from={path}", f"length={step + 1}steps"
        )
        assert f"resuming from step {step}" in again.err


def test_a_time_budget_ends_decayed_and_resumes_with_what_is_left(cli, copy):
    spent = read_checkpoint(copy / "checkpoints" / "last.ckpt")["progress"]["seconds"]
    arguments = [*SMOKE, f"output_dir={copy}", f"length={spent + 1:.3f}s", "trainer.log_every=1"]
    assert cli(*arguments, "trainer.validate_every=9999").code == 0
    *_, before, last = [row for row in metrics(copy) if row["learning_rate"]]
    assert float(before["seconds"]) < round(spent + 1, 3) <= float(last["seconds"])
    left = 1 - float(before["seconds"]) / round(spent + 1, 3)
    assert float(last["learning_rate"]) == pytest.approx(8e-3 * min(1, 2 * left))


def test_checkpoints_are_also_written_by_time(cli, tmp_path, monkeypatch):
    saved, save = [], torch.save
    monkeypatch.setattr(
        torch, "save", lambda c, f: (saved.append(c["progress"]["step"]), save(c, f))
    )
    cli(*SMOKE, f"output_dir={tmp_path}", "length=3steps", "trainer.save_every_minutes=1e-9")
    assert saved[:3] == [1, 2, 3]


def test_averaging(cli, copy, tmp_path):
    shutil.rmtree(copy / "prepared")
    assert "kept as" in cli(*SMOKE, f"output_dir={copy}", "trainer.average=3").err
    paths = sorted(copy.glob("checkpoints/step-*"))
    assert cli("export", *paths[::-1], "-o", tmp_path / "mean").code == 0
    assert ModelFolder(tmp_path / "mean").hash == ModelFolder(copy / "model").hash

    tables = [read_checkpoint(path)["state_dict"]["model.embedding.table"] for path in paths]
    found = load_file(copy / "model" / "weights.safetensors")["embedding.table"]
    torch.testing.assert_close(found, torch.stack(tables).mean(dim=0).half())


@pytest.mark.parametrize("recipe", sorted({p.stem for p in CONFIGS.glob("*.yaml")} - {"base"}))
def test_every_recipe_composes(cli, recipe):
    shown = cli(
        "train", "--config-name", recipe, "--cfg", "data.corpus=my pairs, [v2].csv", "init_from=a"
    )
    assert yaml.safe_load(shown.out)["data"]["train"]["corpus"]["path"] == "my pairs, [v2].csv"


def test_ones_own_corpus_replaces_only_the_recipes(cli):
    overrides = ["data.corpus=a/b", "data.config=en-fr", "data.columns=anglais,français"]
    overrides += ["data.train.corpus.split=dev"]
    overrides += ["+data.train.more.path=c.csv", "+data.validation={v:{path:v.csv}}"]
    data = yaml.safe_load(cli(*SMOKE, "--cfg", *overrides).out)["data"]
    assert ({*data["train"]}, {*data["validation"]}, data["test"]) == (
        {"corpus", "more"},
        {"v"},
        {},
    )
    assert data["train"]["corpus"]["config"] == "en-fr"
    assert data["vocabulary_size"] == 600
    assert [data["train"]["corpus"]["split"], data["validation"]["v"]["split"]] == [
        "dev",
        "validation",
    ]
    assert data["train"]["corpus"]["columns"] == ["anglais", "français"]


def test_a_recipes_corpus_can_be_reweighed_or_removed(cli):
    overrides = ["data.train.books.split=dev", "data.train.books.weight=2", "~data.train.hansard"]
    train = yaml.safe_load(cli("train", "--config-name", "bundled", "--cfg", *overrides).out)[
        "data"
    ]["train"]
    assert (train["books"]["split"], train["books"]["weight"]) == ("dev", 2)
    assert "hansard" not in train


def test_a_tilde_is_the_home_folder_in_a_recipe_and_in_an_override(cli, tmp_path):
    (tmp_path / "mine.yaml").write_text("defaults: [smoke, _self_]\noutput_dir: ~/run\n")
    recipe = ["--config-dir", tmp_path, "--config-name", "mine"]
    found = yaml.safe_load(cli("train", *recipe, "--cfg", "data.corpus=~/a.csv").out)
    assert Path(found["output_dir"]) == Path.home() / "run"
    assert Path(found["data"]["train"]["corpus"]["path"]) == Path.home() / "a.csv"


def test_saved_settings_are_a_recipe(cli, tmp_path):
    overrides = ["data.corpus=a.csv", "+data.train.more.path=b.csv", "data.train.corpus.weight=3"]
    (tmp_path / "settings.yaml").write_text(saved := cli(*SMOKE, "--cfg", *overrides).out)
    assert cli("train", "--config-dir", tmp_path, "--config-name", "settings", "--cfg").out == saved


def test_a_recipe_of_ones_own(cli, tmp_path):
    (tmp_path / "mine.yaml").write_text("defaults: [smoke, _self_]\nseed: 7\n")
    for name, seed in [("mine", 7), ("smoke", 1)]:
        shown = cli("train", "--config-dir", tmp_path, "--config-name", name, "--cfg")
        assert yaml.safe_load(shown.out)["seed"] == seed


@pytest.mark.parametrize(
    ("argument", "named"),
    [
        ("modle.width=3", "modle.width"),
        ("+model.widht=3", "widht"),
        ("model.width=wide", "model.width"),
        ("model.heads=5", "model.heads"),
        ("model.dropout=1", "model.dropout"),
        ("model=huge", "model/huge"),
        ("trainer.batch_tokens=0", "trainer.batch_tokens"),
        ("trainer.accelerator=tpu", "accelerator"),
        ("length=soon", "20min"),
        ("length=500ms", "20min"),
        ("data.corpus=", "data.corpus is empty"),
        ("init_from=", "init_from is empty"),
        ("init_from=lats.ckpt", "No such file"),
        ("data.train.sample.wieght=2", "wieght"),
        ("data.train.sampel.weight=2", "sampel"),
        ("pairs.csv", "KEY=VALUE"),
        ("data.corpus=missing.csv", "missing.csv"),
        ("init_from=nowhere", "nowhere"),
        ("--config-name=nope", "smoke"),
    ],
)
def test_mistakes_are_named_before_anything_is_written(cli, tmp_path, argument, named):
    message = cli(*SMOKE, f"output_dir={tmp_path / 'run'}", argument).code
    assert named in message and "\n" not in message
    assert not (tmp_path / "run").exists()


@pytest.mark.parametrize(
    ("mistake", "cause"),
    [(["--multirun", "model.heads=2,3"], "heads"), (["data.target_language=French"], "fr, not")],
)
def test_every_run_is_checked_before_the_first_begins(cli, tmp_path, mistake, cause):
    assert cause in cli(*SMOKE, *mistake, f"output_dir={tmp_path}").code
    assert not any(tmp_path.iterdir())


def test_threads(cli, tmp_path):
    before = torch.get_num_threads()
    assert cli(*SMOKE, "--threads", 3, "length=2steps", f"output_dir={tmp_path}").code == 0
    during = torch.get_num_threads()
    torch.set_num_threads(before)
    assert during == 3
