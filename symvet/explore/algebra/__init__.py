"""The algebra behind `explore`. It runs in workers, never loads SymPy, and only proposes: the checker decides."""
