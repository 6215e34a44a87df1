"""Certificates away from the search that found them: stored, read as statements, and rechecked by the kernel alone."""
