"""A model of a rare outcome, and rows that follow it."""

import numpy as np
import pandas as pd

import purtree as pt

RULES = """purtree 2
# Approved in March.
target loan in {bad, good} event bad
input score number required
input home in {own, rent} required

if score <= 20 then
  # Thin files.
  weak: if home is rent then good   [bad: 140 of 700]
  if home is own then good          [bad: 70 of 700]
end
if score > 20 then
  if score <= 60 then good          [bad: 112 of 2800]
  if score > 60 then good           [bad: 42 of 2800]
end
"""
RATES = np.array([0.2, 0.1, 0.04, 0.015])


def tree():
    return pt.from_rules(RULES)


def loans(n, random=0, *, rates=RATES, renting=0.5):
    random = np.random.default_rng(random)
    score, rents = random.uniform(0, 100, n), random.random(n) < renting
    rule = np.select([(score <= 20) & rents, score <= 20, score <= 60], [0, 1, 2], 3)
    bad = random.random(n) < rates[rule]
    return pd.DataFrame(
        {
            "score": score,
            "home": pd.Categorical.from_codes(rents.astype(int), ["own", "rent"]),
            "loan": pd.Categorical.from_codes(1 - bad, ["bad", "good"]),
            "loss": bad * random.lognormal(8, 1, n),
        }
    )


def thinned(rows, random=99):
    """All the bad loans and a tenth of the good ones, with weights that make up for it."""
    bad = rows["loan"] == "bad"
    kept = bad | (np.random.default_rng(random).random(len(rows)) < 0.1)
    return rows.assign(w=np.where(bad, 1, 10))[kept]
