"""Causal graphs and models for checkers: drawn by Hypothesis, or listed by size."""
