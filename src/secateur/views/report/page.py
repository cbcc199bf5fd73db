"""Filling a template, with its style and script inside it, and with everything else escaped."""

from functools import cache
from typing import Any

from jinja2 import Environment, PackageLoader, StrictUndefined

from ...export import wording
from ...version import __version__


@cache
def _environment() -> Environment:
    environment = Environment(
        loader=PackageLoader(__package__, "assets"),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.policies["json.dumps_kwargs"] = {"ensure_ascii": False, "separators": (",", ":"), "allow_nan": False}
    environment.filters |= {
        name: getattr(wording, name) for name in ("amount", "counted", "label", "number", "percent")
    }
    environment.globals["version"] = __version__
    return environment


def filled(template: str, **context: Any) -> bytes:
    return _environment().get_template(template).render(context).encode(errors="replace")
