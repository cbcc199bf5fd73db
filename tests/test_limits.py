"""Input past a stated limit is refused before any memory or time is spent on it."""

import os
import subprocess
import sys

import pytest

CAPPED = """
import resource, signal, numpy as np, secateur
tree = secateur.CARTClassifier()
in_use = int(open("/proc/self/statm").read().split()[0]) * resource.getpagesize()
resource.setrlimit(resource.RLIMIT_AS, (in_use + (1 << 30),) * 2)
signal.alarm(60)
try:
    {}
except ValueError as error:
    print(error)
"""


@pytest.mark.skipif(sys.platform != "linux", reason="reads /proc")
@pytest.mark.parametrize(
    ("attempt", "message"),
    [
        ("tree.fit(np.broadcast_to(0.0, (1 << 29, 2)), np.broadcast_to(0, 1 << 29))", "536,870,912 rows"),
        ("tree.fit(np.broadcast_to(0.0, (10_000, 100_001)), np.zeros(10_000))", "100,001 columns"),
        ("tree.fit(np.zeros((10**6, 1)), np.arange(10**6))", "1,000 classes"),
        ("tree.fit(np.zeros((10**6, 1)), np.arange(10**6) / 7)", "continuous"),
        ("tree.set_params(categorical_features=[0]).fit(np.arange(1_000_001)[:, None], [0] * 1_000_001)", "categories"),
        ("secateur.load('huge')", "larger than a model file"),
        ("secateur.read_table('huge')", "4,000,000,000 bytes"),
    ],
)
def test_past_a_limit(attempt, message, tmp_path):
    (tmp_path / "huge").touch()
    os.truncate(tmp_path / "huge", 5 << 30)  # a sparse file, which takes no room
    command = [sys.executable, "-c", CAPPED.format(attempt)]
    assert message in subprocess.run(command, cwd=tmp_path, check=True, capture_output=True, text=True).stdout
