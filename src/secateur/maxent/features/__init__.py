"""The ways in which rows become features. Each has `names`, `centres`, and a `design` for any rows."""
