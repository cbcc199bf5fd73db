"""A model as text, as a table, and as a file."""
