"""Steps as Lean 4 theorems over every ordered field, with their certificates replayed as proofs.

`prelude/` proves the kernel's rules once. `signs` and `identities` follow the kernel through a certificate, and
cite a rule for each move, so Lean searches for nothing. A mistake in them can only make Lean refuse the file.

Lean takes x / 0 to be 0, so each theorem also concludes that no denominator is zero. Statements use only
`OrderedField`, `sign`, `abs`, `min` and `max`, which the file defines first. Nothing uses `native_decide`. The author's
names and titles appear only as identifiers and comments.
"""
