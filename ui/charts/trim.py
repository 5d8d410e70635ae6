"""What a lesson leaves out of a board."""

import re
from dataclasses import dataclass, replace
from typing import Any

from ui.charts.board import Board, Chart
from ui.charts.marks import SUGGESTION


@dataclass(frozen=True)
class Trim:
    text: str | None = None  # keep only the headline numbers that this text mentions
    quoted: tuple[str, ...] = ()  # and those that these phrases come from
    metrics: tuple[str, ...] = ()  # and those whose label has every word of one of these
    hide_answer: bool = False

    def __call__(self, board: Board) -> Board:
        if self.text is not None:
            needed = [each for each in board.numbers if self.needs(*each)]
            # A hint would invite a click that leads away from the step's one control.
            board = replace(board, numbers=needed, hint="")
        if self.hide_answer:
            charts = [without_suggestions(chart) for chart in board.charts]
            board = replace(board, charts=charts, sentence="", hint="")
        return board

    def needs(self, label: str, value: str) -> bool:
        """Does the step mention this number? Either part of a label such as "Clusters, k" counts."""
        parts = filter(None, map(str.strip, re.split("[,，()（）]", label.casefold())))
        text = (self.text or "").casefold()
        return (
            any(re.search(f"(?<![a-z]){re.escape(part)}", text) for part in parts)
            or any(each in f"{label} {value}" or each.endswith(f" {value}") for each in self.quoted)
            or any(
                all(re.search(f"(?<![a-z]){re.escape(word)}", label.casefold()) for word in words)
                for words in (metric.casefold().split() for metric in self.metrics)
            )
        )


def without_suggestions(chart: Chart) -> Chart:
    def others(marks: Any) -> list[Any]:
        return [mark for mark in marks if mark.get("name") != SUGGESTION["name"]]

    layout = chart.figure["layout"]
    layout = layout | {each: others(layout.get(each, ())) for each in ("shapes", "annotations")}
    return replace(chart, figure={"data": others(chart.figure["data"]), "layout": layout})
