"""Runs each side of a comparison in its own process, and prints what came of it.

Nothing here imports refutable. The peers' interpreters do not have it, and a process's peak memory
starts from that of its parent, which must therefore stay small.
"""
