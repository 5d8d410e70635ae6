"""Which pictures go with which algorithm. One without an entry gets the defaults."""

from typing import Any

from algorithms.text import N_
from ui.charts.board import Board
from ui.labs.clustering.figures import (
    agnes_replay,
    birch,
    choosing,
    dbscan,
    dbscan_replay,
    dbscan_tools,
    dendrogram,
    diana_replay,
    gmm,
    hdbscan,
    kmeans,
    kmeans_replay,
    kmedoids,
    minibatch,
    quality,
    spectral,
)
from ui.labs.clustering.figures.lasso import with_lasso
from ui.labs.clustering.figures.silhouette import with_silhouette
from ui.labs.clustering.scene import Display, Extra, Scene

PROBE = Extra(N_("Where would a new point go?"), kmeans.probe_board, [kmeans.PROBE])
DISPLAYS = {
    "kmeans": Display(
        kmeans.picture,
        choosing.elbow_diagnosis,
        kmeans.sse_headline,
        kmeans_replay.replay,
        {"starts": Extra(N_("Does the start matter?"), kmeans.starts_board), "probe": PROBE},
    ),
    "minibatch": Display(
        kmeans.centres_chart, minibatch.diagnosis, kmeans.sse_headline, extras={"probe": PROBE}
    ),
    "kmedoids": Display(
        kmedoids.picture, choosing.elbow_diagnosis, kmedoids.headline, kmedoids.replay
    ),
    "agnes": Display(
        diagnosis=dendrogram.diagnosis, replay=agnes_replay.replay, advice=dendrogram.advice
    ),
    "diana": Display(
        diagnosis=dendrogram.diagnosis,
        headline=dendrogram.divisive_headline,
        replay=diana_replay.replay,
        advice=dendrogram.advice,
    ),
    "birch": Display(birch.picture, birch.diagnosis, birch.headline, birch.replay),
    "dbscan": Display(
        dbscan.picture,
        dbscan.diagnosis,
        dbscan.noise_headline,
        dbscan_replay.replay,
        {
            "map": Extra(N_("Which eps and MinPts?"), dbscan_tools.map_board),
            "reach": Extra(
                N_("Are two points connected?"), dbscan_tools.reach_board, [dbscan_tools.PAIR]
            ),
        },
    ),
    "hdbscan": Display(diagnosis=hdbscan.diagnosis, headline=dbscan.noise_headline),
    "spectral": Display(
        diagnosis=spectral.diagnosis, replay=spectral.replay, advice=spectral.advice
    ),
    "gmm": Display(gmm.picture, gmm.diagnosis, gmm.headline, advice=gmm.advice),
}


def display_of(algorithm: str) -> Display:
    return DISPLAYS.get(algorithm, Display())


def choosing_board(scene: Scene[Any]) -> Board:
    advice = display_of(scene.settings["algorithm"]).advice
    return choosing.choosing_board(scene, advice(scene) if advice else {})


def overview(scene: Scene[Any]) -> Board:
    display = display_of(scene.settings["algorithm"])
    diagnostic, sentence = (display.diagnosis or quality.silhouette_diagnosis)(scene)
    numbers = quality.headline(scene, display.headline(scene) if display.headline else None)
    board = Board([with_lasso(display.picture(scene)), diagnostic], numbers, sentence)
    return with_silhouette(scene, board)
