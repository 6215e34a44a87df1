"""Integrals over an interval, proper and improper, and the bracket of an antiderivative."""
