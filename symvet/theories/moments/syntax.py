"""A moment is a `Moment`, and so no symbol. These are the words for its kinds, and for distributions."""

SYMBOLS = ()

KINDS = {
    **dict.fromkeys(("E", r"\mathbb{E}", r"\mathbf{E}", r"\mathsf{E}"), "E"),
    **dict.fromkeys(("Var", "var", "VAR", r"\mathbb{V}"), "Var"),
    **dict.fromkeys(("Cov", "cov", "COV"), "Cov"),
    **dict.fromkeys(("Corr", "corr", "Cor", "cor"), "Corr"),
}
INDICATORS = ("1", "I", r"\mathbb{1}", r"\mathbf{1}", r"\mathbb{I}", r"\mathbf{I}", r"\mathds{1}", r"\mathbbm{1}")
OPERANDS = {"E": 1, "Var": 1, "Cov": 2, "Corr": 2}

LAWS = {
    "normal": ("mean", "variance"),
    "Bernoulli": ("p",),
    "binomial": ("n", "p"),
    "Poisson": ("mean",),
    "uniform": ("a", "b"),
    "beta": ("a", "b"),
    "chi2": ("degrees",),
    "exponential_rate": ("rate",),
    "exponential_scale": ("scale",),
    "gamma_rate": ("shape", "rate"),
    "gamma_scale": ("shape", "scale"),
    "binary": (),
    "bounded": (),
}
"""The parameters of each. Where authors disagree, the name says which is meant."""

HEAVY = {"without a mean": 1, "without a variance": 2}
"""Distributions of which a manuscript tells only the least power that has no mean."""

DATES = "what is dated t or earlier is known at t"
