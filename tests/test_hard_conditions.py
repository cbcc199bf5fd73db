"""Threads, processes, and places that cannot be written to."""

import multiprocessing
import os
import shutil
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import joblib
import pytest

import secateur
from secateur import CARTClassifier
from tests.tables import mixed_table

posix_only = pytest.mark.skipif(os.name != "posix", reason="needs fork and resource limits")
NO_ROOM = "import resource; resource.setrlimit(resource.RLIMIT_FSIZE, (64, 64))\n"


def text_of(model):
    return model.fit(*mixed_table(0, 2000, 3, missing=0.1)).to_text()


def test_fits_in_several_threads_at_once():
    with ThreadPoolExecutor(4) as pool:
        assert set(pool.map(text_of, [CARTClassifier(n_jobs=2) for _ in range(8)])) == {text_of(CARTClassifier())}


@posix_only
@pytest.mark.filterwarnings("ignore:.*fork")
def test_a_fit_in_a_process_forked_after_one_with_threads():
    expected = text_of(CARTClassifier(n_jobs=2))
    with multiprocessing.get_context("fork").Pool(1) as pool:
        assert pool.apply_async(text_of, [CARTClassifier(n_jobs=2)]).get(120) == expected


def test_fits_in_joblib_workers():
    X, y = mixed_table(0, 2000, 3, missing=0.1)
    models = joblib.Parallel(2)(joblib.delayed(CARTClassifier().fit)(X, y) for _ in range(2))
    assert {model.to_text() for model in models} == {text_of(CARTClassifier())}


@posix_only
def test_a_full_disk_leaves_the_old_model(tmp_path):
    path = tmp_path / "model.json"
    path.write_text("old")
    code = f"{NO_ROOM}from secateur.cli import main; main()"
    command = [sys.executable, "-c", code, "fit", "example:penguins", "--target", "sex", "--output", path]
    done = subprocess.run(command, capture_output=True, text=True, check=False)
    assert done.returncode == 2
    assert done.stderr.splitlines()[-1].startswith(f"Error: {path}: ")
    assert [each.read_text() for each in tmp_path.iterdir()] == ["old"]


class Toy:
    """A package with our decorators and one small kernel, whose callee is in another file."""

    def __init__(self, folder):
        self.root, self.package = folder, folder / "toy"
        self.package.mkdir()
        shutil.copy(Path(secateur.__file__).with_name("jit.py"), self.package)
        self.write("outer", "from .inner import added\n@kernel\ndef plus(x):\n    return x + added()\n")
        self.set_added(1)

    def write(self, module, code):
        (self.package / f"{module}.py").write_text(f"from .jit import kernel, step\n{code}")

    def set_added(self, value):
        self.write("inner", f"@step\ndef added():\n    return {value}\n")

    def plus(self, x, setup="", **environment):
        """The kernel's answer in a new process, and whether it came from the cache."""
        code = f"{setup}from toy.outer import plus; print(plus({x}), bool(plus.stats.cache_hits))"
        environment |= {name: value for name, value in os.environ.items() if name == "PATH"}
        command = [sys.executable, "-B", "-c", code]
        return subprocess.run(
            command, cwd=self.root, env=environment, check=True, capture_output=True, text=True
        ).stdout


@pytest.fixture
def toy(tmp_path):
    return Toy(tmp_path)


@posix_only
def test_an_upgrade_does_not_run_stale_code(toy):
    assert [toy.plus(1), toy.plus(1)] == ["2 False\n", "2 True\n"]
    toy.set_added(20)
    assert toy.plus(1) == "21 False\n"


@posix_only
def test_a_damaged_cache_heals(toy):
    toy.plus(1)
    for index in (toy.package / "__pycache__").glob("*.nbi"):
        index.write_bytes(b"")
    assert [toy.plus(1), toy.plus(1)] == ["2 False\n", "2 True\n"]


@posix_only
def test_with_nowhere_to_write_it_compiles_all_the_same(toy):
    assert toy.plus(1, NO_ROOM) == "2 False\n"
    shutil.rmtree(toy.package / "__pycache__")
    (toy.package / "__pycache__").touch()  # a file in the way stops even root
    assert toy.plus(1, HOME=str(toy.package / "__pycache__")) == "2 False\n"


@posix_only
def test_first_runs_at_once_cannot_swap_their_code(toy):
    with ThreadPoolExecutor(2) as pool:
        assert list(pool.map(toy.plus, [1, 1.5])) == ["2 False\n", "2.5 False\n"]
    toy.plus(1), toy.plus(1.5)
    one, other = (toy.package / "__pycache__").glob("*.nbc")
    first, second = one.read_bytes(), other.read_bytes()
    one.write_bytes(second), other.write_bytes(first)  # what the race between them can leave
    assert [toy.plus(1), toy.plus(1.5), toy.plus(1.5)] == ["2 False\n", "2.5 False\n", "2.5 True\n"]
