"""CART's splits: two branches, with surrogates for the rows that lack the column."""
