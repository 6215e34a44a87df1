from itertools import combinations

import pytest

from symvet import Network
from symvet.document.drawing import HEIGHT, drawing

NETWORKS = {
    "h, r -> e[i] for i = 1..n; h, s[i] -> f[i] for i = 1..n": [{"e_{i}"}, {"s_{i}", "f_{i}"}],
    "h -> c[i] -> e[i] for i = 1..n; h -> g -> d; r -> e[i] for i = 1..n": [{"c_{i}", "e_{i}"}],
    "x[i] -> x[i+1] for i = 1..n; h -> y": [{"x_{i - 1}", "x_{i}"}],
    "a -> b -> c; a -> c": [],
}


@pytest.mark.parametrize(("text", "plates"), NETWORKS.items())
def test_a_plate_holds_its_families_and_touches_no_other_node(text, plates):
    drawn = drawing(Network(text))
    assert [{vertex.label for vertex in plate.members} for plate in drawn.plates] == plates
    for plate in drawn.plates:
        for node in drawn.nodes:
            across = plate.left - node.breadth / 2 < node.x < plate.left + plate.breadth + node.breadth / 2
            assert (across and plate.top - HEIGHT / 2 < node.y < plate.bottom + HEIGHT / 2) == (node in plate.members)
    for one, other in combinations(drawn.nodes, 2):
        assert one.y != other.y or abs(one.x - other.x) > (one.breadth + other.breadth) / 2
    assert all(arrow.points[0].imag < arrow.points[-1].imag for arrow in drawn.arrows)
