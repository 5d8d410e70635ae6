"""Files of a given size, and small files that grow when they are read."""

import io
import zipfile
from collections.abc import Iterable

import numpy as np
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


def repeated_text(size: int, kind: str) -> bytes:
    """A workbook or Parquet file with one long text in all rows, about so many bytes in all."""
    text, rows = "x" * 30_000, range(size // 30_000)
    if kind == "xlsx":
        return workbook((f'<c><v>{i % 7}</v></c><c t="s"><v>0</v></c>' for i in rows), text)
    file, cells = io.BytesIO(), pa.DictionaryArray.from_arrays([0] * len(rows), [text])
    parquet.write_table(pa.table({"a": list(rows), "b": cells}), file, store_schema=False)
    return file.getvalue()
