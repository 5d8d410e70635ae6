"""A Gaussian mixture: like K-Means, but each cluster has its own size and shape."""

import warnings
from dataclasses import dataclass

import numpy as np
from sklearn.exceptions import ConvergenceWarning
from sklearn.mixture import GaussianMixture

from algorithms.clustering.family import Clustering, check_k
from algorithms.sampling import sample_of
from algorithms.text import N_, UserError
from algorithms.work import Array, slices

ROW_LIMIT = 20_000
MOST_FULL_COLUMNS = 100
# A fit that does not converge is reported in the result's notes.
warnings.filterwarnings("ignore", category=ConvergenceWarning, module="sklearn.mixture")


@dataclass(frozen=True, eq=False, kw_only=True)
class MixtureFit(Clustering):
    model: GaussianMixture

    def predict(self, X: Array, new: Array) -> Array:
        return likeliest(self.model, new)

    def covariance_along(self, basis: Array) -> Array:
        """Each component's covariance in the plane of `basis`, shape (k, 2, 2)."""
        held, k = self.model.covariances_, self.model.n_components
        if self.model.covariance_type in ("full", "tied"):
            return np.broadcast_to(basis.T @ held @ basis, (k, basis.shape[1], basis.shape[1]))
        return np.asarray(basis.T * held.reshape(k, 1, -1) @ basis)


def likeliest(model: GaussianMixture, X: Array) -> Array:
    parts = slices(len(X), X.shape[1] + model.n_components)
    return np.concatenate([model.predict(X[rows]) for rows in parts])


def fit(X: Array, k: int, covariance_type: str = "full", seed: int = 0) -> MixtureFit:
    points = sample_of(X, ROW_LIMIT)
    check_k(points, k)
    if len(X) < 2:
        raise UserError(N_("A Gaussian mixture needs at least two rows."))
    if covariance_type in ("full", "tied") and X.shape[1] > MOST_FULL_COLUMNS:
        raise UserError(
            N_(
                "Tilted ellipses take at most {n} columns. Choose another shape, or reduce with PCA.",
                n=MOST_FULL_COLUMNS,
            )
        )
    try:
        model = GaussianMixture(k, covariance_type=covariance_type, random_state=seed).fit(points)
    except ValueError:
        raise UserError(
            N_("A component collapsed onto too few rows. Lower k, or standardise the data.")
        ) from None
    unsettled = N_("The mixture had not settled after 100 rounds of EM.")
    return MixtureFit(
        labels=likeliest(model, X),
        centres=model.means_,
        metrics={"bic": float(model.bic(points))},
        sample=len(points) if len(points) < len(X) else None,
        notes=() if model.converged_ else (unsettled,),
        model=model,
    )
