"""Typed definitions for informal AI-alignment arguments, and exact checks of them.

The public names are listed in ``__init__.pyi`` and imported on first use.
"""

import os

import lazy_loader

_here = os.path.dirname(__file__)
if os.path.isfile(os.path.join(_here, "spec")):  # a clone whose symlinks became plain files
    __path__.append(os.path.dirname(os.path.dirname(_here)))

__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
