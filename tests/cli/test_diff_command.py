from pathlib import Path

import pytest

from tests.comparing.test_moves import RATES


@pytest.fixture(autouse=True)
def _rates(_folder):
    Path("old.rules").write_text(RATES)
    Path("new.rules").write_text(RATES.replace(" 1 then", " 500 then"))


def test_a_change_of_rate_alone_is_a_change(run):
    assert "-0.19" in run("diff old.rules new.rules", status=1).stdout
    assert run("diff old.rules new.rules --on outcome").stderr == "No outcome changes.\n"


def test_the_tolerance_sets_the_exit_status(run):
    run("diff old.rules new.rules --tolerance 0.18", status=1)
    assert "up to 0.19" in run("diff old.rules new.rules --tolerance 0.19").stderr
    assert "--tolerance must be" in run("diff old.rules new.rules --tolerance 5", status=2).stderr
    assert "--tolerance must be" in run("diff old.rules new.rules --tolerance -1", status=2).stderr


def test_rows_are_weighed_and_followed_from_rule_to_rule(run):
    shown = run("diff old.rules new.rules --data -", stdin="debt,w\n0,1\n2,10\n900,30\n", status=1)
    assert "for 1 of the rows, of weight 10" in shown.stdout
    assert ["high", "low", "1", "10", "0.25"] in map(str.split, shown.stdout.splitlines())
