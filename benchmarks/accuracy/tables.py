"""Measurements as Markdown tables."""

from collections import defaultdict
from collections.abc import Sequence
from typing import Any

import numpy as np
from sklearn.metrics import adjusted_rand_score

from gensim_rg.engine.coupling.replication import STABLE

from ..markdown import markdown
from .ours import VARIANTS, agree

PUBLISHED = ("raw", "tokenised")
WHOLE = (*PUBLISHED, "Debian")


def miss(row: dict, answer: Any) -> Any:
    """|log2| of the ratio between an answer, or an array of them, and the nearest right one."""
    return np.min([np.abs(np.log2(answer / np.clip(answer, *ends))) for ends in row["ranges"]], axis=0)


def reaches(row: dict, interval: Sequence[int]) -> bool:
    """Whether the interval meets a right range."""
    return any(interval[0] <= high and interval[1] >= low for low, high in row["ranges"])


def _grouped(rows: list[dict]) -> dict[str, list[dict]]:
    groups = defaultdict(list)
    for row in rows:
        groups[row["group"]].append(row)
    if all(name in groups for name in PUBLISHED):
        return {"raw and tokenised": [row for name in PUBLISHED for row in groups[name]], **groups}
    return groups


def _mean(values: list, form: str = ".2f") -> str:
    return format(np.mean(values), form)


def summary(rows: list[dict]) -> str:
    """How near the answers are, beside the best constant in hindsight and the entropy minimum."""
    lines = []
    for name, group in _grouped(rows).items():
        misses = np.array([miss(row, row["answer"]) for row in group])
        lines.append(
            (
                name,
                len(group),
                _mean(misses),
                _mean(np.minimum(misses, [miss(row, row["finest"]) for row in group])),
                f"{np.mean([miss(row, np.arange(1, 201)) for row in group], axis=0).min():.2f}",
                _mean([miss(row, row["entropy minimum"]) for row in group]),
                int((misses <= np.log2(1 / 0.9)).sum()),
                _mean(misses <= np.log2(1.5) + 1e-9, ".0%"),
                _mean([reaches(row, row["interval"]) for row in group], ".0%"),
                f"{np.median([row['interval'][1] / row['interval'][0] for row in group]):.1f}",
            )
        )
    header = "Corpora", "Cases", "Miss", "Better of it and `finest`", "Best constant", "Entropy minimum"
    return markdown(
        (*header, "Within 10%", "Within 1.5x", "Interval reaches truth", "Median high / low"), lines
    )


def topic_quality(rows: list[dict]) -> str:
    """How well the labels match, and whether stable topics match a class more often than the others."""
    lines = []
    for name, group in _grouped(rows).items():
        is_stable = np.concatenate([row["stability"] for row in group]) > STABLE
        matches = np.concatenate([row["matches_a_class"] for row in group])
        shares = (f"{matches[kind].mean():.0%} of {kind.sum()}" for kind in (is_stable, ~is_stable))
        lines.append((name, *(_mean([row[key] for row in group], ".3f") for key in ("ami", "ari")), *shares))
    return markdown(("Corpora", "AMI", "ARI", "Stable topics that match a class", "Unstable ones"), lines)


def by_verdict(rows: list[dict]) -> str:
    """Whether "no clear number" marks the worse answers."""
    lines = []
    for verdict, is_clear in (("A number", True), ("No clear number", False)):
        group = [row for row in rows if row["is_clear"] == is_clear]
        misses, matches = [miss(row, row["answer"]) for row in group], [row["ari"] for row in group]
        lines.append((verdict, len(group), _mean(misses), _mean(matches)))
    return markdown(("Verdict", "Corpora", "Miss", "ARI"), lines)


def each_corpus(rows: list[dict]) -> str:
    lines = [
        (
            row["name"],
            " or ".join("-".join(dict.fromkeys(f"{end:.0f}" for end in ends)) for ends in row["ranges"]),
            row["answer"],
            "{}-{}".format(*row["interval"]),
            row["finest"],
            f"{row['ami']:.2f}",
            f"{row['ari']:.2f}",
        )
        for row in rows
    ]
    return markdown(("Corpus", "Truth", "Answer", "Interval", "`finest`", "AMI", "ARI"), lines)


def two_seeds(first: list[dict], second: list[dict]) -> str:
    pairs = list(zip(first, second, strict=True))
    alike = [adjusted_rand_score(a["labels"], b["labels"]) for a, b in pairs]
    same = sum(
        max(a["answer"], b["answer"]) <= max(1.25 * (low := min(a["answer"], b["answer"])), low + 1)
        for a, b in pairs
    )
    line = len(pairs), _mean(alike), f"{min(alike):.2f}", same
    return markdown(("Corpora", "ARI between two seeds", "The least", "Answers within 25% (or 1)"), [line])


def variants(rows: list[dict]) -> str:
    lines = [(row["name"], *row["answers"], "yes" if agree(row["answers"]) else "no") for row in rows]
    return markdown(("Corpus", *VARIANTS, "Within 25% (or 1) of their median"), lines)


def beside_baselines(rows: list[dict]) -> str:
    """Each row's `methods` hold other tools' answers."""
    groups = _grouped(rows)
    answers = {
        "gensim_rg": lambda row: row["answer"],
        **{
            name: lambda row, name=name: row["methods"][name]["answer"] for name in rows[0].get("methods", ())
        },
    }
    lines = [
        (
            method,
            *(_mean([miss(row, answer(row)) for row in group]) for group in groups.values()),
            _mean([miss(row, answer(row)) <= np.log2(1.5) + 1e-9 for row in rows], ".0%"),
        )
        for method, answer in answers.items()
    ]
    return markdown(
        ("Method", *(f"Miss, {len(g)} {name}" for name, g in groups.items()), "Within 1.5x"), lines
    )
