"""World files: hypotheses, agents, a belief and the settings of PreDCA."""
