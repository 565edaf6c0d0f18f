from pathlib import Path
from xml.etree import ElementTree

import purtree as pt

TREE = pt.load(Path(__file__).parents[1] / "rules/format2/formulas.rules")
LETS = ["let space = area / rooms", "let wait = max(days(listed, sold), 0)"]


def test_a_card_has_a_line_for_each_term_and_the_key_has_the_definitions():
    texts = [each.text for each in ElementTree.fromstring(pt.to_svg(TREE)).findall(".//{*}text")]
    start = texts.index("52000")
    assert texts[start + 1 : start + 4] == ["+ 85 * area", "- 310 * age", "within 60000 to 240000"]
    assert {"71,000 ± 9,000 · rmse 2,500 · 40 rows", "- abs(age - 5)", *LETS} <= set(texts)
    assert r"52000\n+ 85 * area\n- 310 * age" in pt.to_dot(TREE)


def test_a_row_of_raw_inputs_lights_its_path():
    row = {"area": 80, "rooms": 2, "age": 1, "listed": "2024-01-01", "sold": "2024-04-01"}
    lines = pt.to_text(TREE, row=row).splitlines()
    assert [line.split("▶ ")[1][:12] for line in lines if "▶" in line] == [
        "space > 30",
        "1. wait > 90",
    ]
    assert "→ 52000 + 85 * area - 310 * age within 60000 to 240000" in lines[1]
    assert lines[-2:] == LETS
