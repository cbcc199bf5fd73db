"""Places to run an export: Python, and three real databases."""

import os
import shutil
import socket
import sqlite3
import subprocess
import tempfile
import time
from contextlib import closing
from pathlib import Path

import duckdb
import psycopg
import pytest

from tests.export.runners import Database, Interpreter

DIALECTS = ["sqlite", "duckdb", "postgres"]


def _postgres_programs():
    found = sorted(Path("/usr/lib/postgresql").glob("*/bin/initdb")) or [shutil.which("initdb")]
    if found[-1] is None:
        give_up = pytest.fail if os.environ.get("CI") == "true" else pytest.skip
        give_up("PostgreSQL is not installed. On Debian: apt-get install postgresql")
    return Path(found[-1]).resolve().parent


def _free_port():
    with socket.create_server(("127.0.0.1", 0)) as server:
        return server.getsockname()[1]


def _connected(server, port, password, log):
    for _ in range(600):
        try:
            return psycopg.connect(host="127.0.0.1", port=port, user="tester", password=password, dbname="postgres")
        except psycopg.OperationalError:
            if server.poll() is not None:
                break
            time.sleep(0.05)
    pytest.fail(f"PostgreSQL did not start: {log.read_text()}")


@pytest.fixture(scope="session")
def postgres():
    """A throwaway server on loopback. PostgreSQL will not run as root, and pytest's folders are closed to others."""
    programs, port, password = _postgres_programs(), _free_port(), os.urandom(16).hex()
    with tempfile.TemporaryDirectory() as folder:
        how, log = {"cwd": folder}, Path(folder, "log")
        Path(folder, "password").write_text(password)
        if os.name == "posix" and os.geteuid() == 0:
            how |= {"user": "nobody", "group": "nogroup", "extra_groups": []}
            for path in folder, Path(folder, "password"):
                shutil.chown(path, "nobody")
        setup = "-D data -U tester --pwfile password -A scram-sha-256 -E UTF8 --no-locale --no-sync"
        subprocess.run([programs / "initdb", *setup.split()], check=True, stdout=subprocess.DEVNULL, **how)
        serve = [programs / "postgres", "-D", "data", "-h", "127.0.0.1", "-p", str(port), "-k", "", "-F"]
        with log.open("w") as errors, subprocess.Popen(serve, stderr=errors, **how) as server:
            try:
                with closing(_connected(server, port, password, log)) as connection:
                    connection.autocommit = True
                    connection.execute("SET TimeZone = 'Asia/Shanghai'; SET jit = off")
                    yield connection
            finally:
                server.terminate()


@pytest.fixture(scope="session")
def sqlite():
    with closing(sqlite3.connect(":memory:")) as connection:
        yield connection


@pytest.fixture(scope="session", name="duckdb")
def duck():
    with duckdb.connect(config={"threads": 1}) as connection:
        connection.execute("SET TimeZone = 'Asia/Shanghai'")
        yield connection


@pytest.fixture(params=DIALECTS)
def database(request):
    return Database(request.param, request.getfixturevalue(request.param))


@pytest.fixture(params=["python", *DIALECTS])
def runner(request):
    name = request.param
    return Interpreter() if name == "python" else Database(name, request.getfixturevalue(name))
