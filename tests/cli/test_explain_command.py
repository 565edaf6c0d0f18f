from pathlib import Path

import pytest


def test_to_gives_the_changes_for_a_typed_row_or_one_of_a_file(run):
    typed = run("explain loans.rules age=17 home=own --to yes").stdout
    assert typed == run("explain loans.rules loans.csv --row 1 --to yes").stdout
    assert typed.splitlines()[-1].split() == "1 age 17 18 age >= 18 R2 yes".split()  # noqa: SIM905


def test_inputs_are_held_fixed_and_the_ways_limited(run):
    line = "explain loans.rules age=30 home=own --to no"
    assert len(run(line).stdout.splitlines()) == 5
    assert "may be more" in run(f"{line} --limit 1").stdout
    assert "age <" not in run(f"{line} --fixed age").stdout
    assert "No change gives no, with age, home fixed." in run(f"{line} --fixed age,home").stdout


@pytest.mark.parametrize(
    ("targets", "low", "high", "to"),
    [
        ('y in {"no way", "{sic}"}', '"{sic}"', '"no way"', "no way"),
        ('y in {"no way", "{sic}"}', '"no way"', '"{sic}"', "{sic}"),
        ("y in {false, true}", "false", "true", "TRUE"),
        ("y in {0, 1}", "0", "1", "1"),
        ("y in {a, b, c}", "a", "c", "{b, c}"),
        ("y in {a, b}", "a [b: 4 of 9]", "a [b: 1 of 9]", "probability of b < 0.2"),
        ("y number", "1", "2.5", "2.5"),
        ("y number", "1", "2.5", "> 1 and <= 3"),
        ("y in {a, b}\ntarget z in {c, d}", "(a, c)", "(a, d)", "(a, d)"),
    ],
)
def test_to_takes_what_an_expect_line_gives(run, targets, low, high, to):
    rules = f"purtree 2\ntarget {targets}\ninput x number\nif x < 5 then {low}\nelse {high}\n"
    Path("some.rules").write_text(rules)
    assert "x >= 5" in run("explain some.rules x=0 --to", to).stdout


@pytest.mark.parametrize(
    ("options", "status", "words"),
    [
        ("--to yess", 1, "Did you mean 'yes'"),
        ("--to '{yes, nope}'", 1, "Cannot read --to '{yes, nope}'"),
        ("--to 'probability of yes'", 1, "Cannot read --to"),
        ("--to yes --fixed agee", 1, "Did you mean 'age'"),
        ("--fixed age", 2, "go with --to"),
    ],
)
def test_bad_options_are_refused(run, options, status, words):
    assert words in run(f"explain loans.rules age=17 home=own {options}", status=status).stderr
