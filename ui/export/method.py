"""The last part of a report: the data, what was done to it and the settings, in the controls' words."""

from collections.abc import Iterable, Mapping
from html import escape
from typing import Any

from algorithms.params import Param
from algorithms.text import N_, Phrase, _, shown
from datasets import BUILT_IN
from datasets.reading.description import TYPES
from ui.charts.board import closed_up
from ui.controls.links import DATA_SETTINGS
from ui.controls.panel import Panel, pick
from ui.data.reading_params import READING, TYPE_LISTS
from ui.data.upload import describe
from ui.export.labels import plain_label, written
from ui.export.measures import measure_name
from ui.export.results import Export

Pairs = list[tuple[str, str]]
# The settings whose controls have no label.
LABELS: dict[str, Phrase] = {
    "sheet": N_("Sheet"),
    "read_rows": N_("Rows read, as a seeded sample"),
    **{
        param.name: N_("Read as: {type}", type=TYPES.get(kind, N_("Identifier")))
        for kind, param in TYPE_LISTS.items()
    },
}
UNLISTED = ("dataset", "drawing", "as_read")  # these mean nothing to a reader of the report


def source_name(panel: Panel) -> str:
    if "table" in panel.values:
        return str(panel["table"].name)
    if panel["dataset"] in BUILT_IN:
        return str(BUILT_IN[panel["dataset"]].title)
    return _("Points drawn by hand") if panel["dataset"] == "draw" else _("An uploaded file")


def label_of(name: str, param: Param | None) -> str:
    """The control's label, without the letter and the scikit-learn name that it may show."""
    group, __, own = name.rpartition(".")
    label = (param and param.label) or LABELS.get(own)
    return plain_label(own, label).removeprefix(f"{group.upper()} · ")


def settings_in_words(values: Mapping[str, Any], params: Mapping[str, Param]) -> Pairs:
    """A line for each setting. Those of one configuration, such as `a.k` and `a.seed`, share a line."""
    lines, groups = [], dict[str, list[str]]()
    for name, value in values.items():
        group, __, own = name.rpartition(".")
        param = params.get(name)
        label, text = label_of(name, param), written(value, param)
        # A rarely used setting at its default of 0 is off, which "Leaves: 0" would not convey.
        if value in ("", ()) or (param and param.folded and value == param.default == 0):
            continue
        if not group:
            lines.append((label, text))
        elif own == "algorithm":
            groups[group] = [f"{group.upper()} · {text}" if len(group) == 1 else text]
        else:
            groups[group].append(_("{name}: {value}", name=label, value=text))
    return lines + [(title, _("; ").join(parts)) for title, *parts in groups.values()]


def in_effect(panel: Panel, names: Iterable[str]) -> Pairs:
    """These settings in the sidebar's order, without those that are off by default and were left so."""
    wanted = set(names).difference(UNLISTED)
    values = {
        name: panel[name]
        for name, param in panel.params.items()
        if name in wanted and (panel[name] or param.default)
    }
    return settings_in_words(values, panel.params)


def scores_in_words(export: Export, params: Mapping[str, Param]) -> Pairs:
    """The metrics of a single result. A comparison has its own table of them among the pictures."""
    titles = getattr(params.get("model"), "options", {})
    return [
        (measure_name(name, titles), written(value, digits=4))
        for name, value in export.metrics.items()
        if value is not None and not isinstance(value, Mapping)
    ]


def origin(panel: Panel) -> list[object]:
    if "table" in panel.values:
        return [source_name(panel), describe(panel["table"])]
    if not (source := BUILT_IN.get(panel["dataset"])):
        return [source_name(panel)]
    card = source.card
    return [
        source.title,
        _("Each row: {row}", row=card.row),
        _("Source: {source}", source=card.source),
        card.caution,
    ]


def method_html(export: Export, panel: Panel, about: str, link: str) -> str:
    params = {**panel.params, **export.declared}
    reading = {each.name for each in READING}
    preparing = DATA_SETTINGS.union(export.extra.get("baskets", ())) - reading
    chosen = {"algorithm": export.algorithm} if "algorithm" in params else {}
    chosen |= {**export.params, **pick(export.extra, ["threshold"])}
    source = _("How the file was read") if "latest_file" in panel.values else _("The data")
    parts = {
        source: bullets(origin(panel)) + listing(in_effect(panel, reading)),
        _("What was done to the data"): listing(in_effect(panel, preparing)),
        _("Notes"): bullets(export.notes),
        _("Settings"): listing(settings_in_words(chosen, params)),
        _("All the scores"): listing(scores_in_words(export, params)),
        _("Open this view in MLScope"): f'<a href="{escape(link)}">{escape(link)}</a>',
    }
    return f"<h2>{escape(_('Method'))}</h2><p>{escape(closed_up(shown(about)))}</p>" + "".join(
        f"<h3>{escape(name)}</h3>{content}" for name, content in parts.items() if content
    )


def bullets(lines: Iterable[object]) -> str:
    items = "".join(f"<li>{escape(shown(str(line)))}</li>" for line in lines if line)
    return items and f"<ul>{items}</ul>"


def listing(pairs: Pairs) -> str:
    rows = "".join(f"<div><dt>{escape(a)}</dt><dd>{escape(b)}</dd></div>" for a, b in pairs)
    return rows and f"<dl>{rows}</dl>"
