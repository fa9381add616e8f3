"""Decision problems for the checkers: listed by size, or drawn by Hypothesis."""
