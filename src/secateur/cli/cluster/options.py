"""The options that choose a cluster."""

from dataclasses import dataclass
from typing import Annotated

from cyclopts import Group, Parameter

from ..options import WHOLE

_GROUP = Group("Dask cluster, for Parquet that outgrows memory", sort_key=7)
MaxBins = Annotated[int | None, WHOLE, Parameter(group=_GROUP)]


@Parameter(name="*", group=_GROUP)
@dataclass(kw_only=True)
class Cluster:
    workers: Annotated[int | None, WHOLE] = None
    """Start this many worker processes on this computer."""
    scheduler: str | None = None
    """Join the cluster at this address, such as tcp://10.0.0.5:8786."""

    @property
    def option(self) -> str | None:
        """The one that was given."""
        return "--workers" if self.workers is not None else None if self.scheduler is None else "--scheduler"
