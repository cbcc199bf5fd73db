"""From a user's Dask table to encoded partitions that stay on the workers."""
