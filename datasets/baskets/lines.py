"""Guesses about a file with a basket a line. The page shows each, and the visitor can change it."""

import re
from collections import Counter
from itertools import pairwise

from datasets.baskets.forms import COMMAS, NO, PADDING, YES
from datasets.reading.pattern import Rows
from datasets.reading.spelling import is_value

FLAGS = {*YES, *NO, "0", "1", "0.0", "1.0"}
HEADING = re.compile(
    r"(?i)(?:items?|item\(s\)|products?|baskets?|transactions?|orders?|tid|id|no\.?|v|col|column"
    r"|unnamed:|商品|项目|编号|序号|订单号?)[\s_.-]*(?:\d*|id|list)|.+[?？]"
)
ROW_NUMBER = re.compile(r"(?:[A-Za-z]{1,3}|#)?(\d+)[.:]?")


def guess_separator(text: str) -> str:
    """The separator that is on most lines. A CSV sniffer looks for columns of equal length, which baskets lack."""
    lines = [line for line in re.sub(r'"[^"\n]*"', "x", text).splitlines() if line.strip()]
    found = {mark: sum(mark in line for line in lines) for mark in "\t;|,"}
    if sum(bool(re.search(f"[{COMMAS[1:]}]", line)) for line in lines) > len(lines) / 10:
        found["，"] = sum(bool(re.search(f"[{COMMAS}]", line)) for line in lines)
    mark = max(found, key=found.__getitem__)
    spaced = sum(" " in line.strip() for line in lines)
    return mark if found[mark] > spaced / 10 else " "


def filled_cells(row: list[str]) -> list[str]:
    return [cell.strip() for cell in row if cell.strip() not in PADDING]


def guess_skip(rows: Rows) -> int:
    """How many rows lie above the first basket: a header, or a title and a blank row."""
    cells = [filled_cells(row) for row in rows]
    seen = Counter(cell for row in cells for cell in set(row))
    skip = 0
    for index, row in enumerate(cells[: min(8, len(cells) - 1)]):
        counting = len(row) > 2 and row == [str(each) for each in range(len(row))]
        if counting and not any(map(str.isdecimal, cells[index + 1][1:])):
            return index + 1
        if any(seen[cell] > 1 for cell in row):
            break
        headings = sum(bool(HEADING.fullmatch(cell)) for cell in row)
        if not row or row[0].startswith(("# ", "sep=")) or headings > len(row) / 2:
            skip = index + 1
    return skip


def guess_numbered(rows: Rows) -> bool:
    """Does each row start with its number, or with how many items it has?"""
    cells = [row for row in map(filled_cells, rows) if row]
    found = [match for row in cells if (match := ROW_NUMBER.fullmatch(row[0]))]
    if len(cells) < 2 or len(found) < len(cells) or all(len(row) == 1 for row in cells):
        return False
    numbers = [int(match[1]) for match in found]
    if numbers == [len(row) - 1 for row in cells]:
        return True
    if all(ROW_NUMBER.fullmatch(cell) for row in cells[:50] for cell in row[1:]):
        steps = {after - before for before, after in pairwise(numbers)}
        return len(steps) == 1 and min(steps) > 0
    return len({row[0] for row in cells}) == len(cells)


def guess_packed(rows: Rows, numbered: bool) -> bool:
    cells = [row for row in (filled_cells(row[numbered:]) for row in rows) if row]
    listing = sum(any(mark in row[0] for mark in COMMAS) for row in cells)
    return all(len(row) == 1 for row in cells) and listing > len(cells) / 4


def holds_lines(rows: Rows, numbered: bool) -> bool:
    """Is each row a list of items, and not a record whose columns have their own meanings?"""
    rows = [[cell.strip() for cell in row[numbered:]] for row in rows if filled_cells(row)]
    cells = [filled_cells(row) for row in rows]
    every = [cell for row in cells[1:] for cell in row]
    if sum(cell.lower() in FLAGS for cell in every) > 0.6 * len(every):
        return False
    lengths = Counter(map(len, cells))
    if max(lengths, default=0) <= 1:
        return True
    # In a list an item seldom comes twice, and seldom follows an empty cell.
    if sum(len({*row}) == len(row) for row in cells) < 0.7 * len(rows):
        return False
    packed = sum(row[: len(each)] == each for row, each in zip(rows, cells, strict=True))
    ragged = max(lengths.values()) < 0.8 * len(rows) < packed
    if all(cell.isdecimal() for row in cells for cell in row):
        rising = all(int(a) < int(b) for row in cells for a, b in pairwise(row))
        return ragged or (rising and max(lengths) > 3)
    places = {(cell, place) for row in rows for place, cell in enumerate(row)}
    columns = Counter(cell for cell, __ in places)
    wandering = sum(columns[cell] > 1 and not is_value(cell) for cell in every[:2000])
    unequal = len({len(row) for row in rows}) > 1 and not any(map(is_value, every[:200]))
    return (ragged and (len(lengths) > 2 or unequal)) or wandering > 0.3 * len(every[:2000])
