from symvet import Items, Network, P, Paper, explore, size
from symvet.document.terms import Definition
from symvet.document.tree import walk


def coined(node):
    return sorted(part.name for part in walk(node) if isinstance(part, Definition))


def test_two_quantities_never_share_a_name():
    n, m = size("n", least=1), size("m", least=1)
    network = Network("h", items=[Items("e", "h", 1, n), Items("g", "h", 1, m)], regular=True)
    h, e, g = network.event("h"), network.family("e"), network.family("g")
    theorem = Paper("Title").theorem("Theorem", network)
    theorem.states((P(h | e.run(1, n)) > P(h)) & (P(h | g.run(1, m)) < P(h)))
    exact = explore.relax(theorem).exact
    assert (exact.result.verdict, coined(exact.condition)) == ("proved", ["Bf_on_h", "Bf_on_h'"])


def test_nor_is_a_name_of_the_author_used_again():
    found = explore.relax("P(h|e) > P(h) and Bf_e < 1", network="h -> e", regular=True)
    assert coined(found.exact.condition) == ["Bf_e'"]


def test_dropping_a_setting_to_1_says_that_regularity_takes_over():
    found = explore.relax("P(h|~e) = 0", "P(e|h) = 1", "h -> e", True, drop="P(e|h) = 1")
    assert "now lies strictly between" in explore.as_text(found)
