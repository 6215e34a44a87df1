"""Z3, the last resort."""
