"""ID3's and C4.5's splits: a branch for each level, and a share of every branch for the rows that lack the column."""
