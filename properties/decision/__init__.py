"""Statements about decision theories and learning rules."""
