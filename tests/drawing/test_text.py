import purtree as pt
from purtree.support.display import text_width
from tests.export import specimens

CHURN = """\
Churn                                                       26.5% Yes · 7,043 rows
├▶ Contract is "Month-to-month" or missing                  42.7% Yes · 3,875 rows
│  ├─ tenure <= 5.5 → Yes                   R1  ██████····  56.1% Yes · 740 of 1,318
│  └▶ tenure > 5.5 or missing → No          R2  ████······  35.8% Yes · 915 of 2,557
└─ Contract in {"One year", "Two year"} → No  R3  █·········  6.8% Yes · 214 of 3,168"""


def test_an_outline_with_a_highlighted_row():
    outline = pt.to_text(specimens.churn(), row={"Contract": None, "tenure": 6})
    assert list(map(str.split, outline.splitlines())) == list(map(str.split, CHURN.splitlines()))


def test_columns_line_up_after_wide_characters():
    leaves = [line for line in pt.to_text(specimens.awkward()).splitlines() if "█" in line]
    assert len({text_width(line[: line.rindex("  R")]) for line in leaves}) == 1


def test_a_single_leaf():
    assert pt.to_text(specimens.constant()).startswith("y → 19.99  R1")


def test_indentation_stops_growing():
    lines = pt.to_text(specimens.chain(5000), max_depth=5000).splitlines()
    assert len(lines) == 10_002  # With the note on the bars.
    assert max(map(len, lines)) < 200


def test_one_long_condition_does_not_widen_every_line():
    towns = [f"town{i}" for i in range(300)]
    data = pt.dataset({"x": towns * 2}, y=(["a"] * 299 + ["b"]) * 2)
    assert sorted(len(line) > 100 for line in pt.to_text(pt.grow(data)).splitlines()) == [0, 0, 1]
