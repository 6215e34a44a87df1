"""Evaluates a step as written at one point, exactly or with rigorous balls.

This is the last guard against a wrong `refuted`, so it shares no code with the lowering of steps into obligations.
"""

from symvet.evaluate.evaluation import Evaluation, Truth
from symvet.evaluate.inventory import images, size_variables, unknowns

__all__ = ["Evaluation", "Truth", "images", "size_variables", "unknowns"]
