import json
import os
import shutil

import pytest
import torch

from translator import Translator, TranslatorError
from translator.conversion.pretrained.importing import import_pretrained


def test_logits_equal_those_of_transformers(marian, marian_bin, sample, same_logits):
    for folder in (marian.path, marian_bin):
        ours = import_pretrained(folder)
        same_logits(ours, marian.model, marian.tokenizer, sample.en, sample.fr)
        assert ours.languages == ("en", "fr")


@pytest.mark.parametrize(("activation", "scaled"), [("relu", True), ("gelu", False)])
def test_other_settings_in_both_runtimes(make_marian, sample, same_logits, activation, scaled):
    other = make_marian(steps=30, activation_function=activation, scale_embedding=scaled)
    same_logits(import_pretrained(other.path), other.model, other.tokenizer, sample.en, sample.fr)
    int8, exact = (
        Translator.load(other.path, runtime=name).align(sample.en[0], sample.fr[0]).heads
        for name in ("onnx", "torch")
    )
    assert abs(int8 - exact).max() < 0.05


@pytest.mark.parametrize("runtime", ["torch", "onnx"])
def test_greedy_outputs_equal_those_of_transformers(marian, sample, runtime):
    batch = marian.tokenizer(sample.en, padding=True, return_tensors="pt")
    generated = marian.model.generate(**batch, max_new_tokens=40)
    theirs = marian.tokenizer.batch_decode(generated, skip_special_tokens=True)
    ours = Translator.load(marian.path, runtime=runtime, raw=True).translate(sample.en, beam=1)
    assert [t.text for t in ours] == theirs
    assert (
        sum(
            t.replace(" ?", "?") == r.replace(" ?", "?")
            for t, r in zip(theirs, sample.fr, strict=True)
        )
        > 20
    )


def test_what_the_vocabulary_cannot_spell_survives(marian):
    text = Translator.load(marian.path).translate("The cat sees Zoë at 17 猫 www.example.org.").text
    assert all(text.count(kept) == 1 for kept in ("Zoë", "17", "猫", "www.example.org"))


def test_fine_tuning_learns_and_keeps_the_tokenizer(marian, cli, sample, tmp_path):
    pairs = tmp_path / "pairs.tsv"
    rows = zip(sample.en, (f"{line} Le chat." for line in sample.fr), strict=True)
    pairs.write_text("".join(f"{en}\t{fr}\n" for en, fr in rows), "utf-8")
    settings = [
        f"init_from={marian.path}",
        f"data.corpus={pairs}",
        "trainer.min_batches=1",
        f"output_dir={tmp_path / 'run'}",
    ]
    assert cli("train", *settings, "length=40steps", "optim.learning_rate=5e-3").code == 0
    tuned = Translator.load(tmp_path / "run" / "model", raw=True)
    assert sum(t.text.endswith(" Le chat.") for t in tuned.translate(sample.en)) > 30
    assert tuned.folder.tokenizer() == Translator.load(marian.path).folder.tokenizer()
    assert tuned.folder.shortlist() is None


def test_a_model_of_several_languages_is_told_which(make_marian, cli, tmp_path):
    several = make_marian(codes=[">>spa<<", ">>fra<<"])
    ours = import_pretrained(several.path)
    assert ours.languages == ("en", "fr")
    assert ours.tokenizer.decode(ours.tokenizer.encode("the cat")) == ">>fra<< the cat"
    assert cli("export", several.path, "-o", tmp_path / "es", "--target-language", "spa").code == 0
    assert not Translator.load(tmp_path / "es").folder.rules.space_before
    message = cli("export", several.path, "-o", tmp_path / "de", "--target-language", "de").code
    assert "spa, fra" in message


class RunsCode:
    def __init__(self, path):
        self.path = path

    def __reduce__(self):
        return os.mkdir, (str(self.path),)


def test_a_pickle_is_not_run(marian_bin, tmp_path):
    torch.save({"weight": RunsCode(tmp_path / "ran")}, marian_bin / "pytorch_model.bin")
    with pytest.raises(TranslatorError, match="more than weights"):
        Translator.load(marian_bin)
    assert not (tmp_path / "ran").exists()


@pytest.mark.parametrize(
    ("change", "named"),
    [
        ({"model_type": "bert"}, "only Marian and T5"),
        ({"share_encoder_decoder_embeddings": False}, "share_encoder_decoder_embeddings"),
        ({"d_model": 64}, "do not match"),
        ({"decoder_layers": 3}, "lack"),
    ],
)
def test_an_unsupported_model_is_refused_with_the_cause(marian, cli, tmp_path, change, named):
    config = shutil.copytree(marian.path, tmp_path / "model") / "config.json"
    config.write_text(json.dumps(json.loads(config.read_text()) | change))
    assert named in cli("translate", "Hi", "-m", config.parent).code
