"""Turns the bytes of a text file into UTF-8."""

import codecs
import math
import re

from .notes import Notes, quote

# Left to choose among all that it knows, the detector is wrong twenty times as often on short files.
_ENCODINGS = {
    "utf_8": "UTF-8",
    "utf_16": "UTF-16",
    "gb18030": "simplified Chinese (GBK)",
    "cp950": "traditional Chinese (Big5)",
    "cp1252": "Western European (Windows-1252)",
}
_SAMPLE_BYTES = 4_000_000  # The detector decodes all that it is given, once for each encoding.
_WORD = re.compile(r'[^,;|\t\r\n"]{0,15}[^\x00-\x7f][^,;|\t\r\n"]{0,15}')


def to_utf8(data: bytes, encoding: str | None, notes: Notes) -> bytes:
    """`data` in UTF-8. Bytes that are taken for UTF-8 already are checked only when they are split."""
    encoding = encoding or _detect(_first_lines(data), notes)
    try:
        if codecs.lookup(encoding).name == "utf-8":
            return data
        return data.decode(encoding).encode()
    except LookupError:
        raise ValueError(f"--encoding takes a name such as utf-8, gbk or big5, not {encoding!r}.") from None
    except UnicodeError:
        raise undecodable(data, encoding) from None


def undecodable(data: bytes, encoding: str) -> ValueError:
    place = "The file"
    try:
        data.decode(encoding)
    except UnicodeError as error:
        line = data.count(b"\n", 0, getattr(error, "start", 0)) + 1
        place = f"Line {line}"
    return ValueError(
        f"{place} is not {encoding} text. Save the file as CSV UTF-8, or name its encoding with --encoding."
    )


def _first_lines(data: bytes) -> bytes:
    end = data.find(b"\n", _SAMPLE_BYTES)
    return data if end < 0 else data[: end + end % 2]  # UTF-16 takes bytes in pairs.


def _detect(data: bytes, notes: Notes) -> str:
    from charset_normalizer import from_bytes

    # Symbols and accents in short cells look like noise to the detector, so it may not reject an encoding for noise,
    # nor rank one above UTF-8, which text in other encodings hardly ever fits.
    matches = from_bytes(data, cp_isolation=list(_ENCODINGS), threshold=math.inf, preemptive_behaviour=False, steps=32)
    match = next((match for match in matches if match.encoding == "utf_8"), matches.best())
    if match is None:
        raise ValueError(
            "The file is not text in a known encoding, a workbook or Parquet. "
            "Save it as CSV UTF-8, or name its encoding with --encoding."
        )
    if not match.encoding.startswith("utf") and (word := _WORD.search(str(match))):
        notes.guess(
            f"The file is not UTF-8 and was read as {_ENCODINGS.get(match.encoding, match.encoding)}. "
            f"If {quote(word[0])} looks wrong, name the encoding with --encoding."
        )
    return match.encoding
