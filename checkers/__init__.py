"""Checkers look for the smallest case on which a property fails."""
