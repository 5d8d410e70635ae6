"""FP-growth: pack the baskets into a tree, then mine each item's conditional tree."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass

from algorithms.rules.baskets import Baskets
from algorithms.rules.itemsets import Itemsets, from_counts
from algorithms.text import N_, UserError
from algorithms.work import Work

MOST_NODES = 1_000_000
Path = tuple[list[int], int]  # items from the root down, and how many baskets took that way


class Tree:
    """Node 0 is the root. Plain lists take a fraction of the memory of an object a node."""

    def __init__(self) -> None:
        self.items, self.parents, self.counts = [-1], [0], [0]
        self.children: dict[int, int] = {}  # a parent and an item, packed into one number
        self.nodes_of: dict[int, list[int]] = defaultdict(list)  # the header table

    def add(self, items: Iterable[int], count: int = 1) -> int:
        """Follow or grow a path from the root. Returns its last node."""
        node = 0
        for item in items:
            child = self.children.get(edge := item << 24 | node)
            if child is None:
                child = self.children[edge] = len(self.items)
                self.items.append(item)
                self.parents.append(node)
                self.counts.append(0)
                self.nodes_of[item].append(child)
            self.counts[child] += count
            node = child
        return node

    def base(self, item: int) -> list[Path]:
        """The conditional pattern base: the path above each of the item's nodes."""
        paths, parents, items = [], self.parents, self.items
        for node in self.nodes_of[item]:
            path, above = [], parents[node]
            while above:
                path.append(items[above])
                above = parents[above]
            paths.append((path[::-1], self.counts[node]))
        return paths


@dataclass(frozen=True)
class Branch:
    """One frequent itemset, and the conditional tree from which longer ones grow."""

    itemset: tuple[int, ...]  # the newest item first
    count: int
    source: Tree
    base: list[Path]
    totals: dict[int, int]  # of each item in the base
    tree: Tree


@dataclass(frozen=True)
class Growth:
    nodes: int
    conditional_trees: int
    conditional_nodes: int


def frequent_items(baskets: Baskets, floor: int) -> list[int]:
    return [item for item in baskets.by_frequency if baskets.counts[item] >= floor]


def ordered(baskets: Baskets, order: Sequence[int]) -> Iterator[list[int]]:
    """Each basket with only these items, in this order."""
    rank = {item: place for place, item in enumerate(order)}
    for basket in range(len(baskets)):
        yield sorted((item for item in baskets.row(basket) if item in rank), key=rank.__getitem__)


def branches(
    tree: Tree, order: Sequence[int], floor: int, max_length: int, suffix: tuple[int, ...] = ()
) -> Iterator[Branch]:
    for item in reversed(order):
        itemset, conditional = (item, *suffix), Tree()
        base = [] if len(itemset) == max_length else tree.base(item)
        totals: dict[int, int] = defaultdict(int)
        for path, count in base:
            for each in path:
                totals[each] += count
        frequent = {each for each, total in totals.items() if total >= floor}
        for path, count in base if frequent else ():
            conditional.add(filter(frequent.__contains__, path), count)
        count = sum(tree.counts[node] for node in tree.nodes_of[item])
        yield Branch(itemset, count, tree, base, totals, conditional)
        if frequent:
            remaining = [each for each in order if each in frequent]
            yield from branches(conditional, remaining, floor, max_length, itemset)


def fp_growth(baskets: Baskets, floor: int, max_length: int = 0) -> Work[tuple[Itemsets, Growth]]:
    """The itemsets in at least `floor` baskets, and the work done."""
    order, tree = frequent_items(baskets, floor), Tree()
    for index, basket in enumerate(ordered(baskets, order)):
        if index % 1000 == 0:
            yield 0.2 * index / len(baskets)
        tree.add(basket)
        if len(tree.items) > MOST_NODES:
            raise UserError(
                N_("The FP-tree passes the limit of {most:,} nodes. Use Apriori.", most=MOST_NODES)
            )
    counts, items_done, trees, nodes = {}, 0, 0, 0
    for branch in branches(tree, order, floor, max_length):
        counts[tuple(sorted(branch.itemset))] = branch.count
        size = len(branch.tree.items) - 1
        items_done += len(branch.itemset) == 1
        trees += size > 0
        nodes += size
        yield 0.2 + 0.8 * items_done / len(order)
    growth = Growth(len(tree.items) - 1, trees, nodes)
    return from_counts(baskets, counts, floor, max_length), growth
