import openpyxl
import pytest

from secateur.reading import Purpose, ReadOptions, read


@pytest.fixture
def read_text(tmp_path):
    """Reads text or bytes as a file."""

    def read_text(content, kinds=None, **options):
        path = tmp_path / "table.csv"
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return read(path, ReadOptions(**options), Purpose(kinds))

    return read_text


@pytest.fixture
def read_cells(read_text):
    """Reads cells as the column `x`, beside a column of row numbers."""

    def read_cells(cells, sep=",", kind=None, **options):
        text = f"n{sep}x\n" + "".join(f'{row}{sep}"{cell}"\n' for row, cell in enumerate(cells))
        return read_text(text, kinds=kind and {"x": kind}, sep=sep, **options)

    return read_cells


@pytest.fixture
def write_workbook(tmp_path):
    def write_workbook(merged=(), hidden=(), **sheets):
        book = openpyxl.Workbook()
        book.remove(book.active)
        for name, rows in sheets.items():
            sheet = book.create_sheet(name)
            sheet.sheet_state = "hidden" if name in hidden else "visible"
            for row in rows:
                sheet.append(row)
            for cells in merged:
                sheet.merge_cells(cells)
        book.save(tmp_path / "book.xlsx")
        return tmp_path / "book.xlsx"

    return write_workbook
