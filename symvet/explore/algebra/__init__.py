"""The algebra behind conditions and maps. It runs in workers, never loads SymPy, and only proposes."""
