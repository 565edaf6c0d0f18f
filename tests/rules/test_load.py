import gc
import json
import pickle
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress

import numpy as np
import pytest

import purtree as pt
from tests.rules.oracle import HEADER, POLICY, SAMPLES, plain, refusal, specified_files

each_sample = pytest.mark.parametrize("sample", SAMPLES, ids=lambda p: f"{p.parent.name}-{p.stem}")
SAVED = HEADER + (
    "\nif k is p or missing then\n"
    "  if x <= 5.5 then b             [a: 1, b: 3]\n"
    "  if x > 5.5 or missing then a   [a: 4, b: 1]\n"
    "end\n"
    "if k in {q, r} then c            [c: 7]\n"
)


def test_the_specified_files_load_as_they_stand():
    nested, flat, policy = map(pt.from_rules, specified_files())
    assert (nested.n_leaves, flat.n_leaves) == (3, 3)
    assert not pt.diff(nested, flat)
    assert (
        pt.explain(policy, {"age": 9, "income": 1, "savings": 0, "home status": "own"}).rule
        == "under_age"
    )


def test_the_specified_files_cut_at_any_byte():
    for text in specified_files():
        whole = pt.from_rules(text)
        parts = set()
        for end in range(len(text)):
            with suppress(pt.RuleError):
                parts.add(plain(pt.from_rules(text[:end])))
        assert parts == {plain(whole)}


@each_sample
@pytest.mark.filterwarnings("ignore:.*default")
def test_files_of_each_format_give_the_answers_they_always_gave(sample):
    tree = pt.load(sample)
    cases = json.loads(sample.with_name("expected.json").read_text(encoding="utf-8"))[sample.stem]
    for case in cases:
        columns = {key: [value] for key, value in case["row"].items()}
        assert pt.predict(tree, columns).tolist() == [case["gives"]]
        if "probabilities" in case:
            np.testing.assert_allclose(pt.predict_proba(tree, columns)[0], case["probabilities"])
    assert cases


@each_sample
def test_a_saved_file_cut_at_any_byte_is_refused(sample, tmp_path):
    tree, path = pt.load(sample), tmp_path / "cut.rules"
    pt.save(tree, path)
    content = path.read_bytes()
    for end in range(len(content) - 1):
        path.write_bytes(content[:end])
        with pytest.raises(pt.RuleError):
            pt.load(path)
    path.write_bytes(content[:-1])
    assert pt.load(path) == tree


def test_a_last_line_that_may_be_cut_short_needs_its_line_break():
    for text in (SAVED.partition("[c")[0], "purtree 1\ntarget y in {No, None}\nalways No"):
        assert "may be cut off" in str(refusal(text))
        assert pt.from_rules(text + "\n") == plain(pt.from_rules(text + " # whole"))


@pytest.mark.parametrize(
    "resave",
    [
        lambda text: "\ufeff" + text,
        lambda text: text.replace("\n", "\r\n"),
        lambda text: text.replace("\n", "\r"),
        lambda text: text.replace("\n", "\u2028"),
        lambda text: text.replace("\n", " \t\n\n\t"),
        lambda text: text.replace("\n", "  # a “note\n"),
        lambda text: text.replace(" then ", "\tthen\t"),
        lambda text: text.replace(" and ", "\xa0and\u202f").replace(", ", ",\xa0"),
        lambda text: text.replace('"home status"', "“home status”"),
        lambda text: text.replace('"home status"', "„home status“"),
        lambda text: text.rstrip(),
    ],
)
def test_files_as_editors_save_them(resave, tmp_path):
    for text in (POLICY, SAVED):
        (tmp_path / "saved.rules").write_bytes(resave(text).encode())
        assert plain(pt.load(tmp_path / "saved.rules")) == pt.from_rules(text)


def test_lines_are_counted_alike_whatever_ends_them():
    broken = POLICY.replace("else refer", "else nothing")
    assert {refusal(broken.replace("\n", end)).lines for end in ("\n", "\r\n", "\r")} == {(10,)}


def test_a_no_break_space_inside_a_name_is_shown():
    error = refusal(POLICY.replace('and "home status"', 'and "home\xa0status"'))
    assert r'"home\u00a0status" is not a declared input. Did you mean "home status"?' in str(error)


@pytest.mark.parametrize(("encoding", "place"), [("cp1252", "2, column 11"), ("utf-16", "1, col")])
def test_another_encoding_is_pointed_at(encoding, place, tmp_path):
    path = tmp_path / "old.rules"
    path.write_text("purtree 1\ntarget café in {a}\nalways a\n", encoding=encoding)
    with pytest.raises(pt.RuleError, match=f"old.rules: Line {place}.*not UTF-8"):
        pt.load(path)


def test_what_cannot_be_read_is_refused(tmp_path):
    for path in (tmp_path / "absent.rules", tmp_path, "a\0b"):
        with pytest.raises(pt.RuleError, match="Cannot read"):
            pt.load(path)
    with pytest.raises(pt.RuleError, match="use load"):
        pt.from_rules(tmp_path)
    with pytest.raises(pt.RuleError, match="use from_rules"):
        pt.load(POLICY)


def test_changing_a_threshold_in_both_rules():
    assert pt.predict_one(pt.from_rules(SAVED.replace("5.5", "9")), {"k": "p", "x": 8}) == "b"
    assert refusal(SAVED.replace("5.5", "9", 1)).lines == (8, 9)


def test_changing_an_outcome_keeps_the_evidence():
    tree, row = pt.from_rules(SAVED.replace("then b ", "then c ")), {"k": ["p"], "x": [0]}
    assert pt.predict(tree, row).tolist() == ["c"]
    assert pt.predict_proba(tree, row).tolist() == [[0.25, 0.75, 0]]


def test_replacing_a_block_with_one_certain_rule():
    tree = pt.from_rules(
        f"{HEADER}if k is p or missing then b\nif k in {{q, r}} then c [a: 1, c: 3]"
    )
    assert pt.predict_proba(tree, {"k": ["p", "q"]}).tolist() == [[0, 1, 0], [0.25, 0, 0.75]]


def test_changing_counts_changes_the_totals_above_them():
    assert pt.from_rules(SAVED.replace("a: 4", "a: 40")).root.summary.weights == (41, 4, 7)


def test_an_expectation_may_be_anywhere_and_leave_inputs_missing():
    text = POLICY.replace("else", "expect {age: 40} gives decline\nelse")
    assert len(pt.from_rules(text).expectations) == 1
    assert plain(pt.from_rules(text)) == pt.from_rules(POLICY)


def test_an_error_survives_a_trip_between_processes():
    error = refusal(POLICY.replace("age < 18", "age < 21"))
    copy = pickle.loads(pickle.dumps(error))
    assert (str(copy), copy.lines, copy.row) == (str(error), error.lines, error.row)


def test_threads_share_the_parser_and_leave_the_collector_as_it_was():
    usual = gc.get_threshold()
    with ThreadPoolExecutor(4) as threads:
        trees = list(threads.map(pt.from_rules, [POLICY, SAVED] * 50))
    assert trees == [pt.from_rules(POLICY), pt.from_rules(SAVED)] * 50
    refusal("purtree")
    assert gc.get_threshold() == usual
