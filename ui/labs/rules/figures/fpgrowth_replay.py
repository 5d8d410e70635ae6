"""FP-growth step by step: order the items, grow the tree, then mine each conditional tree."""

from collections.abc import Collection, Iterator, Sequence
from dataclasses import replace

import numpy as np

from algorithms.rules import Mined
from algorithms.rules.fpgrowth import Branch, Tree, branches, frequent_items, ordered
from algorithms.text import _
from algorithms.work import Array
from ui.charts.board import Board, Chart, Table
from ui.charts.marks import GREY, INK, PAPER, colour, dots, figure, safe, strokes
from ui.charts.text import clipped, first_few
from ui.labs.rules.figures.excerpt import Excerpt

ONE_BY_ONE = 12  # baskets that get a step of their own
CODE = (
    "order = frequent_items(baskets)",
    "for basket in baskets:",
    "    tree.add(in_order(basket, order))",
    "def mine(tree, suffix):",
    "    for item in rarest_first(tree):",
    "        found.append(suffix | {item})",
    "        base = paths_above(item, tree)",
    "        mine(fp_tree(base), suffix | {item})",
    "mine(tree, set())",
    "rules = confident_rules(found)",
)
ORDER, ADD, BASE, RECURSE, END = 0, 2, 6, 7, 9  # lines of CODE


def places(tree: Tree) -> Array:
    """Leaves side by side, and each parent above the middle of its children."""
    at, leaves = np.zeros((len(tree.items), 2)), 0

    def place(node: int, depth: int) -> None:
        nonlocal leaves
        below = [child for child, parent in enumerate(tree.parents) if child and parent == node]
        for child in below:
            place(child, depth + 1)
        at[node] = at[below, 0].mean() if below else leaves, depth
        leaves += not below

    place(0, 0)
    return (at + np.array([0.5, 0])) / [leaves, 1]


def tree_chart(
    excerpt: Excerpt,
    tree: Tree,
    title: str,
    highlighted: Collection[int] = (),
    at: Array | None = None,
) -> Chart:
    """Paths down to the `highlighted` nodes stand out. `at` keeps a growing tree's nodes still."""
    at = places(tree) if at is None else at
    depth, at = max(at[:, 1].max(), 2), at[: len(tree.items)]
    above = set()
    for node in highlighted:
        while node:
            above.add(node)
            node = tree.parents[node]
    edges = np.stack([at[tree.parents], at], axis=1)
    items, crowded = list(excerpt.letters), len(at) > 20
    paints = [GREY, *(colour(items.index(item), 0.55) for item in tree.items[1:])]
    outline = {"color": INK, "width": [2.5 * (node in highlighted) for node in range(len(at))]}
    size = 17 if crowded else 28
    marker = {"color": paints, "size": [10, *[size] * (len(at) - 1)], "line": outline, "opacity": 1}
    letters = ["", *(safe(excerpt.letters[item]) for item in tree.items[1:])]
    counts = {
        "text": list(map(str, tree.counts[1:])),
        "textfont": {"size": 11 if crowded else 15, "shadow": "auto"},
        "textposition": "bottom center" if crowded else "middle right",
    }
    traces = [
        strokes(edges, colour(-1, 0.6), 1),
        strokes(edges[sorted(above)], colour(1), 1.2 if crowded else 3),
        dots(at[1:], {"size": size, "color": PAPER}, mode="markers+text", **counts),
        dots(at, marker, mode="markers+text", text=letters),
    ]
    layout = {
        "xaxis": {"visible": False, "range": [-0.02, 1.02]},
        "yaxis": {"visible": False, "range": [depth + 0.5, -0.3]},
        "margin": {"l": 4, "b": 4},
    }
    return Chart(figure(traces, title, excerpt.note(), **layout))


def order_step(excerpt: Excerpt) -> Board:
    baskets = excerpt.baskets
    items = [item for item in baskets.by_frequency if item in excerpt.letters]
    rows = [
        [excerpt.letters[item], clipped(baskets.items[item], 30), f"{baskets.counts[item]:,}"]
        for item in items
    ]
    marked = [
        (row, 2) for row, item in enumerate(items) if baskets.counts[item] >= excerpt.mined.count
    ]
    sentence = _(
        "The first pass counts the items. Rare ones are dropped, and the rest are put in order, commonest first."
    )
    arithmetic = " > ".join(rows[row][0] for row, __ in marked)
    table = Table([_("Letter"), _("Item"), _("Count")], rows, marked)
    chart = tree_chart(excerpt, Tree(), _("Order the items"))
    return Board([chart], (), sentence, f"{excerpt.threshold()}\n{arithmetic}", [table], line=ORDER)


def growing(excerpt: Excerpt, order: Sequence[int], tree: Tree) -> Iterator[Board]:
    """The steps that add the baskets to the tree, which is filled as they are yielded."""
    paths = [
        (name, path)
        for name, path in zip(excerpt.baskets.ids, ordered(excerpt.baskets, order), strict=True)
        if path
    ]
    early = Tree()
    for __, path in paths[:ONE_BY_ONE]:
        early.add(path)
    at = places(early)
    rows = [[clipped(name, 20), " ".join(excerpt.word(path))] for name, path in paths[:ONE_BY_ONE]]
    table = Table([_("Basket"), _("Frequent items, in order")], rows)
    for index, (__, path) in enumerate(paths[:ONE_BY_ONE]):
        before, end = len(tree.items), tree.add(path)
        new = len(tree.items) - before
        sentence = _(
            "The basket follows its items down from the root, adding 1 to each node. "
            "The tree already had {shared} of the {count} on its path.",
            count=len(path),
            shared=len(path) - new,
        )
        chart = tree_chart(excerpt, tree, _("Add basket {name}", name=rows[index][0]), [end], at)
        arithmetic = f"{_('Basket')} {rows[index][0]}:  {' → '.join(excerpt.word(path))}"
        marked = replace(table, marked=[(index, 1)])
        yield Board([chart], sentence=sentence, formula=arithmetic, tables=[marked], line=ADD)
    for __, path in paths[ONE_BY_ONE:]:
        tree.add(path)
    if len(paths) > ONE_BY_ONE:
        sentence = _(
            "The other baskets are added in the same way. That ends the second and last pass."
        )
        yield Board([tree_chart(excerpt, tree, _("The FP-tree"))], sentence=sentence, line=ADD)


def branch_steps(excerpt: Excerpt, branch: Branch) -> Iterator[Board]:
    item, word = branch.itemset[0], excerpt.word(sorted(branch.itemset))
    nodes, suffix = branch.source.nodes_of[item], excerpt.word(sorted(branch.itemset[1:]))
    title = _("Conditional tree of {itemset}", itemset=suffix) if suffix else _("The FP-tree")
    chart = tree_chart(excerpt, branch.source, title, nodes)
    terms = [str(branch.source.counts[node]) for node in nodes]
    total = first_few(terms, 8, " + ") + f" = {branch.count}" * (len(terms) > 1)
    rows = [[" ".join(excerpt.word(path)), f"{count:,}"] for path, count in branch.base if path]
    sentence = _("{itemset} is frequent.", itemset=word) + " "
    if rows:
        sentence += _(
            "The paths above the {letter} nodes are its conditional base.",
            letter=excerpt.letters[item],
        )
    elif len(branch.itemset) == excerpt.mined.path.max_length:
        sentence += _("The maximum length is reached.")
    else:
        sentence += _("Only the root lies above it, so this branch ends.")
    base = Table(
        [_("Path"), _("Count")], rows, title=_("Conditional base of {itemset}", itemset=word)
    )
    arithmetic = f"{excerpt.name(branch.itemset)}:  {total}"
    yield Board([chart], sentence=sentence, formula=arithmetic, tables=[base], line=BASE)
    if not rows:
        return
    totals = [[excerpt.letters[each], f"{count:,}"] for each, count in branch.totals.items()]
    marked = [(row, 1) for row, each in enumerate(branch.totals) if each in branch.tree.nodes_of]
    sentence = _(
        "The items that are frequent within the base make a smaller tree, which is mined in the same way."
    )
    if not marked:
        sentence = _(
            "No item is frequent within the base, so the tree is empty and this branch ends."
        )
    chart = tree_chart(excerpt, branch.tree, _("Conditional tree of {itemset}", itemset=word))
    table = Table([_("Item"), _("Count")], totals, marked, _("Items in the base"))
    yield Board(
        [chart], sentence=sentence, formula=excerpt.threshold(), tables=[table, base], line=RECURSE
    )


def steps(excerpt: Excerpt) -> Iterator[Board]:
    mined, tree, found = excerpt.mined, Tree(), {}
    # The commonest items lie nearest the root, so this is the very top of the whole tree.
    order = [
        item for item in frequent_items(excerpt.baskets, mined.count) if item in excerpt.letters
    ]
    yield order_step(excerpt)
    yield from growing(excerpt, order, tree)
    for branch in branches(tree, order, mined.count, mined.path.max_length):
        found[tuple(sorted(branch.itemset))] = branch.count
        yield from branch_steps(excerpt, branch)
    sentence, table = excerpt.result(found)
    yield Board([tree_chart(excerpt, tree, _("Done"))], sentence=sentence, tables=[table], line=END)


def replay(mined: Mined) -> Iterator[Board]:
    excerpt = Excerpt(mined)
    for board in steps(excerpt):
        yield replace(board, formula=f"{board.formula}\n{excerpt.legend()}".strip(), code=CODE)
