"""The gamma function and what is made of it: the beta and digamma functions, factorials and binomial coefficients."""
