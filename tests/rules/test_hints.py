import pytest

from tests.rules.oracle import refusal

HEADER = "purtree 1\ntarget y in {a, b}\ninput x number\ninput d date\ninput k in {p, q, r}\n"


@pytest.mark.parametrize(
    ("rule", "cure"),
    [
        ("if d <= 12/01/2013 then a", "2024-03-01"),
        ("if d <= 01.12.2013 then a", "2024-03-01"),
        ("if d <= 2013-12-1 then a", "2024-03-01"),
        ("if x < 1 then a // note", "starts with `#`"),
        ("if k is p or q then a", "`x in {a, b}`"),
        ("short loan: if x < 1 then a", "double quotes"),
        ("if x < 1 then refer", "add it in the header"),
        ("elif x < 1 then a", "no `else if`"),
        ("if x < 1 then a\nif x < 2 then b", "between `first` and `end`"),
    ],
)
def test_a_common_slip_names_its_cure(rule, cure):
    assert cure in str(refusal(f"{HEADER}{rule}\nelse b\n"))


def test_the_indentation_shows_which_block_lacks_its_end():
    rules = "if x < 1 then\n  if k is p then\n    always a\n  else b\nend\nelse b\n"
    assert refusal(HEADER + rules).lines == (7,)
