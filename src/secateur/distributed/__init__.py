"""Rows that live on a Dask cluster. It is imported only once a user has passed a Dask table.

Every task is a pure function of partitions and of what the client has sent. So Dask can move it, repeat it, or make
its result again after a worker dies.
"""
