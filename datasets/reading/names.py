"""Column names from the rows of a header."""

from itertools import pairwise, zip_longest

from datasets.reading.pattern import Rows


def joined(rows: Rows) -> list[str]:
    """Names from several rows. A merged cell is blank in all its columns but the first."""
    if len(rows) == 1:
        return rows[0]
    columns = [list(column) for column in zip_longest(*rows, fillvalue="")]
    for left, column in pairwise(columns):
        depth = next((index for index, cell in enumerate(column) if cell), 0)
        if any(left[depth:]):
            column[:depth] = left[:depth]
    return [" ".join(dict.fromkeys(filter(None, column))) for column in columns]


def unique_names(cells: list[str]) -> list[str]:
    """Names without padding or line breaks, with blanks filled and repeats numbered."""
    cells = [" ".join(cell.replace("\ufeff", "").split()) for cell in cells]
    names: dict[str, None] = {}
    for index, cell in enumerate(cells):
        name = stem = cell or f"column {index + 1}"
        copy = 1
        while name in names or (name != cell and name in cells):
            copy += 1
            name = f"{stem} ({copy})"
        names[name] = None
    return list(names)
