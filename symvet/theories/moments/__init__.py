"""Moments of random variables. docs/subjects.md is the manual."""
