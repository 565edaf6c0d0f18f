import json

import pytest
from attrs import evolve
from sklearn.metrics import roc_auc_score

import purtree as pt
from tests.audit.loans import RATES, RULES, loans, thinned, tree


def test_the_json_has_the_verdict_and_the_figures_of_evaluate():
    rows = loans(3000, rates=1.6 * RATES)
    found, measured = json.loads(pt.findings(tree(), rows).to_json()), pt.evaluate(tree(), rows)
    [target] = found["targets"]
    assert (found["status"], found["alarms"][0]["kind"], found["rows"]) == ("alarm", "total", 3000)
    assert target["total"]["actual"] == pytest.approx((rows["loan"] == "bad").mean())
    assert target["total"]["expected"] * 3000 == pytest.approx(measured.expected[0])
    area = roc_auc_score(rows["loan"] == "bad", pt.predict_proba(tree(), rows)[:, 0])
    assert target["gini"]["actual"] == pytest.approx(2 * area - 1)
    assert [each["rule"] for each in target["segments"]] == ["weak", "R2", "R3", "R4"]
    assert [each["input"] for each in found["inputs"]] == ["score", "home"]


@pytest.mark.parametrize(
    ("rows", "status", "headline"),
    [
        (loans(3000), "clear", "outcomes are as expected"),
        (loans(200), "clear", "on so few rows a rise of"),
        (loans(5), "untested", "Outcomes are not tested"),
        (loans(3000).drop(columns="loan"), "untested", "No drift was found in the inputs"),
        (loans(3000).assign(loan=None), "untested", "No drift was found in the inputs"),
        (loans(3000, renting=0.9).drop(columns="loan"), "alarm", "not like the training rows"),
        (loans(3000, rates=RATES / 2), "alarm", "loan = bad is below what was expected"),
    ],
)
def test_no_alarm_is_good_news_only_where_a_change_could_be_seen(rows, status, headline):
    found = pt.findings(tree(), rows)
    assert found.status == status
    assert headline in found.headline


def test_the_training_rows_are_no_test():
    rows = loans(3000)
    assert pt.findings(pt.refit(tree(), rows), rows).status == "untested"


@pytest.mark.parametrize("class_weight", ["balanced", {"bad": 7}])
def test_class_weights_are_taken_out_before_rates_are_compared(class_weight):
    plain, weighted = (pt.refit(tree(), loans(7000, 1), class_weight=c) for c in ({}, class_weight))
    rows = loans(3000, rates=1.6 * RATES)
    assert pt.findings(weighted, rows).alarms == pt.findings(plain, rows).alarms != ()
    assert "weighted by class" in repr(pt.findings(weighted, rows))


def test_class_weights_that_cannot_be_taken_out_are_not_taken_for_drift():
    rows, weighed = thinned(loans(9000)), evolve(tree(), schema=evolve(tree().schema, weight="w"))
    counted = pt.refit(weighed, rows, class_weight="balanced")
    found = pt.findings(counted, rows)
    assert found.status == "untested"
    assert "stated factor" in repr(found)
    assert pt.evaluate(counted, rows).expected is None
    assert "weighted by class" in pt.segments(counted).title
    assert "bad, weighted" in pt.to_text(counted)


def test_a_rule_without_counts_is_left_out_of_the_total_and_named():
    edited = pt.from_rules(RULES.replace("[bad: 140 of 700]", ""))
    rows = loans(3000)
    found = pt.findings(edited, rows)
    weak = (rows["score"] <= 20) & (rows["home"] == "rent")
    assert found.figures["targets"][0]["total"]["weight"] == (~weak).sum()
    assert [(each.kind, each.subjects) for each in found.notices] == [("no counts", ("weak",))]
    assert found.status == "clear"
