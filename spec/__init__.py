"""Definitions: frozen classes and plain functions, with no generators and no I/O."""
