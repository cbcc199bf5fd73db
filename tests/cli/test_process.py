"""What shows only in a process of its own."""

import os
import signal
import subprocess
import sys

import numpy as np
import pytest

from secateur import CARTRegressor

FIT = ["fit", "example:penguins", "--target", "species"]


def python(*arguments, **environment):
    return subprocess.run([sys.executable, *arguments], env=os.environ | environment, capture_output=True, check=True)


@pytest.mark.parametrize(("arguments", "unused"), [(["--help"], {"numba", "sklearn", "polars"}), (FIT, {"sklearn"})])
def test_slow_libraries_are_not_imported(arguments, unused):
    log = python("-X", "importtime", "-m", "secateur", *arguments).stderr.decode()
    imported = {line.rpartition("|")[2].strip() for line in log.splitlines()}
    assert "cyclopts" in imported
    assert not unused & imported


def test_a_second_run_compiles_nothing_and_an_ascii_terminal_gets_ascii():
    python("-m", "secateur", *FIT)
    second = python("-m", "secateur", *FIT, PYTHONIOENCODING="ascii")
    assert second.stderr == b""
    assert b"|- flipper_length_mm < 206.5" in second.stdout
    assert b"\\u" not in second.stdout


def test_a_closed_pipe_is_no_error():
    command = [sys.executable, "-m", "secateur", *FIT]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE) as process:
        process.stdout.close()
        assert b"Error" not in process.stderr.read()


@pytest.mark.skipif(sys.platform == "win32", reason="Windows has no SIGALRM")
@pytest.mark.parametrize("n_jobs", [1, 2])
def test_ctrl_c_stops_a_fit(n_jobs):
    """The fit is a thousand folds, so it cannot end before the signal does."""
    X = np.random.default_rng(0).random((100_000, 10))
    CARTRegressor().fit(X[:50], X[:50, 0])
    previous = signal.signal(signal.SIGALRM, signal.default_int_handler)
    signal.setitimer(signal.ITIMER_REAL, 0.3)
    try:
        with pytest.raises(KeyboardInterrupt):
            CARTRegressor(cv=1000, n_jobs=n_jobs).fit(X, X[:, 0])
    finally:
        signal.signal(signal.SIGALRM, previous)
