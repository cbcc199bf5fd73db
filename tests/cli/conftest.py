from typing import NamedTuple

import pytest

from secateur import load_example
from secateur.cli import run


class Run(NamedTuple):
    status: int
    out: str
    err: str


@pytest.fixture
def cli(capsys, tmp_path, monkeypatch):
    """Runs a command in a folder that holds penguins.csv."""
    monkeypatch.chdir(tmp_path)
    load_example("penguins").write_csv("penguins.csv")

    def run_command(command, *more):
        status = run([*command.split(), *more])
        out, err = capsys.readouterr()
        return Run(status, out, "".join(line for line in err.splitlines(True) if not line.startswith("Compiling")))

    return run_command
