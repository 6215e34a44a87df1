"""Unknown functions, and what follows from their stated signs, monotonicity and concavity."""
