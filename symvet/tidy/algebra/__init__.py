"""Factors, and writes each factor briefly. It runs in workers, never loads SymPy, and only proposes."""
