import json

import pytest

from translator.alignment.gold import GoldFile


def test_sure_and_possible_links():
    gold = GoldFile("gold", ["1-1 2-2 3p3 3-4"], one_based=True)
    scores = gold.score([[(0, 0), (2, 2), (1, 0), (1, 1)]], "file")
    assert (scores.precision, scores.recall, scores.aer) == pytest.approx((75, 200 / 3, 200 / 7))


def test_the_command_scores_and_notices_the_wrong_base(cli, tmp_path):
    (tmp_path / "gold").write_text("1-1 2-3 3-2\n\n")
    pair = ["align", "The black cat", "--target", "Le chat noir", "--gold", tmp_path / "gold"]
    assert json.loads(cli(*pair, "--one-based", "--format", "json").out)["aer"] == 0
    assert "--one-based" in cli(*pair).code
    (tmp_path / "gold").write_text("0-0\n0-0\n")
    assert "2 lines for 1 pairs" in cli(*pair).code
    assert "leave out --one-based" in cli(*pair, "--one-based").code


def test_another_aligners_links_can_be_scored(cli, tmp_path):
    (tmp_path / "gold").write_text("1-1 2-2\n")
    (tmp_path / "links").write_text("0-0 1-0\n")
    files = ["--gold", tmp_path / "gold", "--one-based", "--links", tmp_path / "links"]
    assert "AER 50.00" in cli("align", *files).out
    (tmp_path / "links").write_text("0-0 1-1\n" * 10 + "\n")
    (tmp_path / "gold").write_text("1-1 2-2\n" * 10)
    assert "AER 0.00" in cli("align", *files).out
    files.remove("--one-based")
    assert "counts from 1" in cli("align", *files).code


def test_links_that_count_from_one_are_refused(cli, tmp_path):
    (links := tmp_path / "links").write_text("1-1 2-2\n" * 10)
    assert "count from 0" in cli("align", "--links", links, "--gold", links, "--one-based").code
