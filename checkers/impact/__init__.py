"""Listed and generated environments."""
