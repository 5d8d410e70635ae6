"""A typed name belongs to a group of rows, whichever number its cluster has now."""

from collections.abc import Hashable
from dataclasses import dataclass

import numpy as np
import streamlit as st

from algorithms.clustering.matching import same_groups
from algorithms.params import Text
from algorithms.text import N_
from algorithms.work import Array
from datasets import Prepared
from datasets.dataset import digest
from ui.controls.panel import Panel
from ui.controls.resets import source_of

NAMED_CLUSTERS = 20


def name_params(count: int) -> list[Text]:
    """A text setting for each cluster's name, which resets when the clusters change."""
    about = N_("A name for this cluster in the charts and exports.")
    return [
        Text(f"name_{each}", N_("Cluster {n}", n=each), about, "", resets_with=("clusters",))
        for each in range(min(count, NAMED_CLUSTERS))
    ]


@dataclass(frozen=True)
class Named:
    """A clustering whose names were on screen."""

    key: str
    source: Hashable
    table: Hashable  # row numbers can be compared only while this stays
    labels: Array  # of every row of the table
    params: list[Text]


def following_rows(panel: Panel, params: list[Text], data: Prepared, labels: Array) -> list[Text]:
    """The clusters' name settings, which take over the names of the same groups of rows."""
    everywhere = np.full(len(data.dataset.frame), -1, dtype=np.int32)
    everywhere[data.rows] = labels
    kept = panel.values.get("where"), data.dataset.per
    table = panel.values.get("file", data.dataset.key), len(everywhere), kept
    key = digest(table, everywhere.tobytes())
    now = Named(key, source_of(panel.values), table, everywhere, params)
    before = st.session_state.get(f"_named_{panel.link.page}", now)
    if before.key != key and before.source == now.source:
        transfer_names(panel, before, now)
    st.session_state[f"_named_{panel.link.page}"], panel.derived["clusters"] = now, key
    return params


def transfer_names(panel: Panel, before: Named, now: Named) -> None:
    names = {
        cluster: tokens
        for cluster, param in enumerate(before.params)
        if (tokens := panel.link.slot(param.name).get((before.key,)))
    }
    matches = same_groups(before.labels, now.labels) if names and before.table == now.table else {}
    for cluster, tokens in names.items():
        panel.resets.forget(before.params[cluster].name)
        if matches.get(cluster, len(now.params)) < len(now.params):
            panel.link.slot(now.params[matches[cluster]].name)[(now.key,)] = tokens
        elif tokens[-1].strip():
            panel.resets.tell(before.params[cluster].label, tokens)
