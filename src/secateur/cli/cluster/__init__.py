"""`fit` and `predict` on a Dask cluster. Only `options` and `refusals` can be imported without Dask."""
