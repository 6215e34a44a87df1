"""Expressions as their author wrote them, and the networks, chains and theorems that hold them."""
