"""Causal models on disk: our own TOML and JSON, BIF, BIFXML and DOT."""
