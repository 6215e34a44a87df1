"""Note 12: two forms of one condition on a consequence."""

from symvet import Network, P

from .paper import paper

network = Network("h -> c", regular=True)
h, c = network.events("h c")

note = paper.theorem("Note 12", network)
note.statement.prose("For any consequence,")
note.states(P(~c | ~h) <= P(c | h), "iff", P(c | h) + P(c | ~h) >= 1)

note.prose(
    "This holds because ", (P(~c | ~h), "=", 1 - P(c | ~h)), ". Both forms say that the threshold in Theorem 2 is at "
    "most 1:",
)  # fmt: skip
note.claim((P(~c | h) @ P(~c | ~h)) / (P(c | h) @ P(c | ~h)) <= 1, "iff", P(c | h) + P(c | ~h) >= 1)
