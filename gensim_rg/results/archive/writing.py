"""Saving a suggestion."""

import json
import os
from typing import TYPE_CHECKING, Any

import numpy as np

from ...runtime.atomic import atomic_path
from ..prevalence.scores import scores_to_save
from .layout import CURVE_ARRAYS, EVIDENCE_ARRAYS, HEADER, SPARSE_ARRAYS, VERSION

if TYPE_CHECKING:
    from ..suggestion import Suggestion


def save(suggestion: "Suggestion", path: str | os.PathLike[str]) -> None:
    """See `Suggestion.save`."""
    header = json.dumps(_header(suggestion), default=lambda value: value.tolist())
    arrays: dict[str, Any] = {HEADER: np.frombuffer(header.encode(), np.uint8)}
    arrays |= {name: array for name, array in _arrays(suggestion).items() if array is not None}
    # Given a name instead of a stream, NumPy would append ".npz" to it.
    with atomic_path(path) as scratch, scratch.open("wb") as stream:
        np.savez(stream, **arrays)


def _header(suggestion: "Suggestion") -> dict[str, Any]:
    tree = suggestion.tree
    return {
        "version": VERSION,
        "num_topics": suggestion.num_topics,
        "interval": suggestion.interval,
        "finest": suggestion.finest,
        "is_clear": suggestion.is_clear,
        "scales": suggestion.scales,
        "criterion": suggestion.criterion,
        "tree_source": suggestion.tree_source,
        "block_model_levels": suggestion.block_model_levels,
        "warnings": suggestion.warnings,
        "record": suggestion.record,
        "file_name": suggestion.file_name,
        "chosen_size": suggestion.chosen_size,
        "lacks": suggestion.lacks,
        "names": list(suggestion.given_names.items()),
        "estimates": [
            {
                "name": name,
                "num_topics": each.num_topics,
                "interval": each.interval,
                "method": each.curve.method,
            }
            for name, each in suggestion.estimates.items()
        ],
        "num_stages": len(tree.stages),
        "num_documents": tree.num_documents,
        "usage_documents": tree.usage.num_documents if tree.usage else None,
        "vocabulary": tree.vocabulary,
    }


def _arrays(suggestion: "Suggestion") -> dict[str, Any]:
    tree = suggestion.tree
    arrays = {"support": suggestion.support, "linkage": tree.linkage, "leaves": tree.leaves}
    arrays |= {"salience": tree.word_salience, "scores": scores_to_save(suggestion)}
    if tree.whitening is not None:
        arrays |= {f"whitening.{name}": value for name, value in vars(tree.whitening).items()}
    if suggestion.evidence is not None:
        arrays |= {f"evidence.{name}": getattr(suggestion.evidence, name) for name in EVIDENCE_ARRAYS}
    if tree.usage is not None:
        arrays |= {"usage.dfs": tree.usage.dfs, "usage.cfs": tree.usage.cfs}
    for i, estimate in enumerate(suggestion.estimates.values()):
        arrays[f"estimate{i}.support"] = estimate.support
        for name in (*CURVE_ARRAYS, "linkage", "leaves"):
            arrays[f"estimate{i}.{name}"] = getattr(estimate.curve, name)
    for i, stage in enumerate(tree.stages):
        arrays |= {f"stage{i}.{name}": getattr(stage, name) for name in ("nodes", "alpha", "stability")}
        arrays |= {f"stage{i}.{name}": getattr(stage.counts, name) for name in SPARSE_ARRAYS}
        if stage.centroids is not None:
            arrays |= {f"stage{i}.centroids.{name}": value for name, value in vars(stage.centroids).items()}
    return arrays
