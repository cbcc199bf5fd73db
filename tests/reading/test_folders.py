"""A folder or a glob of Parquet files is one table."""

from pathlib import Path

import pandas as pd
import polars as pl
import pytest

from secateur import read_table
from secateur.reading import Folder, is_among, read


@pytest.fixture(autouse=True)
def _in_a_new_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def save(path, **columns):
    pl.DataFrame(columns).write_parquet(path, mkdir=True)


def test_files_come_in_natural_order_without_their_writers_own():
    for name in "part-10.parquet", "part-2.parquet", "part-30", "_metadata", "_temporary/0.parquet", ".a.parquet":
        save(f"t/{name}", name=[name])
    Path("t/_SUCCESS").touch()
    Path("t/README.md").touch()
    result = read("t")
    assert result.table["name"].to_list() == ["part-2.parquet", "part-10.parquet", "part-30"]
    assert result.notes == ["Passed over 1 file in other formats than Parquet: 'README.md'."]
    assert read_table("t/*0.parquet")["name"].to_list() == ["part-10.parquet"]


def test_folders_names_become_columns():
    save("t/year=9/zip=01/city=New%20York/a.parquet", x=[1])
    save("t/year=10/zip=20/city=__HIVE_DEFAULT_PARTITION__/a.parquet", x=[2])
    for path in "t", "t/year=*", "t/**/*.parquet":
        assert read_table(path).rows() == [(1, 9, "01", "New York"), (2, 10, "20", None)]
    assert read_table("t/year=9").columns == ["x", "year", "zip", "city"]


def test_a_name_that_only_looks_like_a_glob():
    save("t[1]/a[1].parquet", x=[1])
    for path in "t[1]", "t[1]/a[1].parquet", "t[1]/*.parquet":
        assert read_table(path).rows() == [(1,)]


def test_types_that_pandas_chose_file_by_file_are_reconciled():
    Path("t").mkdir()
    pd.DataFrame({"a": [1], "b": [None]}).to_parquet("t/0.parquet")
    pd.DataFrame({"b": ["x"], "a": [1.5]}, index=["label"]).to_parquet("t/1.parquet")
    pd.DataFrame().to_parquet("t/2.parquet")
    assert read_table("t").rows() == [(1.0, None), (1.5, "x")]


@pytest.mark.parametrize(
    ("columns", "words"),
    [({"x": [1], "z": [1]}, "1.parquet has 'z', and .*0.parquet does not"), ({"x": ["a"]}, "'x' is String in .*1.par")],
)
def test_files_whose_columns_differ(columns, words):
    save("t/0.parquet", x=[1])
    save("t/1.parquet", **columns)
    with pytest.raises(ValueError, match=words):
        read("t")


def test_what_is_no_table():
    Path("t").mkdir()
    with pytest.raises(ValueError, match="t holds no Parquet files"):
        read("t")
    with pytest.raises(ValueError, match="matches no Parquet files"):
        read("nowhere/*.parquet")
    Path("t/0.parquet").write_bytes(b"PAR1")
    with pytest.raises(ValueError, match=r"0\.parquet is damaged"):
        read("t")
    Path("t/_delta_log").mkdir()
    with pytest.raises(ValueError, match="Delta table"):
        read("t")


@pytest.mark.parametrize("n_pieces", [1, 2, 5, 30])
def test_pieces_hold_each_row_once_in_order(n_pieces):
    for start, stop in (0, 1), (1, 12), (12, 14):
        save(f"t/{start}.parquet", x=range(start, stop))
    pieces = Folder.open("t").split(n_pieces)
    assert len(pieces) == min(n_pieces, 14)
    assert pl.concat(piece.load() for piece in pieces)["x"].to_list() == list(range(14))
    assert all(piece.load()["x"][0] == piece.first_row for piece in pieces)


def test_which_outputs_would_change_a_table():
    save("t/0", x=[1])
    assert all(is_among(Path(name), "t") for name in ("t/0", "t/new.parquet", "t/more/new.parquet"))
    assert not any(is_among(Path(name), "t") for name in ("t/model.json", "new.parquet"))
    assert is_among(Path("t/a1.parquet"), "t/a*")
    assert not is_among(Path("t/b1.parquet"), "t/a*")
