"""The course of a maximum-entropy solver, as a picture."""

from typing import Any

from matplotlib import pyplot
from matplotlib.ticker import MaxNLocator

from ..maxent.model import MaxEntModel
from ..maxent.settings import SOLVERS


def plot_likelihood(model: MaxEntModel, ax: Any = None) -> Any:
    """The lines are named for the solver, so that several can share the axes."""
    ax = pyplot.subplots(layout="constrained")[1] if ax is None else ax
    (line,) = ax.plot(model.history[:, 0], label=SOLVERS[model.settings.solver], marker="o", markevery=[-1])
    if model.settings.l2:
        ax.plot(model.history[:, 1], "--", color=line.get_color(), label="the same, less the penalty")
    ax.set(xlabel="iteration", ylabel="log-likelihood")
    ax.xaxis.set_major_locator(MaxNLocator(integer=True))
    ax.legend(frameon=False)
    return ax
