"""Statements about the definitions, and the claims of each post."""
