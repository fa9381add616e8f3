"""What should be true of every causal model."""
