"""Environments, impact baselines, deviation measures and exact planning."""
