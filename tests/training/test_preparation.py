import numpy as np

from translator.training.data.preparation import describe_data, prepare
from translator.training.recipes import load_settings


def test_cleaning_drops_and_counts_each_kind(tmp_path, caplog):
    good = [("The cat.", "Le Chat été."), ("The dog.", "Le chien.")]
    bad = [("", "Vide."), ("The  cat.", "Le Chat été."), ("Held.", "Autre."), ("Other.", "Test.")]
    bad += [("a " * 200, "b " * 200), ("No.", "non " * 30)]
    files = {"train": good + bad, "valid": [("Held.", "Tenu.")], "test": [("Test!", "Test.")]}
    for name, pairs in files.items():
        (tmp_path / f"{name}.csv").write_text(
            "\n".join(map(",".join, [("en", "fr"), *pairs])), "utf-8"
        )
    overrides = [f"data.corpus={tmp_path}/train.csv", f"+data.test.t.path={tmp_path}/test.csv"]
    data = load_settings(
        "smoke", [*overrides, f"+data.validation.v.path={tmp_path}/valid.csv"]
    ).data
    caplog.set_level("INFO", "translator")
    store = prepare(data, describe_data(data), tmp_path / "prepared", None)
    decode = store.tokenizer.decode
    assert [(decode(s), decode(t)) for s, t in store.pairs(np.arange(len(store.lengths)))] == good
    assert store.validation == [("Held.", "Tenu.")]
    header, counts = caplog.messages[-1].splitlines()
    assert header.split()[:6] == [
        "kept",
        "empty",
        "duplicate",
        "overlapping",
        "overlong",
        "unequal",
    ]
    assert counts.split() == ["corpus", "2", "1", "1", "2", "1", "1", "0", "0", "0"]

    caplog.clear()
    assert prepare(data, describe_data(data), tmp_path / "prepared", None).sizes == store.sizes
    assert not caplog.messages  # nothing was read again
