"""The atom for a root is that of the absolute value."""

BALLS = {"root": lambda t, degree: abs(t).root(int(degree.unique_fmpz()))}
