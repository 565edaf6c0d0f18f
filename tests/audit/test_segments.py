import numpy as np
import pytest
from attrs import evolve
from hypothesis import given, settings
from hypothesis import strategies as st
from pytest import approx  # noqa: PT013
from scipy import stats
from sklearn import metrics

import purtree as pt
from purtree import strategies
from tests.audit.loans import loans, thinned, tree

POLICY = """purtree 2
target decision in {approve, refer, decline}
input score number required
input home in {own, rent} required
low: if score <= 10 then decline
fine: if score > 30 and home is own then approve
unsure: else refer
"""


def test_a_trees_own_counts():
    found = pt.segments(tree())
    assert [each.rule for each in found] == ["weak", "R2", "R3", "R4"]
    assert [each.events for each in found] == [140, 70, 112, 42]
    assert [each.capture for each in found] == approx(np.cumsum([140, 70, 112, 42]) / 364)
    assert [each.cumulative_share for each in found] == approx([0.1, 0.2, 0.6, 1])
    assert (found[1].lift, found[1].rate_below) == approx((0.1 / 0.052, 154 / 5600))
    assert found[-1].rate_below is None
    assert (found[0].low, found[0].high) == approx(
        tuple(stats.binomtest(140, 700).proportion_ci(method="wilson"))
    )
    assert "20.0%" in repr(found)
    assert found.to_frame()["rate"].tolist() == approx([0.2, 0.1, 0.04, 0.015])


def test_weighted_rows_give_what_pandas_and_scikit_learn_do():
    rows = thinned(loans(20_000))
    counted = evolve(tree(), schema=evolve(tree().schema, weight="w"))
    found, bad = pt.segments(counted, rows).to_frame().set_index("rule"), rows["loan"] == "bad"
    names = np.array(counted.rule_names)[pt.apply(counted, rows)]
    sums = rows.assign(bad=bad * rows["w"]).groupby(names)[["bad", "w"]].sum()
    assert found["rate"].to_dict() == approx((sums["bad"] / sums["w"]).to_dict())
    assert found["share"].to_dict() == approx((sums["w"] / sums["w"].sum()).to_dict())
    assert found["rows"].sum() == len(rows)
    curve = metrics.roc_curve(
        bad, found["rate"][names], sample_weight=rows["w"], drop_intermediate=False
    )
    assert found["capture"].tolist() == approx(curve[1][1:])


def test_intervals_allow_for_uneven_weights():
    counted = evolve(tree(), schema=evolve(tree().schema, weight="w"))
    found = [
        each
        for seed in range(150)
        for each in pt.segments(counted, thinned(loans(5000, seed), seed + 999))
    ]
    assert 0.92 < np.mean([each.low < each.expected < each.high for each in found]) < 0.98


def test_a_policy_is_back_tested_against_any_column():
    policy, rows = pt.from_rules(POLICY), loans(5000)
    given = pt.predict(policy, rows)
    found = pt.segments(policy, rows, target="loan", event="bad")
    assert [each.rule for each in found] == ["low", "unsure", "fine"]
    assert " or " in found[1].conditions
    rates = (rows["loan"] == "bad").groupby(given).mean().to_dict()
    assert {each.outcome: each.rate for each in found.outcomes} == approx(rates)
    assert pt.segments(policy, rows.astype({"loan": str}), target="loan") == found
    for column in "loss", "score":
        for each in pt.segments(policy, rows, target=column):
            own = rows[column][given == each.outcome]
            assert (each.rate, each.events) == approx((own.mean(), own.sum()))
            assert (each.low, each.high) == approx(stats.ttest_1samp(own, 0).confidence_interval())


def test_a_tree_of_medians_gives_medians():
    rows = loans(999).assign(y=lambda rows: rows["score"] ** 2)[["home", "y"]]
    grown = pt.grow(pt.dataset(rows, target="y"), pt.cart(criterion="absolute_error"))
    found = pt.segments(grown, rows).to_frame()
    assert found["median"].tolist() == approx(
        sorted(rows.groupby("home", observed=True)["y"].median())[::-1]
    )


def test_blended_rows_count_as_they_did_in_training():
    rows = loans(2000, rates=np.array([0.9, 0.6, 0.3, 0.1]))[["score", "loan"]]
    rows.loc[::5, "score"] = np.nan
    grown = pt.grow(pt.dataset(rows, target="loan"), pt.c45(max_depth=2))
    own, measured = (pt.segments(grown, each).to_frame() for each in (None, rows))
    assert np.allclose(own[["rows", "rate"]], measured[["rows", "rate"]])


def test_a_rule_without_rows_is_last_and_has_no_rate():
    rows = loans(2000)
    last = pt.segments(tree(), rows[rows["home"] == "own"])[-1]
    assert (last.rule, last.rows, last.rate, last.lift) == ("weak", 0, None, None)


@pytest.mark.parametrize(
    ("rules", "rows", "options", "cause"),
    [
        (POLICY, None, {}, "Name it with event="),
        (POLICY, None, {"event": "refer"}, "refit"),
        (POLICY, None, {"target": "loan"}, "Give data"),
        (POLICY, loans(9), {"target": "lone"}, "Did you mean 'loan'"),
        (POLICY, loans(9), {"target": "loan", "event": "badd"}, "Did you mean 'bad'"),
        (POLICY, loans(0), {"target": "loan"}, "no rows"),
    ],
)
def test_refusals(rules, rows, options, cause):
    with pytest.raises(pt.PurtreeError, match=cause):
        pt.segments(pt.from_rules(rules), rows, **options)


@settings(max_examples=40)
@given(st.data(), strategies.trees())
def test_any_tree_on_any_data(data, grown):
    rows = data.draw(strategies.datasets(grown.schema))
    found = pt.segments(grown, rows, event=next(iter(grown.schema.targets[0].levels), None))
    rates = [each.rate for each in found if each.rate is not None]
    assert rates == sorted(rates, reverse=True)
    assert sum(each.rows for each in found) == approx(len(rows))
    assert found[-1].cumulative_share == approx(1)
