"""A fitted tree as flat arrays, and how a row finds its way down it."""
