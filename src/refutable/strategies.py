"""Hypothesis strategies for environments and histories, for use under a plain ``@given``."""

from refutable.checkers.impact.strategies import environments, histories

__all__ = ["environments", "histories"]
