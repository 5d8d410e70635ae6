"""A visitor's settings, kept across pages and mirrored in the address bar."""

from collections.abc import Hashable, Mapping, Sequence
from dataclasses import dataclass, field

import streamlit as st

# These follow the visitor from page to page. Every other setting stays with its lab.
DATA_SETTINGS = frozenset(
    {"dataset", "n_samples", "noise", "label_noise", "data_seed", "features", "target", "scale"}
    | {"missing", "log", "reduce_to", "test_size", "split_seed", "split", "split_by", "task"}
    | {"drawing"}
    | {"encoding", "separator", "decimal", "header", "marker", "sheet", "as_number", "as_category"}
    | {"header_rows", "not_missing", "kept_rows", "skipped_rows", "read_rows", "sample"}
    | {"as_text", "as_date", "as_identifier", "as_read"}
    | {"compute", "where", "per", "summary", "date_order"}
    | {"per_date", "per_order", "per_amount", "per_item"}
)
# These are about how the page is shown, and cannot be hidden.
VIEW_SETTINGS = frozenset({"lang", "projector", "hide", "sliders"})
VISITOR_SETTINGS = frozenset({"lang", "projector"})  # those of them that follow the visitor
VIEW_SCOPE = "view settings"
FROM_LINK = "link"  # the context of a value that no control has read yet

Tokens = list[str]


@dataclass
class Memory:
    # scope -> name -> the context in which it was chosen -> tokens
    chosen: dict[str, dict[str, dict[Hashable, Tokens]]] = field(default_factory=dict)
    address: tuple[str, dict[str, Tokens]] | None = None  # the last one read or written
    written: set[int] = field(default_factory=set)  # hashes of the addresses in the history
    touched: bool = False  # a control started this run
    crossed: bool = False  # the browser sent its address while a newer one was on its way there


class Link:
    def __init__(self, page: str) -> None:
        self.page = page
        self.memory: Memory = st.session_state.setdefault("_memory", Memory())
        self.in_use: dict[str, Tokens] = {}
        self.supplied: Mapping[str, Tokens] = {}  # by a lesson's step, where the link is silent
        query = {name: st.query_params.get_all(name) for name in st.query_params}
        # If a control started this run, the browser may still hold an older address, so ignore it.
        if query and (page, query) != self.memory.address:
            if self.memory.touched:
                self.memory.crossed = True
            else:
                self.open(query)
        self.memory.address, self.memory.touched = (page, query), False

    def open(self, query: dict[str, Tokens]) -> None:
        """Apply a link's settings. Any setting that it leaves out returns to its default."""
        self.memory.chosen[self.page] = {}
        # The back button can leave the projector view. A link to an example stays in it.
        if self.hash_of(query) in self.memory.written:
            self.slot("projector").clear()
        if "dataset" in query:
            self.memory.chosen["data settings"] = {}
        for name, tokens in query.items():
            self.slot(name)[FROM_LINK] = tokens

    def hash_of(self, query: Mapping[str, Tokens]) -> int:
        return hash((self.page, frozenset((name, *tokens) for name, tokens in query.items())))

    def algorithm(self) -> str:
        """The one that was asked for, if any. The data's controls come first, and may depend on it."""
        slot = self.slot("algorithm")
        return (slot.get(FROM_LINK) or slot.get(()) or [""])[-1]

    def slot(self, name: str) -> dict[Hashable, Tokens]:
        scope = self.page
        if name in DATA_SETTINGS:
            scope = "data settings"
        elif name in VISITOR_SETTINGS:
            scope = VIEW_SCOPE
        return self.memory.chosen.setdefault(scope, {}).setdefault(name, {})

    def choose(self, name: str, tokens: Sequence[str], context: Hashable = FROM_LINK) -> None:
        self.slot(name)[context] = list(tokens)
        self.memory.touched = True

    def write(self, finished: bool) -> None:
        """Put every setting into the address. Defaults go too, as a later version may change them."""
        query = {name: tokens for name, tokens in self.in_use.items() if tokens}
        assert self.memory.address
        if not finished:
            # The page stopped early, perhaps to ask for a file. Its other settings still wait.
            waiting = self.memory.address[1].items()
            query |= {name: tokens for name, tokens in waiting if FROM_LINK in self.slot(name)}
        if query != self.memory.address[1] or self.memory.crossed:
            st.query_params.from_dict(query)
            self.memory.crossed = False
        self.memory.written.add(self.hash_of(query))
        self.memory.address, self.memory.touched = (self.page, query), False

    def data_query(self) -> dict[str, Tokens]:
        """The data settings in use, for a link to another lab."""
        return {name: tokens for name, tokens in self.in_use.items() if name in DATA_SETTINGS}
