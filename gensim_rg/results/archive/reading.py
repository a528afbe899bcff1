"""Opening a saved suggestion."""

import json
import os
import zipfile
import zlib
from collections.abc import Mapping
from pathlib import Path
from typing import Any, BinaryIO

import numpy as np
from scipy import sparse

from ...engine.coupling.support import Evidence
from ...engine.embeddings.classifier import Centroids, Whitening
from ...engine.tree import Stage
from ...inputs.usage import WordUsage
from ..curve import Curve
from ..suggestion import Estimate, Suggestion
from ..tree import TopicTree
from .layout import CURVE_ARRAYS, EVIDENCE_ARRAYS, HEADER, SPARSE_ARRAYS, VERSION, VERSION_1_LACKS

_ZIP_SIGNATURE = b"PK\x03\x04"
_DAMAGE = (
    zipfile.BadZipFile,
    zlib.error,
    EOFError,
    OSError,
    RuntimeError,
    LookupError,
    TypeError,
    ValueError,
)


class _Refusal(Exception):
    """The file is intact, but it is not one that we can open."""


def load(path: str | os.PathLike[str]) -> Suggestion:
    """Open a file written by `Suggestion.save`. It holds no pickle, so loading runs none of its content.

    The result plots and exports exactly as the saved one did. Its `corpus` is None, so its report lacks
    held-out likelihood and coherence.
    """
    with Path(path).open("rb") as stream:
        try:
            return _read(stream)
        except _Refusal as refusal:
            raise ValueError(f"{path} {refusal}") from None
        except _DAMAGE as error:
            raise ValueError(f"{path} is truncated or damaged ({error}). Copy or save it again.") from error


def _read(stream: BinaryIO) -> Suggestion:
    foreign = _Refusal("was not written by Suggestion.save, whose files are the only ones that load opens.")
    if not _ZIP_SIGNATURE.startswith(stream.read(len(_ZIP_SIGNATURE))):
        raise foreign
    with np.lib.npyio.NpzFile(stream, allow_pickle=False) as arrays:
        if HEADER not in arrays:
            raise foreign
        if zipfile.ZipFile(stream).testzip() is not None:
            raise ValueError("a checksum does not match")
        header = json.loads(arrays[HEADER].tobytes())
        if header["version"] > VERSION:
            raise _Refusal(
                f"has format version {header['version']}, and this gensim_rg reads up to {VERSION}. "
                "It comes from a newer release: upgrade gensim_rg."
            )
        return _suggestion(header, arrays)


def _suggestion(header: dict[str, Any], arrays: Mapping[str, Any]) -> Suggestion:
    estimates = {
        entry["name"]: _estimate(entry, arrays, f"estimate{i}.")
        for i, entry in enumerate(header["estimates"])
    }
    vocabulary = tuple(header["vocabulary"])
    stages = tuple(_stage(arrays, f"stage{i}.", len(vocabulary)) for i in range(header["num_stages"]))
    usage = _usage(header, arrays)
    tree = TopicTree(
        arrays["linkage"],
        arrays["leaves"],
        stages,
        vocabulary,
        header["num_documents"],
        usage,
        arrays.get("salience"),
        _whitening(arrays),
    )
    if tree.linkage.shape != (tree.size - 1, 4) or len(stages[0].nodes) != tree.size:
        raise ValueError("its tree and its topics do not match")
    # A node made from a later one would send walks of the tree round for ever.
    if not (tree.size + np.arange(tree.size - 1) > tree.linkage[:, :2].T).all():
        raise ValueError("its merges do not form a tree")
    scores = arrays.get("scores")
    if scores is not None and scores.shape[:-1] != (len(vocabulary),):
        raise ValueError("its scores and its words do not match")
    return Suggestion(
        num_topics=header["num_topics"],
        interval=_pair(header["interval"]),
        scales=tuple(header["scales"]),
        estimates=estimates,
        criterion=header["criterion"],
        support=arrays.get("support"),
        tree=tree,
        tree_source=header["tree_source"],
        block_model_levels=tuple(map(_pair, header["block_model_levels"])),
        warnings=tuple(header["warnings"]),
        record=header["record"],
        finest=header.get("finest"),
        is_clear=header.get("is_clear", True),
        evidence=_evidence(arrays),
        file_name=header.get("file_name", ""),
        saved_scores=scores,
        chosen_size=header.get("chosen_size"),
        lacks=VERSION_1_LACKS if header["version"] == 1 else tuple(header.get("lacks", ())),
        given_names={int(node): str(name) for node, name in header.get("names", ())},
    )


def _evidence(arrays: Mapping[str, Any]) -> Evidence | None:
    if "evidence.sizes" not in arrays:
        return None
    return Evidence(**{name: arrays[f"evidence.{name}"] for name in EVIDENCE_ARRAYS})


def _usage(header: dict[str, Any], arrays: Mapping[str, Any]) -> WordUsage | None:
    if header.get("usage_documents") is None:  # as in all files of version 1
        return None
    usage = WordUsage(arrays["usage.dfs"], arrays["usage.cfs"], header["usage_documents"])
    if not usage.dfs.shape == usage.cfs.shape == (len(header["vocabulary"]),):
        raise ValueError("its frequencies and its words do not match")
    return usage


def _estimate(entry: dict[str, Any], arrays: Mapping[str, Any], prefix: str) -> Estimate:
    curve = Curve(
        **{name: arrays[prefix + name] for name in CURVE_ARRAYS},
        method=entry["method"],
        linkage=arrays.get(prefix + "linkage"),
        leaves=arrays.get(prefix + "leaves"),
    )
    return Estimate(entry["num_topics"], _pair(entry["interval"]), curve, arrays.get(prefix + "support"))


def _stage(arrays: Mapping[str, Any], prefix: str, num_words: int) -> Stage:
    nodes = arrays[prefix + "nodes"]
    counts = sparse.csr_array(tuple(arrays[prefix + name] for name in SPARSE_ARRAYS), (len(nodes), num_words))
    counts.check_format(full_check=True)  # SciPy would follow a wrong index out of bounds
    return Stage(
        nodes,
        counts,
        arrays[prefix + "alpha"],
        arrays.get(prefix + "stability"),
        _centroids(arrays, prefix + "centroids."),
    )


def _whitening(arrays: Mapping[str, Any]) -> Whitening | None:
    if "whitening.centre" not in arrays:
        return None
    return Whitening(arrays["whitening.centre"], arrays["whitening.matrix"])


def _centroids(arrays: Mapping[str, Any], prefix: str) -> Centroids | None:
    if "whitening.centre" not in arrays:
        return None
    return Centroids(arrays[prefix + "sums"], arrays[prefix + "sizes"], float(arrays[prefix + "sharpness"]))


def _pair(values: list[int]) -> tuple[int, int]:
    first, second = values
    return first, second
