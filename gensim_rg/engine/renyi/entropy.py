"""Renyi entropy of a topic solution (Koltcov and Ignatenko 2020, Eq. 2 to 5)."""

from typing import Any

import numpy as np

from ...runtime.arrays import Floats, Integers
from ...runtime.kernels import summing_kernel

# A cell that equals 1/W must not pass the threshold by rounding.
_THRESHOLD_MARGIN = 1 + 1e-12


@summing_kernel
def above_threshold(topic: Floats) -> tuple[int, float]:
    """N_t and P_t: how many words of a topic have a probability above 1/W, and their sum."""
    threshold = _THRESHOLD_MARGIN / len(topic)
    number, mass = 0, 0.0
    for w in range(len(topic)):
        number += topic[w] > threshold
        mass += topic[w] if topic[w] > threshold else 0.0
    return number, mass


def density_and_energy(number: Any, mass: Any, num_topics: Any, num_words: int) -> tuple[Any, Any]:
    """rho (Eq. 2) and E (Eq. 3), from N_t and P_t summed over the topics."""
    with np.errstate(divide="ignore"):
        return number / (num_words * num_topics), -np.log(mass / num_topics)


def log_partition(density: Any, energy: Any, num_topics: Any) -> Any:
    """ln Z (Eq. 4)."""
    with np.errstate(divide="ignore"):
        return np.log(density) - energy / num_topics


def entropy(density: Any, energy: Any, num_topics: Any) -> Any:
    """S in nats: the first form of Eq. 5, which the authors compute. The second does not equal it."""
    return log_partition(density, energy, num_topics) / (1 / num_topics - 1)


def measure(phi: Floats, live: Integers) -> tuple[float, float]:
    """Density and energy of the `live` rows of topics x words probabilities."""
    number, mass = np.sum([above_threshold(phi[topic]) for topic in live], axis=0)
    return density_and_energy(number, mass, len(live), phi.shape[1])
