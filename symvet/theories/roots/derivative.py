"""Each is undefined at 0."""

from symvet.document.terms import Apply, Number

DERIVATIVES = {
    "sqrt": lambda u: (1 / (2 * Apply("sqrt", (u,))),),
    "root": lambda u, degree: (Apply("root", (u, degree)) / (degree * u), Number("0")),
}
