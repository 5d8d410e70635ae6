"""What a lesson leaves out of a board."""

import html
import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any

from ui.charts.board import Board, Chart
from ui.charts.marks import SUGGESTION

TAGS = "name", "legendgroup"  # a legend's entry needs its name for its words


@dataclass(frozen=True)
class Trim:
    text: str | None = None  # the step's. Only the headline numbers that it mentions are kept
    quoted: tuple[str, ...] = ()  # and those that these phrases come from
    metrics: tuple[str, ...] = ()  # and those whose label has every word of one of these
    hide_answer: bool = False
    all_numbers: bool = False

    def __call__(self, board: Board) -> Board:
        if self.text is not None:
            needed = [each for each in board.numbers if self.all_numbers or self.needs(*each)]
            # Most hints invite a gesture that a lesson refuses.
            charts = [replace(chart, hint="") for chart in self.with_main_named(board.charts)]
            board = replace(board, charts=charts, numbers=needed, hint="")
        if self.hide_answer:
            charts = [without_suggestions(chart) for chart in board.charts]
            tables = [table for table in board.tables if not table.suggestion]
            board = replace(board, charts=charts, tables=tables, sentence="", hint="")
        return board

    def with_main_named(self, charts: Sequence[Chart]) -> Sequence[Chart]:
        """The charts. One whose title the step puts in quotation marks becomes the large picture."""
        quoted = re.findall('[“"](.+?)[”"]', self.text or "")
        named = next((chart for chart in charts if title_of(chart) in quoted), None)
        return [replace(chart, main=chart is named) for chart in charts] if named else charts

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


def title_of(chart: Chart) -> str:
    return html.unescape(chart.figure["layout"].get("title", {}).get("text", ""))


def without_suggestions(chart: Chart) -> Chart:
    def others(marks: Any) -> list[Any]:
        return [mark for mark in marks if SUGGESTION["name"] not in map(mark.get, TAGS)]

    layout = chart.figure["layout"]
    layout = layout | {each: others(layout.get(each, ())) for each in ("shapes", "annotations")}
    return replace(chart, figure={"data": others(chart.figure["data"]), "layout": layout})
