"""The picture that both predicting labs draw: the rows, over the model's output."""

from collections.abc import Callable
from typing import Any

import numpy as np
import plotly.express as px
from sklearn.decomposition import PCA

from algorithms.work import Array
from benchmarks.baselines.data import DRAWN, Data


def boundary(data: Data, output: Callable[[Array], Array], pixels: int, **style: Any) -> Any:
    X, y = data.X, data.y[:DRAWN]
    colour = y if y.dtype.kind == "f" else y.astype(str)
    if X.shape[1] == 1:
        across = np.linspace(X.min(), X.max(), pixels)
        picture = px.scatter(x=X[:DRAWN, 0], y=y, color=colour, **style)
        return picture.add_scatter(x=across, y=output(across[:, None]))
    pca = PCA(2).fit(X) if X.shape[1] > 2 else None
    points = pca.transform(X[:DRAWN]) if pca else X[:DRAWN]
    across, up = np.linspace(points.min(axis=0), points.max(axis=0), pixels).T
    grid = np.dstack(np.meshgrid(across, up)).reshape(-1, 2)
    z = output(pca.inverse_transform(grid) if pca else grid).reshape(pixels, pixels)
    picture = px.scatter(x=points[:, 0], y=points[:, 1], color=colour, **style)
    return picture.add_heatmap(x=across, y=up, z=z, opacity=0.4, showscale=False)


def output_of(model: Any) -> Callable[[Array], Array]:
    if len(getattr(model, "classes_", ())) == 2 and hasattr(model, "predict_proba"):
        return lambda X: model.predict_proba(X)[:, 1]
    return model.predict
