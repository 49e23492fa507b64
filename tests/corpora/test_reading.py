import csv
import gzip
import io
import json

import datasets
import pytest

from translator import TranslatorError
from translator.corpora.corpus import Corpus
from translator.corpora.reading import read_pairs

PAIRS = [
    ("Well, yes; no.", "Eh bien, oui ; non."),
    ('"Stop," he said.', '"Arrête", dit-il.'),
    ("None", "NA"),
    ("007", "007"),
]


def read(path, *arguments, encoding="utf-8", **options):
    return list(read_pairs(Corpus(str(path), *arguments, **options), ("en", "fr"), encoding))


def table(rows, delimiter=","):
    stream = io.StringIO()
    csv.writer(stream, delimiter=delimiter).writerows(rows)
    return stream.getvalue()


@pytest.mark.parametrize(
    "row",
    [
        lambda e, f: {"translation": {"fr": f, "en": e}},
        lambda e, f: {"english": e, "non_english": f},
    ],
)
def test_both_hub_layouts(tmp_path, row):
    rows = [row(*pair) for pair in PAIRS]
    folder = tmp_path / "corpus"
    (folder / "en-fr").mkdir(parents=True)
    file = folder / "en-fr" / "train-00000-of-00001.parquet"
    datasets.Dataset.from_list(rows).to_parquet(file)
    card = "---\nconfigs:\n- config_name: en-fr\n  data_files: en-fr/train-*\n---\n"
    (folder / "README.md").write_text(card)
    lines = tmp_path / "a [1].jsonl"
    lines.write_text("".join(json.dumps(r) + "\r\n" for r in rows), "utf-8-sig")
    assert read(folder, config="en-fr") == read(folder / "en-fr") == read(file) == PAIRS
    assert read(lines) == PAIRS


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("a.csv", table([("en", "fr"), *PAIRS])),
        ("a.CSV", "\ufeff" + table([(" English", "Français"), ("", ""), *PAIRS, ()], ";")),
        ("a.csv", table([("My list",), (), ("id", "FR", "EN"), *[(1, f, e) for e, f in PAIRS]])),
        ("a.csv", table(PAIRS)),
        ("a.csv", table([("Key", "English (US)", "fr_CA"), *[(1, *pair) for pair in PAIRS]])),
        ("a.tsv", table([("source", "target"), *PAIRS], "\t")),
        ("a.tsv", "".join(f"{e}\t{f}\n" for e, f in [("en", "fr"), *PAIRS])),
    ],
    ids=["clean", "semicolons", "title", "no header", "regions", "quoted tsv", "plain tsv"],
)
def test_tables_as_people_save_them(tmp_path, name, text):
    (tmp_path / name).write_bytes(text.encode())
    assert read(tmp_path / name) == PAIRS


def test_columns_by_name_or_number_and_other_encodings(tmp_path):
    (tmp_path / "a.csv").write_bytes(table([("x", "y"), *PAIRS]).encode("cp1252"))
    assert read(tmp_path / "a.csv", columns=["x", "y"], encoding="cp1252") == PAIRS
    (tmp_path / "b.csv").write_bytes(table([(f, "", e) for e, f in PAIRS]).encode())
    assert read(tmp_path / "b.csv", columns=["3", "1"]) == PAIRS
    (tmp_path / "c.csv").write_bytes(table([("en", "fr"), *PAIRS]).encode())
    assert read(tmp_path / "c.csv", columns=["1", "2"]) == PAIRS


@pytest.mark.parametrize(
    ("name", "data", "message"),
    [
        ("a.csv", b"en,fr\nYes, please.,Oui.\n", "line 2: 3 cells"),
        ("a.csv", b'en,fr\na,b\n"open,c\nd,e\n', "line 3.*Quote"),
        ("a.tsv", b"cat\tchat\nTarget\tSource\ndog\tchien\n", "line 2 looks like a header"),
        ("a.csv", b"\n", "is empty"),
        ("a.csv", b"en,fr\ra,b\r", "CR alone"),
        ("a.csv", b"left,right\na,b\n", "data.columns"),
        ("a.csv", b"en,fr\na,caf\xe9\n", "line 2.*--encoding"),
        ("a.jsonl", b'{"en": "a", "fr": "caf\xe9"}\n', "line 1.*--encoding"),
        ("a.jsonl", b'{"left": "a", "right": "b"}\n', "left, right"),
        ("a.jsonl", b'{"en": "a", "fr": "b"}\n{"en"\n', "line 2 is not JSON"),
        ("a.jsonl", b'{"en": "a\\ud83d", "fr": "b"}', "half a character"),
        ("a.jsonl", b"", "is empty"),
        ("a.parquet", b"not parquet", "a.parquet is unusable"),
        ("a.xlsx", b"PK", "CSV UTF-8"),
        ("a.en", b"Hello.\n", "data.target_corpus"),
    ],
)
def test_bad_corpora_name_the_cause(tmp_path, name, data, message):
    (tmp_path / name).write_bytes(data)
    with pytest.raises(TranslatorError, match=message):
        read(tmp_path / name)


def test_a_cell_that_holds_a_column_number_is_no_header(tmp_path):
    (tmp_path / "a.tsv").write_text("2\tI run.\t4\tJe cours.\n5\tGo.\t6\tVa.\n")
    assert read(tmp_path / "a.tsv", columns=["2", "4"]) == [("I run.", "Je cours."), ("Go.", "Va.")]


def test_a_folder_of_tables_reads_as_its_files_do(tmp_path):
    (tmp_path / "train.csv").write_bytes(table([("en", "fr"), *PAIRS], ";").encode())
    (tmp_path / "validation.csv").write_bytes(table([("en", "fr"), PAIRS[0]]).encode())
    before = Corpus(str(tmp_path)).fingerprint()
    for other in (".git/a.json", "README.md", "run/settings.yaml", "run/logs/metrics.csv"):
        (tmp_path / other).parent.mkdir(exist_ok=True)
        (tmp_path / other).write_text("x")
    assert (read(tmp_path), read(tmp_path, split="validation")) == (PAIRS, PAIRS[:1])
    assert Corpus(str(tmp_path)).fingerprint() == before


def test_a_folders_files_are_of_the_split_that_their_path_names(tmp_path, monkeypatch):
    names = ["constraints.csv", "latest.jsonl", "test/a.csv", "dev-1.csv", "train.csv"]
    (folder := tmp_path / "json" / "test").mkdir(parents=True)
    for name in names:
        text = f"en,fr\n{name},x" if name.endswith("csv") else json.dumps({"en": name, "fr": "x"})
        (folder.parent / name).write_text(text)
    monkeypatch.chdir(tmp_path)
    found = [[en for en, _ in read("json", split=s)] for s in ("train", "validation", "test")]
    assert found == [[*names[:2], "train.csv"], ["dev-1.csv"], ["test/a.csv"]]
    assert read(folder, split="validation") == read(folder / "a.csv", split="test")


@pytest.mark.parametrize("folder", ["train_test_split", "training-data", "train"])
def test_the_innermost_name_gives_the_split(tmp_path, folder):
    (tmp_path / folder).mkdir()
    for name in ("train", "test"):
        (tmp_path / folder / f"{name}.csv").write_text(f"en,fr\n{name},x")
    assert (read(tmp_path), read(tmp_path, split="test")) == ([("train", "x")], [("test", "x")])


def test_id_is_no_region(tmp_path):
    (tmp_path / "a.csv").write_text("en_id,en_US,fr_id,fr_CA\n1,Yes.,2,Oui.")
    assert read(tmp_path / "a.csv") == [("Yes.", "Oui.")]


def test_an_ending_counts_in_any_case(cli, tmp_path):
    cli("translate", "Yes.", "-o", tmp_path / "A.JSONL.GZ")
    assert json.loads(gzip.decompress((tmp_path / "A.JSONL.GZ").read_bytes()))["source"] == "Yes."


def test_a_topic_in_a_files_name_is_no_split(tmp_path):
    for name in ("blood-test", "dev-docs", "test_2016"):
        (tmp_path / f"{name}.csv").write_text(f"en,fr\n{name},x")
    assert read(tmp_path) == [("blood-test", "x"), ("dev-docs", "x")]
    assert read(tmp_path, split="test") == read(tmp_path, split="test_2016") == [("test_2016", "x")]


def test_json_with_numbers_gaps_and_other_keys(tmp_path):
    rows = [{"en": "a"}, {"en": "Summer.", "fr": "L'été."}, {"fr": 1984, "de": "x", "en": 1.50}]
    expected = [("a", ""), ("Summer.", "L'été."), ("1.5", "1984")]
    nested = [{"translation": row} for row in rows]
    (tmp_path / "a.jsonl").write_text("\n\n".join(map(json.dumps, nested)))
    (tmp_path / "a.json").write_text(json.dumps(rows, indent=1, ensure_ascii=False), "cp1252")
    assert read(tmp_path / "a.jsonl") == read(tmp_path / "a.json", encoding="cp1252") == expected


def test_files_that_are_named_for_another_pair_are_refused(tmp_path):
    for name in ("a.fr", "a.en"):
        (tmp_path / name).write_text(name)
    with pytest.raises(TranslatorError, match=r"data\.source_language=fr"):
        read(tmp_path / "a.fr", str(tmp_path / "a.en"))


def test_aligned_files(tmp_path):
    (tmp_path / "en").write_bytes(b"one\rtwo\nthree\n\n")
    (tmp_path / "fr").write_bytes(b"un deux\ntrois")
    assert read(tmp_path / "en", str(tmp_path / "fr")) == [
        ("one\rtwo", "un deux"),
        ("three", "trois"),
    ]
    (tmp_path / "fr").write_bytes(b"un\n")
    with pytest.raises(TranslatorError, match=r"has 3 lines but .* has 1"):
        read(tmp_path / "en", str(tmp_path / "fr"))
