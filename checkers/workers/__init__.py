"""Running the shards of searches on many cores, or many machines, with the result of one."""
