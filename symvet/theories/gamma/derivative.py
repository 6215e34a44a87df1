"""The digamma function is the derivative of log Gamma. It has no rule of its own."""

from symvet.document.terms import Apply, Term


def _psi(u: Term) -> Term:
    return Apply("digamma", (u,))


DERIVATIVES = {
    "Gamma": lambda u: (Apply("Gamma", (u,)) * _psi(u),),
    "factorial": lambda u: (Apply("factorial", (u,)) * _psi(u + 1),),
    "Beta": lambda u, v: tuple(Apply("Beta", (u, v)) * (_psi(own) - _psi(u + v)) for own in (u, v)),
}
