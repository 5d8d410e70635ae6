"""A card for each segment, as HTML for the page and the report."""

from html import escape
from typing import Any

from algorithms.clustering.family import NOISE
from algorithms.text import _, listed, shown
from ui.charts.board import number
from ui.charts.text import clipped
from ui.charts.view import row_names
from ui.labs.clustering.figures.quality import listed_note, share_text
from ui.labs.clustering.scene import Scene
from ui.labs.clustering.segments import Segment, Trait, plain_names, segments_of
from ui.runtime.server import WEB

STYLE = (WEB / "cards.css").read_text("utf-8")
LISTED_TRAITS = 6


def text(words: object) -> str:
    return escape(shown(str(words)))


def titled_segments(scene: Scene[Any]) -> list[tuple[str, str, Segment]]:
    """Each segment after its title and a second name: the plain one, or its number in the charts."""
    plain, titled = plain_names(scene.data, scene.fit.labels), []
    for segment in segments_of(scene.data, scene.fit.labels):
        cluster, name = segment.cluster, scene.name(segment.cluster)
        if cluster == NOISE:
            titled.append((name, _("These rows belong to no cluster."), segment))
        elif name == str(cluster):
            titled.append((plain[cluster], _("Cluster {n}", n=cluster), segment))
        else:
            titled.append((name, "" if name == plain[cluster] else plain[cluster], segment))
    return titled


def size_text(segment: Segment, total: int) -> str:
    share = share_text(segment.size, total)
    size = _("{count:,} of {total:,} ({share})", count=segment.size, total=total, share=share)
    if segment.spend_share is None:
        return size
    return _("{size}, with {share:.1%} of the spend", size=size, share=segment.spend_share)


def trait_row(trait: Trait) -> str:
    name, cells = clipped(trait.column, 30), [number(trait.value), number(trait.overall)]
    if trait.level is not None:
        name += f" = {clipped(trait.level, 20)}"
        cells = [f"{trait.value:.0%}", f"{trait.overall:.0%}"]
    return f'<tr><th scope="row">{text(name)}</th><td>{cells[0]}</td><td>{cells[1]}</td></tr>'


def card(scene: Scene[Any], title: str, aside: str, segment: Segment) -> str:
    strongest = sorted(segment.traits, key=lambda trait: -trait.strength)[:LISTED_TRAITS]
    rows = "".join(trait_row(trait) for trait in segment.traits if trait in strongest)
    header = "".join(f"<th>{text(each)}</th>" for each in (_("Median"), _("Here"), _("Everyone")))
    members = listed(clipped(name, 30) for name in row_names(scene.data, segment.typical))
    typical = (
        _("Typical members: {names}", names=members)
        if scene.data.dataset.row_names
        else _("Typical rows: {names}", names=members)
    )
    return (
        f'<article class="segment-card" style="--paint: {scene.colour(segment.cluster)}">'
        f'<div class="name">{text(title)}</div><div class="aside">{text(aside)}</div>'
        f"<p>{text(size_text(segment, len(scene.data.X)))}</p>"
        f'<table><tr>{header}</tr>{rows}</table><p class="aside">{text(typical)}</p></article>'
    )


def cards_html(scene: Scene[Any]) -> str:
    cards = "".join(card(scene, *each) for each in titled_segments(scene))
    note = text(listed_note(scene.fit.labels))
    return f'<div class="segment-cards">{cards}</div>{note}<style>{STYLE}</style>'
