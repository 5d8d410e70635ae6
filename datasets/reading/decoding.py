"""A file's bytes as text."""

import io

import chardet

from algorithms.text import N_, UserError
from datasets.reading.options import Limits, check_lines

SAMPLE_CHARACTERS = 2**18


def decode(content: bytes, encoding: str | None = None, length: int = -1) -> tuple[str, str]:
    """A file's text, or `length` characters of it, and the encoding given or found."""
    Limits.of().check(size=len(content))
    if not encoding:
        # Plain ASCII says nothing, so chardet reads on past the first letter that is not.
        starts = range(0, len(content), SAMPLE_CHARACTERS)
        parts = (at for at in starts if not content[at : at + SAMPLE_CHARACTERS].isascii())
        encoding = chardet.detect(
            content,
            encoding_era=chardet.EncodingEra.MODERN_WEB,
            max_bytes=(0 if content.isascii() else next(parts) + SAMPLE_CHARACTERS // 4)
            + SAMPLE_CHARACTERS,
            compat_names=False,
        )["encoding"]
        encoding = "utf-8" if encoding == "ascii" else encoding  # which pandas reads more quickly
    if not encoding:
        raise UserError(N_("This is not a text file. Save the table as CSV, Excel or Parquet."))
    check_lines(content)
    try:
        text = io.TextIOWrapper(io.BytesIO(content), encoding, newline="").read(length)
        return text.removeprefix("\ufeff"), encoding
    except (UnicodeError, LookupError):
        raise wrong_encoding() from None


def wrong_encoding() -> UserError:
    return UserError(N_("The file is not text in that encoding. Choose another encoding."))
