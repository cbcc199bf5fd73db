"""A module for each command, holding a function of the same name whose docstring is its help.

Each imports what it needs when it runs, so that `--help` is quick.
"""

from importlib import import_module
from pkgutil import iter_modules

from cyclopts import App, Group, Parameter

from ...version import __version__

app = App(
    suppress_keyboard_interrupt=False,
    name="secateur",
    help="Decision trees that people can read and trust.\n\nTry: `secateur fit example:penguins --target species`",
    version=__version__,
    default_parameter=Parameter(negative=(), show_default=False),
    group_parameters=Group("Output", sort_key=9),
    group_arguments=Group("Arguments", sort_key=0),
)

for module in iter_modules(__path__):
    app.command(getattr(import_module(f"{__name__}.{module.name}"), module.name))
