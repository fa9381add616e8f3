"""Typed definitions for informal AI-alignment arguments, and exact checks of them.

The public names are listed in ``__init__.pyi`` and imported on first use.
"""

import os
import sys

import lazy_loader

_here = os.path.dirname(__file__)
if os.path.isfile(os.path.join(_here, "spec")):  # a clone whose symlinks became plain files
    __path__.append(os.path.dirname(os.path.dirname(_here)))

__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)

if "IPython" in sys.modules and (_shell := sys.modules["IPython"].get_ipython()) is not None:
    from refutable.notebook import load_ipython_extension

    load_ipython_extension(_shell)
