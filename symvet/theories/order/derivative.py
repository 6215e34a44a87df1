"""Each is undefined where its function has a kink or a jump: at 0, or where two arguments tie for the extreme."""

from __future__ import annotations

from functools import partial

from symvet.document.terms import Apply, Term, term


def _extreme(function: str, *arguments: Term) -> tuple[Term, ...]:
    def share(at: int) -> Term:
        others = arguments[:at] + arguments[at + 1 :]
        rival = Apply(function, others) if others[1:] else others[0]
        lead = arguments[at] - rival if function == "max" else rival - arguments[at]
        return (term(1) + lead / Apply("abs", (lead,))) / 2

    return tuple(map(share, range(len(arguments))))


DERIVATIVES = {
    "abs": lambda u: (u / abs(u),),
    "sign": lambda u: (0 / u,),
    "min": partial(_extreme, "min"),
    "max": partial(_extreme, "max"),
}
