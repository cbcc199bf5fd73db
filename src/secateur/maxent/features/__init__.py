"""The ways in which rows become features. Each has `terms`, `centres`, and a `design` for any rows."""
