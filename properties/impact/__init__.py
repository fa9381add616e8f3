"""Properties of impact penalties."""
