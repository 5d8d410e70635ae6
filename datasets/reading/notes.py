"""What the reader tells the visitor about the rows and columns that it changed."""

from collections import Counter
from collections.abc import Mapping

import pandas as pd

from algorithms.text import N_, Phrase
from datasets.reading import cleaning
from datasets.reading.description import SKIPS
from datasets.reading.reader import Reader
from datasets.reading.values import Values

MOST_QUOTED_ROWS = 10


def sample_note(rows: int, total: int) -> Phrase:
    return N_(
        "Only a seeded sample of {rows:,} of the file's {total:,} rows was read.",
        rows=rows,
        total=total,
    )


def row_notes(cells: pd.DataFrame, reader: Reader, skipped: Mapping[int, str]) -> list[Phrase]:
    above = reader.layout.above
    notes = [sample_note(len(cells), reader.lines - len(above))] if reader.lines else []
    rows = sorted(row for row, reason in skipped.items() if reason != "empty")
    for row in rows[:MOST_QUOTED_ROWS]:
        found = above[row - 1] if row <= len(above) else cleaning.as_text(cells.loc[row]).dropna()
        text = ", ".join(filter(None, found))[:60]
        notes.append(
            N_(
                "Row {row} was skipped ({why}): “{text}”.",
                row=row,
                why=SKIPS[skipped[row]],
                text=text,
            )
        )
    if (more := len(rows) - MOST_QUOTED_ROWS) > 0:
        notes.append(N_("The other skipped rows ({count:,}) are not listed here.", count=more))
    if empty := Counter(skipped.values())["empty"]:
        notes.append(N_("Empty rows were skipped ({count:,}).", count=empty))
    return notes


def column_notes(read: Mapping[str, Values], cells: pd.DataFrame) -> list[Phrase]:
    notes, by_mark = [], dict[str, list[str]]()
    if empty := cells.shape[1] - len(read):
        notes.append(N_("Empty columns were left out ({count}).", count=empty))
    for name, each in read.items():
        if each.note:
            notes.append(each.note)
        elif each.step and each.step[0] is cleaning.as_numbers and cells[name].dtype == "str":
            by_mark.setdefault(each.column.decimal, []).append(name)
    notes += [
        N_(
            "These columns were read as numbers with “{mark}” as the decimal mark, without any "
            "footnote marks, percent signs, currency signs or thousands separators: {columns}.",
            mark=mark,
            columns=", ".join(names),
        )
        for mark, names in by_mark.items()
    ]
    return notes
