"""Each module has ``measure(setting)``, which gives comparisons, and the sides that it runs.

Its docstring is printed above its table. A side imports what it needs inside its function.
"""
