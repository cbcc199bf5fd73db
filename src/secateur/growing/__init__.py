"""The one grower behind every tree.

The words used here:

- A node's rows are numbered from 0 within the node, so that what is known about them sits close together in memory.
- Each column has a *list* of *entries*, one for each of the node's rows, in order of value (`lists`).
- A *run* is a stretch of entries with the same value. A *cut* lies between two runs.
- *Statistics* are sums over rows. Scoring sees only these (`criteria`).
- A *bucket* holds the statistics of one run of a category.
- An *offer* is the best split that one column has for a node.
"""
