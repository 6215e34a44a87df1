"""Runs steps under budgets, rechecks counterexamples, and relates steps to theorems."""
