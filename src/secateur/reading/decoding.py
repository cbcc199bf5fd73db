"""Turns the bytes of a text file into UTF-8."""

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


def to_utf8(data: bytes, encoding: str | None, notes: Notes) -> bytes:
    if encoding is not None:
        return _decode_as(data, encoding)

    from charset_normalizer import from_bytes

    match = from_bytes(data, cp_isolation=list(_ENCODINGS), preemptive_behaviour=False).best()
    if match is None:
        raise ValueError(
            "The file is not text in a known encoding, a workbook or Parquet. "
            "Save it as CSV UTF-8, or name its encoding with --encoding."
        )
    if match.encoding == "utf_8":
        return data
    text = str(match)
    if match.encoding != "utf_16" and (word := re.search(r"[^\x00-\x7f][^,;|\t\r\n\"]{0,15}", text)):
        before = re.split(r"[,;|\t\r\n\"]", text[max(word.start() - 15, 0) : word.start()])[-1]
        notes.guess(
            f"The file is not UTF-8 and was read as {_ENCODINGS.get(match.encoding, match.encoding)}. "
            f"If {quote(before + word[0])} looks wrong, name the encoding with --encoding."
        )
    return text.encode()


def _decode_as(data: bytes, encoding: str) -> bytes:
    try:
        return data.decode(encoding).encode()
    except LookupError:
        raise ValueError(f"--encoding takes a name such as utf-8, gbk or big5, not {quote(encoding)}.") from None
    except UnicodeError as error:
        line = data.count(b"\n", 0, getattr(error, "start", 0)) + 1
        raise ValueError(f"Line {line} is not {encoding} text. Give another --encoding, or leave it out.") from None
