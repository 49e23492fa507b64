from dataclasses import replace

import pytest

from translator import TranslatorError
from translator.training.recipes import load_settings
from translator.training.settings import to_yaml
from translator.training.sweeps import load_sweep


def test_overrides_reach_the_corpus_of_saved_settings(tmp_path):
    saved = load_settings("smoke", ["data.corpus=a.en", "data.target_corpus=a.fr"])
    (tmp_path / "settings.yaml").write_text(to_yaml(saved))

    def corpus(*overrides):
        return load_settings("settings", overrides, str(tmp_path)).data.train["corpus"]

    assert corpus("data.target_corpus=b.fr") == replace(corpus(), target_path="b.fr")
    other = corpus("data.corpus=b.csv", "data.columns=Source,Texte d'origine")
    assert other == replace(
        corpus(), path="b.csv", target_path=None, columns=["Source", "Texte d'origine"]
    )


def test_a_parent_picks_the_recipe_however_it_is_given():
    plain, forced = (
        load_settings(None, [f"{p}init_from=bundled", "data.corpus=a"]) for p in ("", "++")
    )
    assert plain == forced


def test_a_sweep_has_one_recipe():
    overrides = ["init_from=null,bundled", "data.corpus=a.csv"]
    with pytest.raises(TranslatorError, match="--config-name"):
        load_sweep(None, overrides, None)
    assert len(load_sweep("tatoeba", overrides, None)) == 2


def test_a_value_that_hydra_cannot_read_gets_its_remedy():
    with pytest.raises(TranslatorError, match="inner quotes"):
        load_settings("smoke", ["+data.train.books={path: ~/é.csv}"])
    found = load_settings("smoke", ["+data.train.books={path: '~/é.csv'}"])
    assert found.data.train["books"].path.endswith("é.csv")
