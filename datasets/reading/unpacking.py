"""A small workbook or Parquet file can fill the memory when read, so it is measured first."""

import io
import re
import struct
import zipfile
from collections.abc import Iterator
from dataclasses import replace

import pyarrow as pa
from pyarrow import compute, parquet

from algorithms.text import N_, UserError
from datasets.reading.options import Limits

FILLED_CELL = re.compile(rb'<(?:\w+:)?c [^>]*?\br="([A-Z]+)(\d+)"[^>/]*>')
FAR_CELL = re.compile(rb'\br="[A-Z]{3}')
SMALL_WORKBOOK = 20 * 2**20  # unpacked
CELL_END, TEXT_END = (re.compile(rb"</(?:\w+:)?%b>" % tag) for tag in (b"c", b"si"))
ROW_START = re.compile(rb"<(?:\w+:)?row[ >]")
SAMPLED_SHEET = 2  # times as many cells fit if they stay in the library and only a sample is taken
SHARED_TEXT = re.compile(rb't="s"[^>]*>\s*<(?:\w+:)?v>(\d+)<')
# An .xls sheet's DIMENSIONS record: its first row, last row + 1, first column, last column + 1.
XLS_EXTENT = re.compile(rb"\x00\x02\x0e\x00(..\0\0..[\0\1]\0.\0.[\0\1])\0\0", re.DOTALL)


def check_grid(height: int, width: int, most: int) -> None:
    """Refuse a sheet with a far-off cell, since a sheet is loaded as a full grid."""
    if height * width > most:
        raise UserError(
            N_(
                "A sheet has cells as far as row {row:,} and column {column:,}. "
                "Delete stray cells, or save just the table, as CSV.",
                row=height,
                column=width,
            )
        )


def pieces(archive: zipfile.ZipFile, name: str) -> Iterator[bytes]:
    """One file of the archive, in pieces that each end with a whole row."""
    rest = b""
    with archive.open(name) as part:
        while piece := part.read(max(2**20, len(rest))):
            rows, __, rest = (rest + piece).rpartition(b"row>")
            yield rows
    yield rest


def column_number(letters: bytes) -> int:
    return sum((letter - 64) * 26**place for place, letter in enumerate(reversed(letters)))


def check_xlsx(content: bytes, limits: Limits, sample: int = 0) -> None:
    with zipfile.ZipFile(io.BytesIO(content)) as archive:
        names, size = archive.namelist(), sum(part.file_size for part in archive.infolist())
        limits.check_loadable(unpacked=size)
        if "xl/workbook.xml" not in names:
            raise UserError(N_("This archive is not an Excel workbook. Save it as .xlsx or CSV."))
        shared = b"".join(archive.read(n) for n in names if n.lower() == "xl/sharedstrings.xml")
        ends = [end.end() for end in TEXT_END.finditer(shared)]
        lengths = [end - start for start, end in zip([0, *ends], ends, strict=False)]
        parts = (pieces(archive, name) for name in names if not name.startswith("xl/media/"))
        sizes = [measure_sheet(each, lengths, limits) for each in parts]
    rows, cells, text = map(max, zip(*sizes, strict=True))
    check_sheet(limits, rows, cells, len(content), max(size, text), sample)


def measure_sheet(
    sheet: Iterator[bytes], lengths: list[int], limits: Limits
) -> tuple[int, int, int]:
    """A sheet's rows, cells and bytes of text. `lengths` are those of the workbook's shared texts."""
    height = width = rows = count = text = 0
    for piece in sheet:
        if cells := FILLED_CELL.findall(piece):
            letters, numbers = map(set, zip(*cells, strict=True))
            height = max(height, *map(int, numbers))
            width = max(width, *map(column_number, letters))
        # A cell may have no address, so the cells are counted as well.
        count += len(CELL_END.findall(piece))
        rows += len(ROW_START.findall(piece))
        # A text is stored once, but copied into every cell that has it.
        used = map(int, SHARED_TEXT.findall(piece))
        text += sum(lengths[index] for index in used if index < len(lengths))
        limits.check_loadable(unpacked=text)
        if count > SAMPLED_SHEET * limits.sheet_cells:
            replace(limits, cells=limits.sheet_cells).check(cells=count)
    # A sample of a nearly empty grid would be of no use.
    full = 10 * count > height * width
    check_grid(height, width, limits.sheet_cells * (SAMPLED_SHEET if full else 1))
    return rows, max(count, height * width), text


def check_sheet(
    limits: Limits, rows: int, cells: int, size: int, unpacked: int, sample: int
) -> None:
    """Rows are limited only once they are loaded, as a sheet may have many that are empty."""
    own = replace(limits, rows=rows, cells=limits.sheet_cells)
    own.check(rows, size=size, cells=cells, unpacked=unpacked, sample=sample)


def is_small_xlsx(content: bytes) -> bool:
    """Whether openpyxl, which visits every cell up to the last styled one, can read it in seconds."""
    with zipfile.ZipFile(io.BytesIO(content)) as archive:
        parts = [part for part in archive.infolist() if not part.filename.startswith("xl/media/")]
        if sum(part.file_size for part in parts) > SMALL_WORKBOOK:
            return False
        return not any(FAR_CELL.search(archive.read(part)) for part in parts)


def check_xls(content: bytes, limits: Limits, sample: int = 0) -> None:
    """Refuse an .xls file whose sheets are too large together, since all are loaded at once."""
    held = rows = 0
    for extent in XLS_EXTENT.findall(content):
        _top, height, _left, width = struct.unpack("<IIHH", extent)
        check_grid(height, width, SAMPLED_SHEET * limits.sheet_cells - held)
        held, rows = held + height * width, max(rows, height)
    check_sheet(limits, rows, held, len(content), 0, sample)


def check_stored(
    content: bytes, limits: Limits, sample: int, rows: int, columns: int, unpacked: int = 0
) -> None:
    """For a format that is loaded whole, even if only a sample of it is kept."""
    if rows * columns > 4 * limits.cells:
        limits.check(cells=rows * columns)
    limits.check(rows, columns, size=len(content), unpacked=unpacked, sample=sample)


def check_parquet(content: bytes, limits: Limits, sample: int = 0) -> None:
    about = parquet.read_metadata(io.BytesIO(content))
    groups = [about.row_group(index) for index in range(about.num_row_groups)]
    parts = [group.column(index) for group in groups for index in range(about.num_columns)]
    # A cell can hold a list of many values.
    packed = sum(group.total_byte_size for group in groups)
    packed = max(packed, 8 * sum(part.num_values for part in parts))
    limits.check_loadable(unpacked=packed)
    # Parquet stores a repeated text once, but it is copied into every cell when read.
    texts = [part for part in parts if part.physical_type == "BYTE_ARRAY"]
    paths = {part.path_in_schema for part in texts if part.has_dictionary_page}
    file, size = parquet.ParquetFile(io.BytesIO(content), read_dictionary=paths), 0
    for path in paths:
        for column in file.read([path], use_threads=False).columns:
            size += sum(map(decoded_size, column.chunks))
        limits.check_loadable(unpacked=size)
    check_stored(content, limits, sample, about.num_rows, about.num_columns, max(size, packed))


def decoded_size(cells: pa.Array) -> int:
    if isinstance(cells, pa.ListArray | pa.LargeListArray):
        return decoded_size(cells.values)
    if isinstance(cells, pa.StructArray):
        return sum(map(decoded_size, cells.flatten()))
    if isinstance(cells, pa.DictionaryArray):
        return compute.binary_length(cells.dictionary).take(cells.indices).sum().as_py() or 0
    return int(cells.nbytes)
