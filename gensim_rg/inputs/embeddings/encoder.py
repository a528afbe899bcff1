"""Encoding text with a sentence-transformers model, and keeping the vectors for the next run."""

import os
import zipfile
from functools import lru_cache
from hashlib import blake2b
from pathlib import Path
from typing import Any

import numpy as np

from ...runtime.arrays import Floats
from ...runtime.atomic import atomic_path
from ...runtime.outputs import check_outputs
from ...runtime.progress import progress
from ..rows import Rows
from ..vocabulary import words_or_ids

_TEXTS_PER_STEP = 256
_DIGEST_BYTES = 16


class Encoder:
    """A model's name or folder, or a loaded model, which has no `name` to record."""

    def __init__(self, model: Any, cache: str | os.PathLike[str] | None = None) -> None:
        self._model, self._cache = model, None if cache is None else Path(cache).expanduser()
        self.name: str | None = None
        if isinstance(model, str | os.PathLike):
            path = Path(model).expanduser()
            self.name = str(path.resolve()) if model and path.is_dir() else os.fspath(model)
            if not (model and (path.is_dir() or (isinstance(model, str) and model[0] not in "./\\~"))):
                raise ValueError(
                    f"There is no encoder's folder {self.name!r}. Give embeddings= (--embeddings) a folder, "
                    "a model's name or vectors."
                )
        elif cache is not None:
            raise ValueError(
                "embedding_cache needs the encoder's name or folder, to tell whose vectors it has."
            )
        check_outputs([self._cache], [])

    def encode(self, rows: Rows) -> Floats:
        """A vector for each row. Each text is encoded once, and not at all if the cache has it."""
        if rows.origin.texts is None and rows.vocabulary in (None, words_or_ids(None, rows.num_words)):
            raise ValueError("An encoder needs text, and these documents are word ids. Pass text or vectors.")
        known, keys, missing = self._read_cache(), [], {}
        for batch in rows.texts():
            for text in batch:
                keys.append(key := blake2b(text.encode(errors="replace"), digest_size=_DIGEST_BYTES).digest())
                if key not in known:
                    missing[key] = text
        if missing:
            self._encode_into(known, missing)
        return np.array([known[key] for key in keys], np.float32)

    def _encode_into(self, known: dict[bytes, Floats], texts: dict[bytes, str]) -> None:
        model, num_before = self._model if self.name is None else _load(self.name), len(known)
        keys = sorted(texts, key=lambda key: (len(texts[key]), key))  # texts of like length need less padding
        try:
            with progress("Encoding documents", total=len(keys)) as bar:
                for start in range(0, len(keys), _TEXTS_PER_STEP):
                    step = keys[start : start + _TEXTS_PER_STEP]
                    batch = [texts[key].encode(errors="replace").decode() for key in step]
                    vectors = np.asarray(model.encode(batch), np.float32)
                    if vectors.ndim != 2 or len(vectors) != len(batch):
                        raise ValueError(
                            f"The encoder gave an array of shape {vectors.shape} for {len(batch)} texts. "
                            "Its encode(texts) must return one vector for each."
                        )
                    known.update(zip(step, vectors, strict=True))
                    bar.update(len(step))
        finally:  # so that an interrupted run goes on where it stopped
            if len(known) > num_before:
                self._write_cache(known)

    def _read_cache(self) -> dict[bytes, Floats]:
        if self._cache is None or not self._cache.exists():
            return {}
        try:
            with self._cache.open("rb") as stream, np.lib.npyio.NpzFile(stream, allow_pickle=False) as kept:
                name, keys, vectors = str(kept["encoder"]), kept["keys"], kept["vectors"]
        except (zipfile.BadZipFile, KeyError, ValueError, EOFError):
            raise ValueError(f"{self._cache} is not an embedding cache. Name a new file.") from None
        if name != self.name:
            raise ValueError(f"{self._cache} holds vectors from {name}, not {self.name}. Name a new file.")
        return dict(zip(map(bytes, keys), vectors, strict=True))

    def _write_cache(self, known: dict[bytes, Floats]) -> None:
        if self._cache is not None:
            keys = np.frombuffer(b"".join(known), np.uint8).reshape(-1, _DIGEST_BYTES)
            with atomic_path(self._cache) as scratch, scratch.open("wb") as stream:
                np.savez(stream, encoder=str(self.name), keys=keys, vectors=np.array(list(known.values())))


@lru_cache(maxsize=1)
def _load(name: str) -> Any:
    try:
        from sentence_transformers import SentenceTransformer
    except ImportError as error:
        raise ValueError(
            f"Encoding with {name} needs sentence-transformers: pip install sentence-transformers. "
            "Or give vectors as embeddings= (--embeddings FILE.npy)."
        ) from error
    try:
        return SentenceTransformer(name, trust_remote_code=False)
    except (OSError, ValueError) as error:
        raise ValueError(
            f"Cannot load the encoder {name}; check its name or folder, or pass vectors. {error}"
        ) from error
