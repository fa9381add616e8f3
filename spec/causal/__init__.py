"""Causal graphs and models: the one causal engine, on which the other definitions build.

``graph`` and ``model`` hold the types, ``building`` makes models from tables and Python functions,
``inference`` answers queries, and ``noise`` and ``counterfactuals`` compare worlds with one noise.
"""
