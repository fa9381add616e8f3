"""One module for each family of cases, named after it, that defines ``SPACE``."""
