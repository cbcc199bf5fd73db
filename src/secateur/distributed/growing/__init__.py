"""Growing CART from rows on a cluster.

A tree's *crown* is its nodes that are too large for one worker. They are searched on the client, from *histograms*
that the workers sum. A *small* node's rows are brought to one worker, where the grower finishes it as in memory.
"""
