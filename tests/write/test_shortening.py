import pytest

from symvet import prove
from symvet.read.plain import read_term
from symvet.write.shortening import shortened


@pytest.mark.parametrize(
    ("long", "short"),
    [
        ("P(a,b) + P(~a,~b) + P(a,~b)", "P(a) + P(~a,~b)"),
        ("x*(P(a,b) + P(a,~b) + P(~a,b) + P(~a,~b))", "x"),
        ("P(a,b) + P(a,b) + P(a,~b)", "P(a) + P(a,b)"),
        ("P(a|b) + P(a|~b)", "P(a|b) + P(a|~b)"),
        ("P(a,b) - P(a,~b)", "P(a,b) - P(a,~b)"),
    ],
)
def test_shortening(long, short):
    assert str(shortened(read_term(long))) == short
    assert prove(f"{long} = {short}", regular=True).verdict == "proved"
