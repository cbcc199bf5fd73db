"""The course of a maximum-entropy solver, as a picture."""

from matplotlib.axes import Axes
from matplotlib.ticker import MaxNLocator

from ...maxent.model import MaxEntModel
from ...maxent.settings import SOLVERS
from .axes import axes_or_new


def plot_likelihood(model: MaxEntModel, ax: Axes | None = None) -> Axes:
    """The lines are named for the solver, so that several can share the axes."""
    ax = axes_or_new(ax)
    (line,) = ax.plot(model.history[:, 0], label=SOLVERS[model.settings.solver], marker="o", markevery=[-1])
    if model.settings.l2:
        ax.plot(model.history[:, 1], "--", color=line.get_color(), label="the same, less the penalty")
    ax.set(xlabel="iteration", ylabel="log-likelihood")
    ax.xaxis.set_major_locator(MaxNLocator(integer=True))
    ax.legend(frameon=False)
    return ax
