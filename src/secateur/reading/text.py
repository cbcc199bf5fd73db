"""Small operations on text that every kind of column needs."""

import unicodedata

import polars as pl

# Unicode's white space, and the invisible characters that web pages and fixed-width exports leave.
SPACES = (
    " \t\n\r\v\f\x85\xa0\u1680\u2028\u2029\u202f\u205f\u3000\0\u200b\u200e\u200f\u202a\u202c\u202d\u2060\ufeff\x1a"
    + "".join(map(chr, range(0x2000, 0x200B)))
)

# Narrower than NFKC, which would turn 10² into 102.
_PLAIN = {chr(code + 0xFEE0): chr(code) for code in range(0x21, 0x7F)}
_PLAIN |= dict.fromkeys("\xa0\u2009\u202f\u3000", " ") | dict.fromkeys("‘’", "'") | dict.fromkeys("−–", "-")
_PLAIN |= {"。": ".", "￥": "¥"}


def tidy(text: str) -> str:
    return unicodedata.normalize("NFC", text.strip(SPACES))


def trim(cells: pl.Series) -> pl.Series:
    return cells.str.strip_chars(SPACES)


def is_blank(cells: pl.Series) -> pl.Series:
    return (trim(cells) == "").fill_null(True) if cells.dtype == pl.String else cells.is_null()


def is_ascii(cells: pl.Series) -> bool:
    return cells.str.len_bytes().sum() == cells.str.len_chars().sum()


def tidy_all(cells: pl.Series) -> pl.Series:
    if is_ascii(cells):
        is_padded = (cells < "!").any() or (cells.str.tail(1) < "!").any()
        return trim(cells) if is_padded else cells
    cells = trim(cells)
    # Composing is slow, and these letters need none.
    doubtful = cells.str.contains(r"[^\x00-\u02ff\u4e00-\u9fff]").arg_true()
    return cells.scatter(doubtful, cells.gather(doubtful).str.normalize("NFC")) if len(doubtful) else cells


def plain(cells: pl.Series) -> pl.Series:
    """The cells with full-width and typographic characters as a plain keyboard types them."""
    return cells if is_ascii(cells) else cells.str.replace_many(list(_PLAIN), list(_PLAIN.values()))


def blank_out(cells: pl.Series, where: pl.Series) -> pl.Series:
    """The cells, with null wherever `where` is true."""
    return pl.select(pl.when(where).then(None).otherwise(cells).alias(cells.name)).to_series() if where.any() else cells


def nearly_all_differ(cells: pl.Series) -> bool:
    """A quick estimate, and so false for a short column, which can afford a count."""
    if present(cells) <= 50_000 or cells.head(1000).n_unique() < 500:
        return False
    return bool(cells.to_frame().select(pl.first().approx_n_unique()).item() > 0.95 * present(cells))


def present(cells: pl.Series) -> int:
    return len(cells) - cells.null_count()
