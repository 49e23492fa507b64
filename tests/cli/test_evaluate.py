import json
import os
import shutil
import subprocess

import datasets
import pytest
import sacrebleu


def test_evaluate_equals_sacrebleu_on_what_translate_gives(cli, sample, tmp_path):
    files = ["--source", sample.en_path, "--reference", sample.fr_path]
    result = json.loads(cli("evaluate", *files, "-o", tmp_path / "out", "--format", "json").out)
    written = (tmp_path / "out").read_text("utf-8")
    assert written == cli("translate", "-i", sample.en_path).out
    (system,) = result["systems"]
    assert system["bleu"] == sacrebleu.corpus_bleu(written.splitlines(), [sample.fr]).score
    assert system["chrf"] == sacrebleu.corpus_chrf(written.splitlines(), [sample.fr]).score
    assert system["beam"] == 4 and system["hash"] and "tok:13a" in result["signatures"]["bleu"]
    hypotheses = ["--hypothesis", tmp_path / "out", "--hypothesis", sample.fr_path]
    table = cli("evaluate", *files[2:], *hypotheses).out
    assert f"{system['bleu']:.2f}" in table and "100.00" in table


def test_evaluate_refuses_unequal_files_and_keeps_references(cli, sample, tmp_path):
    (tmp_path / "short").write_text("Un.\n")
    message = cli("evaluate", "--source", sample.en_path, "--reference", tmp_path / "short").code
    assert "40 lines" in message and "has 1" in message
    kept = shutil.copy(sample.fr_path, tmp_path / "fr")
    assert "overwrite" in cli("evaluate", "--source", kept, "--reference", kept, "-o", kept).code


def test_models_and_files_share_one_table(cli, smoke_run, sample):
    files = ["--source", sample.en_path, "--reference", sample.fr_path]
    systems = ["-m", "bundled", "-m", smoke_run.model, "--hypothesis", sample.en_path]
    table = cli("evaluate", *files, *systems, "--ter", "--by-length", "--worst", 1).out
    header, first, second, third = table.splitlines()[:4]
    assert header.split() == ["system", "BLEU", "chrF", "TER"]
    assert "p =" not in first and "p =" in second and third.count("p = 0.001*") == 3
    assert table.count("by length") == table.count("  reference  ") == 3


def test_a_test_set_of_sacrebleus_comes_from_its_cache(command, cli, sample, tmp_path):
    (tmp_path / "wmt14").mkdir()
    for field in sacrebleu.DATASETS["wmt14"].fieldnames("en-fr"):
        lines = sample.en_path if field == "src" else sample.fr_path
        shutil.copy(lines, tmp_path / "wmt14" / f"wmt14.en-fr.{field}")
    arguments = [*command, "evaluate", "--test-set", "wmt14"]
    env = os.environ | {"SACREBLEU": str(tmp_path)}
    done = subprocess.run(arguments, env=env, capture_output=True, encoding="utf-8")
    files = ["--source", sample.en_path, "--reference", sample.fr_path]
    assert done.stdout == cli("evaluate", *files).out
    assert "wmt14" in cli("evaluate", "--test-set", "wmt1").code


@pytest.mark.parametrize("split", [[], ["--split", "test"]])
def test_a_datasets_split(cli, sample, tmp_path, split):
    rows = [{"translation": {"en": s, "fr": t}} for s, t in zip(sample.en, sample.fr, strict=True)]
    datasets.Dataset.from_list(rows).to_parquet(tmp_path / "test.parquet")
    datasets.Dataset.from_list(rows[:3]).to_parquet(tmp_path / "train.parquet")
    files = ["--source", sample.en_path, "--reference", sample.fr_path]
    assert cli("evaluate", "--dataset", tmp_path, *split).out == cli("evaluate", *files).out


def test_a_tables_columns_are_named_as_the_refusal_says(cli, tmp_path):
    (table := tmp_path / "a.csv").write_text("Ours,Theirs\nOui,Yes\nMerci,Thanks\n")
    assert "--columns SOURCE,TARGET" in cli("evaluate", "--dataset", table).code
    (found := tmp_path / "found.fr").write_text("Oui\nMerci\n")
    scoring = ["--dataset", table, "--hypothesis", found, "--format", "json"]
    [system] = json.loads(cli("evaluate", *scoring, "--columns", "Theirs, Ours").out)["systems"]
    assert system["chrf"] == 100


@pytest.mark.parametrize("option", [["--beam", "1"], ["--raw"], ["--length-penalty", "0"]])
def test_a_models_option_needs_a_model(cli, sample, option):
    files = ["--reference", sample.fr_path, "--hypothesis", sample.fr_path]
    assert f"{option[0]} is for a model" in cli("evaluate", *files, *option).code


def test_files_of_the_other_direction_are_refused(cli, sample):
    swapped = ["--source", sample.fr_path, "--reference", sample.en_path]
    assert "a model for fr-en" in cli("evaluate", *swapped).code
