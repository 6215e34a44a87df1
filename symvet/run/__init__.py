"""Runs searches under a deadline."""
