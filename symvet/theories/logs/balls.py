"""The atom for a log is that of the absolute value."""

BALLS = {"log": lambda t: abs(t).log(), "exp": lambda t: t.exp()}
