"""A paper's sections, theorems and proofs, with the lines of its model file in place."""
