import json

import pytest

from translator.alignment.gold import parse_gold, score_links


def test_sure_and_possible_links():
    (gold,) = parse_gold(["1-1 2-2 3p3 3-4"], one_based=True)
    scores = score_links([([(0, 0), (2, 2), (1, 0), (1, 1)], gold)])
    assert vars(scores) == pytest.approx({"precision": 75, "recall": 200 / 3, "aer": 200 / 7})


def test_the_command_scores_and_notices_the_wrong_base(cli, tmp_path):
    (tmp_path / "gold").write_text("1-1 2-3 3-2\n")
    pair = ["align", "The black cat", "--target", "Le chat noir", "--gold", tmp_path / "gold"]
    assert json.loads(cli(*pair, "--one-based", "--format", "json").out)["aer"] == 0
    assert "--one-based" in cli(*pair).code
