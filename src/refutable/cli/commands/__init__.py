"""One module for each command, named after it, that defines ``command``.

``--help`` imports them all, so each imports the rest of the package inside its function.
"""
