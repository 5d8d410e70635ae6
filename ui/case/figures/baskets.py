"""Chapter 4: the rules that set each segment apart."""

from collections.abc import Sequence
from textwrap import wrap

import numpy as np

from algorithms.case.contrast import FEWEST_BASKETS, STANDARD_ERRORS, Contrast, item_shares
from algorithms.text import _, listed
from algorithms.work import Array
from ui.case.study import Study
from ui.charts.board import Board, Chart, Figure, Table, number, percent
from ui.charts.grids import cell_frame, grid_figure
from ui.charts.marks import PALETTE, safe
from ui.charts.text import clipped
from ui.labs.rules.figures.pictures import NETWORK_HEIGHT, network_figure
from ui.labs.rules.figures.words import arrow

DRAWN_ROWS, LISTED_RULES = 12, 10


def rules_board(study: Study) -> Board:
    names, distinct = study.segments.names, study.distinctive
    mined = list(filter(None, study.contrasts))
    numbers = [
        (_("Baskets"), f"{(study.basket_segments >= 0).sum():,}"),
        (_("Rules in all segments"), f"{sum(len(each.rules) for each in mined):,}"),
        (_("Distinctive rules"), f"{sum(len(each.apart) for each in mined):,}"),
        (_("Segments that have one"), f"{len(distinct)} / {len(names)}"),
    ]
    if not distinct:
        sentence = _(
            "No rule has clearly higher confidence in one segment than in the rest. "
            "Lower the minimum support or confidence, or choose another k."
        )
        return Board([items_chart(study)], numbers, sentence)
    sentence = clearest_finding(study)
    if others := [name for at, name in enumerate(names) if at not in distinct]:
        sentence += " " + _("No rule sets these apart: {names}.", names=listed(others))
    return Board([rules_chart(study), items_chart(study)], numbers, sentence)


def outlined(
    study: Study, shares: Array, rows: Sequence[tuple[int, str]], title: str, note: str
) -> Figure:
    """Shares by segment. Each of the `rows` has a name, and a segment whose cell is outlined."""
    drawn = grid_figure(shares, [""] * len(rows), study.segments.names, title, note, ".0%")
    down = [safe(name) for __, name in rows]
    across = [
        "<br>".join(map(safe, wrap(clipped(name, 36), 11, break_long_words=False)))
        for name in study.segments.names
    ]
    for side, names in (("yaxis", down), ("xaxis", across)):
        drawn["layout"][side] |= {"ticktext": names, "tickfont": {"size": 11}}
    drawn["layout"]["shapes"] = [
        cell_frame(at, row, PALETTE[0]) for row, (at, __) in enumerate(rows)
    ]
    return drawn


def rules_chart(study: Study) -> Chart:
    distinct = study.distinctive
    count = max(DRAWN_ROWS // len(distinct), 1)
    shown = [(at, found, rule) for at, found in distinct.items() for rule in found.apart[:count]]
    both = np.array([found.both[rule] for __, found, rule in shown])
    left = np.array([found.left[rule] for __, found, rule in shown])
    confidence = both / np.where(left >= FEWEST_BASKETS, left, np.nan)
    # Each side is one item, and on a phone the cells need the room that braces would take.
    rows = [
        (at, " → ".join(clipped(item, 19) for (item,) in found.rules.sides(rule)))
        for at, found, rule in shown
    ]
    note = _(
        "Confidence. A frame marks the segment; a blank has under {n} baskets.", n=FEWEST_BASKETS
    )
    return Chart(outlined(study, confidence, rows, _("Rules that set a segment apart"), note), 1.25)


def items_chart(study: Study) -> Chart:
    baskets, k = study.purchases.baskets, study.segments.fit.count
    here, elsewhere = item_shares(baskets, study.basket_segments, k)
    best = np.argsort(elsewhere - here, axis=1, kind="stable")[:, : max(DRAWN_ROWS // k, 1)]
    shown = [(at, item) for at in range(k) for item in best[at] if here[at, item]]
    rows = [(at, clipped(baskets.items[item], 19)) for at, item in shown]
    shares = here.T[[item for __, item in shown]]
    note = _("Proportion of baskets. A frame marks the segment.")
    return Chart(outlined(study, shares, rows, _("Most over-represented items"), note))


def clearest_finding(study: Study) -> str:
    segment, found = max(study.distinctive.items(), key=lambda item: item[1].gap.max())
    return rule_finding(study.segments.names[segment], found)


def rule_finding(name: str, found: Contrast) -> str:
    rule = found.apart[0]
    (left,), (right,) = found.rules.sides(rule)
    return _(
        "In “{segment}”, {here} of the baskets with {left} also hold {right} ({count:,} baskets), "
        "against {elsewhere} in the other segments.",
        segment=name,
        here=percent(found.rules.measures["confidence"][rule]),
        left=left,
        right=right,
        count=found.rules.measures["count"][rule],
        elsewhere=percent(found.elsewhere[rule]),
    )


def segment_rules_board(study: Study, segment: int) -> Board:
    found, name = study.contrasts[segment], study.segments.name(segment)
    if not found:
        return Board(sentence=_("“{segment}” has too few baskets to mine.", segment=name))
    if not len(found.apart):
        sentence = _(
            "None of the {count:,} rules of “{segment}” has clearly higher confidence there than elsewhere.",
            segment=name,
            count=len(found.rules),
        )
        return Board(sentence=sentence)
    top, measures = found.apart[:LISTED_RULES], found.rules.measures
    rows = [
        [
            arrow(found.rules, rule),
            f"{measures['count'][rule]:,}",
            percent(measures["confidence"][rule]),
            percent(found.elsewhere[rule]),
            number(measures["lift"][rule], 3),
        ]
        for rule in top
    ]
    header = [_("Rule"), _("Baskets"), _("Confidence here"), _("Elsewhere"), _("Lift here")]
    drawn = network_figure(found.rules, top, top[0], _("Each dot is a rule; size shows support"))
    sentence, tables = rule_finding(name, found), [Table(header, rows)]
    return Board([Chart(drawn)], sentence=sentence, tables=tables, height=NETWORK_HEIGHT)


def baskets_board(study: Study) -> Board:
    baskets, segments = study.purchases.baskets, study.basket_segments
    sizes, rows = np.diff(baskets.holds.indptr), []
    shares = item_shares(baskets, segments, study.segments.fit.count)[0]
    for segment, name in enumerate(study.segments.names):
        own = segments == segment
        common = [i for i in np.argsort(-shares[segment], kind="stable")[:3] if shares[segment, i]]
        items = listed(f"{baskets.items[i]} {shares[segment, i]:.0%}" for i in common)
        rows.append(
            [
                name,
                f"{own.sum():,}",
                number(sizes[own].mean() if own.any() else None, 2),
                str(items),
            ]
        )
    sentence = _(
        "A rule sets a segment apart when its confidence there beats that in the other segments by more than "
        "{errors} standard errors. Treat such rules as hints: about one in 700 passes by chance, larger baskets "
        "raise every confidence, and one {buyer} can supply many of a rule's baskets.",
        buyer=_("household") if study.is_grocer else _("customer"),
        errors=STANDARD_ERRORS,
    )
    header = [_("Segment"), _("Baskets"), _("Items in a basket"), _("Commonest items")]
    return Board(sentence=sentence, tables=[Table(header, rows)])
