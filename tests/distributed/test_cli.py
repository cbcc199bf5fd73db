"""The command line on a cluster does what it does in memory, and leaves nothing behind."""

import json
import os
import signal
import socket
import sys
import sysconfig
import time
from contextlib import suppress
from pathlib import Path

import numpy as np
import polars as pl
import psutil
import pytest

from secateur.cli import run
from secateur.cli.cluster import pieces, refusals, session
from secateur.distributed.growing import sizes

N = 600
MODULE = [sys.executable, "-m", "secateur"]
SCRIPT = [str(Path(sysconfig.get_path("scripts"), "secateur"))]


def untidy(seed=0):
    random = np.random.default_rng(seed)
    size, colour = random.integers(0, 40, N), random.choice(["red", "green", "blue"], N)
    price = size + 15 * (colour == "red") + random.normal(0, 6, N)
    table = pl.DataFrame(
        {
            "row_id": random.permutation(N),
            "shop_id": np.arange(N) % (N // 2),  # distinct within a piece, but not in the whole
            "name": [f"n{i}" for i in range(N)],
            " Size": np.where(random.random(N) < 0.1, -99, size),
            "colour": pl.Series(colour, dtype=pl.Categorical),
            "code": random.integers(1, 4, N).astype(float),
            "grade": pl.Series(random.choice(["low", "high"], N), dtype=pl.Enum(["low", "high"])),
            "day": np.datetime64("2020-01-01") + random.integers(0, 9, N),
            "is_new": pl.Series(random.random(N) < 0.5).scatter(range(200), None),
            "w": random.integers(0, 3, N),
            "price": pl.Series(price).scatter([3, 400], float("nan")),
            "band": pl.Series(np.digitize(price, [15, 30]).astype(float)).scatter([5, 6, 599], None),
            "sold": pl.Series(np.where(price > 25, "yes", "no")).scatter(range(150), None),
        }
    )
    return table.with_columns(year=2019 + pl.int_range(N) // 300)


def save(table, folder):
    for number, start in enumerate(range(0, N, 50)):
        rows = table[start : start + 50]
        path = Path(folder, f"year={rows['year'][0]}", f"part-{number}.parquet")
        rows.drop("year").write_parquet(path, mkdir=True)
    Path(folder, "_SUCCESS").touch()


@pytest.fixture
def cli(tmp_path, monkeypatch, capsys):
    """Runs a command beside one table, saved both as the folder `sales` and as the file `sales.parquet`."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(pieces, "_CELLS_IN_A_PIECE", 1500)
    save(untidy(), "sales")
    untidy().write_parquet("sales.parquet")
    later = untidy(1).with_columns(colour=pl.col("colour").cast(str).replace({"blue": "pink", "red": "RED"}))
    save(later, "later")
    later.write_csv("later.csv")

    def run_command(command, status=0):
        found = run(command.split())
        out, err = capsys.readouterr()
        assert found == status, err
        return out, "".join(line for line in err.splitlines(True) if not line.startswith("Compiling"))

    return run_command


@pytest.fixture
def joined(client):
    return f"--scheduler {client.scheduler.address}"


@pytest.mark.parametrize(
    "options",
    [
        "--target sold --ignore price,band --na -99 --categorical code --cv 3 --class-weight yes=2,no=1",
        "--target price --features size,colour,year --weights w --cv 3 --max-depth 3",
        "--target band --ignore price,row_id --validation later --max-depth 3",
        "--target price --features size,colour --validation later --pruning reduced-error --max-depth 5",
        "--target sold --features size,colour --validation later.csv --pruning entropy-penalty --weights w",
    ],
)
def test_the_summary_is_the_one_from_memory(cli, joined, small_nodes, options):
    small_nodes(150)
    assert cli(f"fit sales {options} {joined}") == cli(f"fit sales {options}")


def test_so_is_that_of_maximum_entropy(cli, joined):
    options = "--target band --features size,colour --algorithm maxent --validation later --class-weight 1=0 --tol 1e-3"
    assert cli(f"fit sales {options} {joined}") == cli(f"fit sales {options}")


def test_a_file_a_folder_and_a_glob_give_one_model(cli, joined):
    options = "--target band --ignore price,sold --max-depth 3 --cv 0 --json -o"
    expected = json.loads(cli(f"fit sales.parquet {options} memory.json")[0])
    assert expected["classes"] == [0, 1, 2]
    assert list(expected["left_out"]) == ["row_id", "price", "sold", "name"]
    for data in "sales.parquet", "sales/*/part-*.parquet":
        found = json.loads(cli(f"fit {data} {options} cluster.json {joined}")[0])
        assert [found[key] for key in ("tree", "columns", "left_out")] == [
            expected[key] for key in ("tree", "columns", "left_out")
        ]
        assert cli("predict cluster.json later.csv --proba") == cli("predict memory.json later.csv --proba")


def test_it_says_what_differs_from_memory(cli, joined, small_nodes, monkeypatch):
    small_nodes(50)
    monkeypatch.setattr(sizes, "_MAX_LEAVES", 20)
    out, err = cli(f"fit sales --target price --features size --pruning none --max-bins 4 -o m.json {joined}")
    assert "This tree was not validated" in out
    assert "add --validation" in err
    assert "within 20 leaves" in err
    assert '"max_bins":4' in Path("m.json").read_text().replace(" ", "")


def test_predict_writes_a_folder_in_the_order_of_the_input(cli, joined):
    cli("fit sales --target sold --features size,colour -o model.json")
    command = "predict model.json later --proba --explain --keep row_id -o"
    unseen = cli(f"{command} expected.parquet")[1].splitlines()[0]
    assert "never saw" in unseen
    assert cli(f"{command} out {joined}")[1].splitlines() == [unseen, "Wrote 600 predictions to 6 files in out."]
    assert pl.read_parquet("out").equals(pl.read_parquet("expected.parquet"))
    assert "exists already" in cli(f"{command} out {joined}", 2)[1]


def test_a_failed_predict_leaves_no_output(cli, joined):
    cli("fit sales --target sold --features size -o model.json")
    pl.DataFrame({"size": ["1"] * 99 + ["large"]}).write_parquet("bad.parquet")
    before = set(Path().iterdir())
    error = cli(f"predict model.json bad.parquet -o out {joined}", 2)[1]
    assert "'large'" in error
    assert "row 100" in error
    assert set(Path().iterdir()) == before


@pytest.mark.parametrize(
    ("command", "words"),
    [
        ("fit sales --scheduler 127.0.0.1:1", "--workers starts a cluster, and --scheduler joins one"),
        ("fit later.csv", "--workers reads only Parquet"),
        ("fit example:penguins", "--workers reads only Parquet"),
        ("fit nowhere", "nowhere: No such file"),
        ("fit sales/*.pq", "matches no Parquet files"),
        ("fit sales --target sould", "Did you mean 'sold'?"),
        ("fit sales --algorithm c45", "Use CART"),
        ("fit sales --pruning error-based", "Use cost-complexity"),
        ("fit sales --report r.html", "--report needs the rows in memory"),
        ("fit sales --n-jobs 2", "--n-jobs has no effect"),
        ("fit sales --sep ;", "--sep has no effect"),
        ("fit sales --max-bins 1", "--max-bins must"),
        ("fit sales --algorithm maxent --max-bins 9", "--max-bins has a meaning only for a tree"),
        ("fit sales --algorithm maxent --solver iis", "--solver iis needs the rows in memory"),
        ("fit sales --pruning none --cv 5", "--cv has no effect"),
        ("fit sales --pruning none --seed 5", "--random-state has no effect"),
        ("fit sales -o sales/year=2019/part-0.parquet", "would change the input"),
        ("predict m.json sales", "Name it with --output"),
        ("predict m.json sales -o sales", "exists already"),
        ("predict m.json sales -o sales/out", "would become part of the input"),
        ("predict m.json sales/* -o sales/out", "would become part of the input"),
        ("predict m.json sales -o out.csv", "a folder of Parquet files"),
    ],
)
def test_mistakes_are_refused_before_a_cluster_starts(cli, monkeypatch, command, words):
    monkeypatch.delattr(session, "LocalCluster")
    monkeypatch.delattr(session, "Client")
    assert words in cli(f"{command} --workers 2", 2)[1]


def test_a_target_of_lists(cli, joined):
    pl.DataFrame({"x": [1, 2], "y": [[1], [2]]}).write_parquet("lists.parquet")
    assert "'y' holds lists" in cli(f"fit lists.parquet --target y {joined}", 2)[1]


def test_other_refusals(cli, monkeypatch):
    assert "--workers must" in cli("fit sales --workers 0", 2)[1]
    assert "only with --workers" in cli("fit sales --max-bins 9", 2)[1]
    monkeypatch.setattr(refusals, "find_spec", lambda name: None)
    assert 'pip install "secateur[dask]"' in cli("fit sales --workers 2", 2)[1]


def test_a_scheduler_that_does_not_answer(cli, monkeypatch):
    monkeypatch.setattr(session, "_SECONDS_TO_CONNECT", 0.3)
    with socket.socket() as reserved:
        reserved.bind(("127.0.0.1", 0))
        error = cli(f"fit sales --target sold --scheduler 127.0.0.1:{reserved.getsockname()[1]}", 2)[1]
    assert error.startswith("Error: No Dask scheduler answers")
    assert error.count("\n") == 1


def watched(command, n_workers, interrupt=False):
    """Run a command that starts workers. Check where its processes listen, and that they leave no trace."""
    command = [*command, "--workers", str(n_workers)]
    n_ports = 2 + 3 * n_workers  # the scheduler and its dashboard; each worker, its nanny and its HTTP server
    Path("temporary").mkdir()
    options = {"env": os.environ | {"TMPDIR": str(Path("temporary").resolve())}, "start_new_session": True}
    with open("out", "w+") as out, open("err", "w+") as err:  # noqa: PTH123
        # A background job ignores Ctrl-C, and the command would inherit that.
        handler = signal.signal(signal.SIGINT, signal.default_int_handler)
        process, children, listening = psutil.Popen(command, stdout=out, stderr=err, **options), set(), set()
        signal.signal(signal.SIGINT, handler)
        try:
            while process.poll() is None:
                with suppress(psutil.Error):
                    children.update(process.children(recursive=True))
                    for each in process, *children:
                        listening.update(c.laddr for c in each.net_connections() if c.status == psutil.CONN_LISTEN)
                if interrupt and len(listening) >= n_ports:
                    time.sleep(1)
                    os.killpg(process.pid, signal.SIGINT)  # as a terminal does
                    interrupt = False
                time.sleep(0.15)
        finally:
            if process.poll() is None:
                process.kill()
    assert len(listening) >= n_ports
    assert {address.ip for address in listening} == {"127.0.0.1"}
    psutil.wait_procs(children, timeout=1)
    assert not [child for child in children if child.is_running() and child.status() != psutil.STATUS_ZOMBIE]
    assert not list(Path("temporary").iterdir())
    errors = [line for line in Path("err").read_text().splitlines() if not line.startswith(("Compil", "The dashb"))]
    return process.returncode, Path("out").read_text(), errors


FIT = "fit sales --target price --features size,colour --weights w --max-depth 2"
posix = pytest.mark.skipif(os.name != "posix", reason="needs process groups")


@posix
def test_local_workers_fit(cli):
    expected = cli(f"{FIT} --cv 2")[0]
    assert watched([*SCRIPT, *FIT.split(), "--cv", "2"], 2) == (0, expected, [])


@posix
def test_bad_data_on_a_local_worker_is_one_line(cli):
    save(untidy().with_columns(w=pl.col("w").shift(1, fill_value=-1)), "sales")
    status, out, errors = watched([*MODULE, *FIT.split()], 1)
    assert (status, out, len(errors)) == (2, "", 1)
    assert errors[0].startswith("Error: The weight is missing, negative or infinite")


@posix
def test_ctrl_c_stops_local_workers(cli):
    status, out, errors = watched([*MODULE, *FIT.split(), "--cv", "300"], 1, interrupt=True)
    assert (status, out) == (130, "")
    assert set(errors) <= {"Stopped."}
