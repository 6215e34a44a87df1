"""Runs searches under a deadline, in worker processes or in this one, and checks what they bring back."""
