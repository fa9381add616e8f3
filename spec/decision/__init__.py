"""Decision problems, decision theories and the law of effect, on the causal engine."""
