"""Steps as Lean 4 theorems over every ordered field, with their certificates replayed as proofs.

`prelude/` proves the kernel's rules once. `signs` and `identities` follow the kernel through a certificate, and
cite a rule for each move, so Lean searches for nothing. A mistake in them can only make Lean refuse the file.
"""
