"""The Dirichlet priors of an exported model."""

import numpy as np
from scipy.optimize import minimize_scalar
from scipy.special import gammaln

from ...runtime.arrays import Floats
from ..tree import Cut

_ETA_RANGE = (1e-3, 1.0)
_LEAST_ALPHA = 1e-4  # a topic that has emptied still needs a proper prior


def positive_alpha(cut: Cut) -> Floats:
    """The cut's document-topic prior, as a new array that any library accepts."""
    return np.maximum(cut.alpha, _LEAST_ALPHA, dtype=np.float64)


def fit_eta(counts: Floats) -> float:
    """The symmetric topic-word prior under which (topics, words) counts are most likely.

    Maximises the Dirichlet-multinomial likelihood, to which empty cells add nothing.
    """
    cells, masses, num_words = counts[counts > 0], counts.sum(axis=1), counts.shape[1]

    def surprise(log_eta: float) -> float:
        eta = np.exp(log_eta)
        of_cells = gammaln(cells + eta).sum() - len(cells) * gammaln(eta)
        return float((gammaln(masses + num_words * eta) - gammaln(num_words * eta)).sum() - of_cells)

    return float(np.exp(minimize_scalar(surprise, bounds=np.log(_ETA_RANGE), options={"xatol": 0.01}).x))
