"""Five families of claims at any size: in equivalent forms, which hold, and less a needed hypothesis, which do not."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace

from benchmarks.cases import Case

RELEVANCE: dict[str, str] = {
    "likelihoods": "P({e}|{h}) > P({e}|~{h})",
    "marginal": "P({e}|{h}) > P({e})",
    "converse": "P({h}|{e}) > P({h})",
    "converse-likelihoods": "P({h}|{e}) > P({h}|~{e})",
    "ratio": "P({e}|{h})/P({e}|~{h}) > 1",
    "complements": "P(~{e}|~{h}) - P(~{e}|{h}) > 0",
    "covariance": "P({e},{h}) > P({e})*P({h})",
    "negated": "not P({e}|{h}) <= P({e}|~{h})",
    "sign": "sign(P({e}|{h}) - P({e}|~{h})) = 1",
}
"""Ways to say that h makes e likelier."""


def _forms(
    base: Case, hypotheses: dict[str, Sequence[str]], claims: dict[str, str], needed: Sequence[int]
) -> Iterator[Case]:
    for name, assume in hypotheses.items():
        yield replace(base, id=f"{base.id} assuming {name}", assume=tuple(assume))
    for name, claim in claims.items():
        yield replace(base, id=f"{base.id} claiming {name}", claim=claim)
    for at in dict.fromkeys(needed):
        rest = base.assume[:at] + base.assume[at + 1 :]
        yield replace(base, id=f"{base.id} without hypothesis {at + 1}", assume=rest, expect="refuted")


def _relevant(pairs: Sequence[tuple[str, str]]) -> dict[str, Sequence[str]]:
    return {name: [form.format(h=h, e=e) for h, e in pairs] for name, form in RELEVANCE.items()}


def chain(n: int) -> Iterator[Case]:
    links = [(f"x{k}", f"x{k + 1}") for k in range(n)]
    assumed = _relevant(links)
    claims = {name: form.format(h="x0", e=f"x{n}") for name, form in RELEVANCE.items()}
    network = "; ".join(f"{a} -> {b}" for a, b in links)
    base = Case(f"chain-{n}", claims.pop("marginal"), tuple(assumed["likelihoods"]), network, True)
    return _forms(base, assumed, claims, (0, n // 2, n - 1))


def witnesses(n: int) -> Iterator[Case]:
    items = [f"e{k + 1}" for k in range(n)]
    assumed = _relevant([("h", item) for item in items])
    every, none = " & ".join(items), " & ".join(f"~{item}" for item in items)
    claims = {name: form.format(h="h", e=f"({every})") for name, form in RELEVANCE.items()}
    claims["odds"] = f"P(h|{every})/P(~h|{every}) > P(h)/P(~h)"
    claims["no witness"] = f"P(h|{none}) < P(h)"
    claims["some witness"] = f"P(h|{' or '.join(items)}) > P(h)"
    base = Case(
        f"witnesses-{n}", claims.pop("converse"), tuple(assumed["likelihoods"]), f"h -> {','.join(items)}", True
    )
    return _forms(base, assumed, claims, (0, n - 1))


def corollary_3(n: int) -> Iterator[Case]:
    items = ",".join(f"e{k + 1}" for k in range(n))
    assumed = _relevant([("h", "c")])
    claims = {
        "complements": f"P(~h|{items},f) > P(~h|c,f)",
        "ratio": f"P(h|c,f)/P(h|{items},f) > 1",
        "odds": f"P(h|{items},f)/P(~h|{items},f) < P(h|c,f)/P(~h|c,f)",
        "sign": f"sign(P(h|c,f) - P(h|{items},f)) = 1",
    }
    claim = f"P(h|{items},f) < P(h|c,f)"
    base = Case(f"corollary-3-{n}", claim, tuple(assumed["likelihoods"]), f"h -> c, f; c -> {items}", True)
    return _forms(base, assumed, claims, (0,))


def theorem_2(n: int) -> Iterator[Case]:
    xs, ys = [f"x{k + 1}" for k in range(n)], [f"y{k + 1}" for k in range(n)]
    x, y = ("*".join(f"P({e}|{c})/P({e}|~{c})" for e in items) for items, c in ((xs, "c1"), (ys, "c2")))
    rest, b = ",".join([*xs, *ys, "f"]), "P(e|c1)/P(e|~c1)"
    less, more = f"P(h|e,{rest})", f"P(h|g,{rest})"
    factors = (f"(1 - {b})", f"({x} - {y})", f"({b}*{x}*{y} - P(~c1|h)*P(~c1|~h)/(P(c1|h)*P(c1|~h)))")
    law = "*".join(factors)
    alike = ("P(c1|h) = P(c2|h)", "P(c1|~h) = P(c2|~h)", f"{b} = P(g|c2)/P(g|~c2)")
    assumed: dict[str, Sequence[str]] = {name: (*one, *alike) for name, one in _relevant([("h", "c1")]).items()}
    first = assumed["likelihoods"][0]
    assumed["relevance of c2"] = ("P(c2|h) > P(c2|~h)", *alike)
    assumed["cleared fractions"] = (first, *alike[:2], "P(e|c1)*P(g|~c2) = P(g|c2)*P(e|~c1)")
    assumed["equal marginals"] = (first, "P(c1) = P(c2)", "P(~c1|h) = P(~c2|h)", alike[2])
    assumed["two inequalities"] = (first, "P(c1|h) <= P(c2|h)", "P(c1|h) >= P(c2|h)", *alike[1:])
    claims = {
        "signs multiplied": f"sign({less} - {more}) = {'*'.join(f'sign{factor}' for factor in factors)}",
        "sides negated": f"sign({more} - {less}) = -sign({law})",
        "ratio": f"sign({less}/{more} - 1) = sign({law})",
        "cases": f"({less} > {more} iff {law} > 0) and ({less} = {more} iff {law} = 0)",
    }
    network = f"h -> c1, c2, f; c1 -> {','.join(xs)}, e; c2 -> {','.join(ys)}, g"
    base = Case(f"theorem-2-{n}", f"sign({less} - {more}) = sign({law})", (first, *alike), network, True)
    return _forms(base, assumed, claims, range(4))


def association(n: int) -> Iterator[Case]:
    ks = range(1, n + 1)
    w, wt, wf, wtf = (f"({' + '.join('*'.join(f'{v}{k}' for v in p) for k in ks)})" for p in ("w", "wt", "wf", "wtf"))
    weights = tuple(f"w{k} > 0" for k in ks)
    falling = tuple(" > ".join(f"{v}{k}" for k in ks) for v in "tf")
    assumed: dict[str, Sequence[str]] = {
        "rising": (*(" < ".join(f"{v}{k}" for k in reversed(ks)) for v in "tf"), *weights),
        "gaps": (*(f"{v}{k} - {v}{k + 1} > 0" for v in "tf" for k in ks[:-1]), *weights),
        "negations": (*falling, *(f"not w{k} <= 0" for k in ks)),
    }
    claims = {
        "means": f"{wtf}/{w} > ({wt}/{w})*({wf}/{w})",
        "difference": f"0 > {wt}*{wf} - {wtf}*{w}",
        "sign": f"sign({wtf} - {wt}*{wf}/{w}) = 1",
    }
    base = Case(f"association-{n}", f"{w}*{wtf} > {wt}*{wf}", (*falling, *weights))
    yield from _forms(base, assumed, claims, (0, 1, 2, n + 1))
    yield Case(f"{base.id} with weights that add up to 1", f"{wtf} > {wt}*{wf}", (*base.assume, f"{w} = 1"))


FAMILIES: tuple[Callable[[int], Iterator[Case]], ...] = (chain, witnesses, corollary_3, theorem_2, association)
