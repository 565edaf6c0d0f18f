import re

from examples.churn_study import study
from examples.tables import churn


def test_the_study_reports_on_the_353_published_rows(capsys):
    study(churn())
    printed = capsys.readouterr().out
    assert re.search(r"^No .* 264 .*\nYes .* 89 ", printed, re.MULTILINE)
    assert "The best 10 of 576 settings" in printed
    assert float(re.search(r"Tuned: (\S+) right", printed)[1]) > 0.79
