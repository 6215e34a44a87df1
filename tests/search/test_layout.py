import grimp


def test_not_even_the_annotations_of_the_search_go_round_in_a_circle():
    """The contracts in pyproject.toml pass over what is imported only for type checking."""
    assert grimp.build_graph("symvet", cache_dir=None).nominate_cycle_breakers("symvet.search") == set()
