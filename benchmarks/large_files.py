"""Files of a given size, and small files that grow when they are read."""

import io
import zipfile
from collections.abc import Iterable, Sequence

import numpy as np
import pandas as pd
import pyarrow as pa
from openpyxl import Workbook
from pyarrow import csv, parquet


def table(rows: int, columns: int, classes: int = 3) -> bytes:
    """Noisy blobs. The last column, `label`, numbers them."""
    random, y = np.random.default_rng(0), np.arange(rows) % classes
    X = random.normal(size=(columns - 1, rows)) + random.normal(size=(columns - 1, classes))[:, y]
    file = pa.BufferOutputStream()
    csv.write_csv(pa.table({f"f{i}": x for i, x in enumerate(X.round(1))} | {"label": y}), file)
    return bytes(file.getvalue())


def words(rows: int, columns: int, cells: Sequence[str]) -> bytes:
    """A table whose cells are drawn from these. It repeats after 5,000 rows."""
    drawn = np.random.default_rng(0).choice(cells, (min(rows, 5000), columns))
    lines = [",".join(row) for row in drawn.tolist()]
    header = ",".join([*(f"f{i}" for i in range(1, columns)), "label"])
    return "\n".join([header, *(lines[i % len(lines)] for i in range(rows))]).encode()


def levels(rows: int, columns: int, count: int) -> bytes:
    return words(rows, columns, [f"v{i}" for i in range(count)])


def padded(size: int, line: int) -> bytes:
    """So many bytes of two numbers and a text, in lines of this length."""
    starts = (b"%d,%d,t%d" % (i % 7, i % 5, i % 9) for i in range(size // line + 1))
    return b"\n".join([b"a,b,c", b"1,2,x", *(each.ljust(line, b"x") for each in starts)])[:size]


def baskets(entries: int, items: int) -> bytes:
    """Lines of 5, 7 and 9 items."""
    names, lines, start = [f"item{i}" for i in range(items)] * 2, list[str](), 0
    while start < entries:
        size = min(5 + 2 * (len(lines) % 3), entries - start)
        lines.append(",".join(names[start % items : start % items + size]))
        start += size
    return "\n".join(lines).encode()


def workbook(rows: Iterable[str], text: str = "") -> bytes:
    """From each row's cells as XML, which is far quicker than a library. `text` is shared text 0."""
    empty, file = io.BytesIO(), io.BytesIO()
    Workbook().save(empty)
    sheet = "".join(f"<row>{row}</row>" for row in rows)
    own = {
        "xl/worksheets/sheet1.xml": f"<worksheet><sheetData>{sheet}</sheetData></worksheet>",
        "xl/sharedStrings.xml": f"<sst><si><t>{text}</t></si></sst>",
    }
    with zipfile.ZipFile(empty) as old, zipfile.ZipFile(file, "w", 8, compresslevel=1) as new:
        for name, part in ({name: old.read(name) for name in old.namelist()} | own).items():
            new.writestr(name, part)
    return file.getvalue()


def full_sheet(cells: int) -> bytes:
    return workbook(f"<c><v>{row % 7}</v></c>" * 20 for row in range(-(-cells // 20)))


def stray_cell(row: int) -> bytes:
    """Two rows, and a cell in column 20 of a far one."""
    return workbook(
        f'<c r="A{i}"><v>{i}</v></c><c r="T{i}"><v>{i + 1}</v></c>' for i in (1, 2, row)
    )


def repeated_text(size: int, kind: str) -> bytes:
    """A workbook or Parquet file with one long text in all rows, about so many bytes in all."""
    text, rows = "x" * 30_000, range(size // 30_000)
    if kind == "xlsx":
        return workbook((f'<c><v>{i % 7}</v></c><c t="s"><v>0</v></c>' for i in rows), text)
    file, cells = io.BytesIO(), pa.DictionaryArray.from_arrays([0] * len(rows), [text])
    parquet.write_table(pa.table({"a": list(rows), "b": cells}), file, store_schema=False)
    return file.getvalue()


def as_parquet(content: bytes) -> bytes:
    return bytes(pd.read_csv(io.BytesIO(content)).to_parquet())
