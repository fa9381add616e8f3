"""The inputs of the suites, each in the language of every side."""
