"""From any `random_state` to a seed, and from a seed to random streams of our own."""

import copy
import numbers
import secrets
import zlib

import numpy as np

from .limits import whole_number

RandomState = int | np.random.RandomState | np.random.Generator | None

_SEED_BITS = 31  # every library that we call takes a seed of this size


def as_seed(random_state: RandomState) -> int:
    """A seed that can be recorded. None draws a fresh one, and a generator is read without advancing."""
    if random_state is None:
        return secrets.randbits(_SEED_BITS)
    if isinstance(random_state, np.random.RandomState):
        return int(copy.deepcopy(random_state).randint(2**_SEED_BITS, dtype=np.int64))
    if isinstance(random_state, np.random.Generator):
        return draw_seed(copy.deepcopy(random_state))
    if not isinstance(random_state, numbers.Integral):
        raise TypeError(
            "random_state must be a whole number, None, or a NumPy RandomState or Generator, "
            f"not {random_state!r}."
        )
    return whole_number("random_state", random_state, 0)


def stream(seed: int, purpose: str, *indices: int) -> np.random.Generator:
    """A generator independent of those for other purposes or indices, and of the user's own.

    `default_rng(seed)` would not do: the user may have drawn or ordered the corpus with that very stream.
    """
    key = (zlib.crc32(f"gensim_rg {purpose}".encode()), *indices)
    return np.random.default_rng(np.random.SeedSequence(seed, spawn_key=key))


def draw_seed(rng: np.random.Generator) -> int:
    """A seed for another model or library."""
    return int(rng.integers(1, 2**_SEED_BITS))


def library_seed(seed: int) -> int:
    """The seed itself wherever gensim and tomotopy accept it, so that their users can repeat a fit."""
    return seed if seed < 2**32 else draw_seed(stream(seed, "library"))
