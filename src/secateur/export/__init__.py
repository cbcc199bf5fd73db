"""A model as text, tables, rules, SQL, Python and a file."""
