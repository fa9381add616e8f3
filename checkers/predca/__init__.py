"""Listed and generated worlds, lineages and beliefs."""
