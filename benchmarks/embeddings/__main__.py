"""python -m benchmarks.embeddings CORPORA VECTORS [PART ...]"""

import json
from functools import partial
from importlib.metadata import version
from pathlib import Path

import click
import numpy as np

from gensim_rg.runtime.atomic import atomic_path

from ..accuracy.cache import code_version, measure
from ..accuracy.cases import Case
from ..accuracy.tables import miss, reaches
from ..markdown import markdown
from . import fitting, timing
from .tools import OURS, PEERS, TOOLS, evidence, run
from .vectors import GROUPS, cases, ladders

_PEER_ROWS = Path(__file__).with_name("peers.jsonl")


def _measured(tool: str, chosen: list[Case], left_out: dict) -> list[dict]:
    if tool not in PEERS:
        return measure(f"embeddings-{tool}-{code_version()}", partial(run, tool, left_out), chosen, 1)
    kept = {(row["tool"], row["name"]): row for row in map(json.loads, _PEER_ROWS.read_text().splitlines())}
    return [kept[tool, case.name] for case in chosen]


def _keep_peers(every: list[Case]) -> None:
    lines = []
    for tool in PEERS:
        facts = {"tool": tool, "version": version(tool)}
        rows = measure(f"embeddings-{tool}-{facts['version']}", partial(run, tool, {}), every, 1)
        lines += [json.dumps(facts | row) + "\n" for row in rows]
    with atomic_path(_PEER_ROWS) as path:
        path.write_text("".join(lines))


def _evidence(whole: list[Case]) -> list[dict]:
    return measure(f"embeddings-evidence-{code_version()}", evidence, whole + ladders(whole), 1)


def _fit(rows: list[dict]) -> list[str]:
    answers, lines = fitting.left_out(rows), []
    for group in dict.fromkeys(row["group"] for row in rows):
        own = [(row, *answers[row["name"]]) for row in rows if row["group"] == group]
        missed = np.mean([miss(row, size) for row, size, _ in own])
        lines.append((group, len(own), f"{missed:.2f}", sum(reaches(row, ends) for row, _, ends in own)))
    header = "Family left out", "Cases", "Miss", "Interval reaches truth"
    return [f"FOR_EMBEDDINGS = {fitting.fit(rows)}", markdown(header, lines)]


def _variants(results: dict[str, list[dict]]) -> dict[str, list[dict]]:
    variants = {}
    for tool, rows in results.items():
        if "left out" in rows[0]:
            variants[f"{tool}, family left out"] = [row | row["left out"] for row in rows]
        variants[tool] = rows
        if tool in PEERS:
            variants[f"{tool}, filled"] = [row | row["filled"] | {"outliers": 0} for row in rows]
    return variants


def _summary(results: dict[str, list[dict]]) -> list[str]:
    variants = _variants(results)
    ours = next(iter(variants.values()))

    def ahead(*names: str) -> str:
        rivals = list(zip(*(variants[name] for name in names), strict=True))
        wins = (
            sum(own[key] > max(row[key] for row in rows) for own, rows in zip(ours, rivals, strict=True))
            for key in ("ami", "ari")
        )
        return "{}, {}".format(*wins)

    lines = [
        (
            name,
            f"{np.mean([miss(row, row['answer']) for row in rows]):.2f}",
            *(f"{np.mean([row[key] for row in rows]):.3f}" for key in ("ami", "ari")),
            f"{np.mean([row['outliers'] for row in rows]):.0%}",
            sum(reaches(row, row["interval"]) for row in rows) if "interval" in rows[0] else "",
            "" if rows is ours else ahead(name),
        )
        for name, rows in variants.items()
    ]
    header = (
        "Tool",
        "Miss",
        "AMI",
        "ARI",
        "Unlabelled",
        "Interval reaches truth",
        "First row ahead by AMI, ARI",
    )
    filled = (f"{tool}, filled" for tool in PEERS)
    both = f"Ahead of both peers by AMI, ARI: {ahead(*PEERS)}; once they are filled: {ahead(*filled)}."
    return [markdown(header, lines), both]


def _each_corpus(results: dict[str, list[dict]]) -> str:
    def cell(row: dict) -> str:
        scores, doubt = row.get("filled", row), "" if row.get("is_clear", True) else "?"
        return f"{row['answer']}{doubt}: {scores['ami']:.2f}, {scores['ari']:.2f}"

    lines = [
        (
            rows[0]["name"],
            " or ".join("-".join(dict.fromkeys(f"{end:.0f}" for end in ends)) for ends in rows[0]["ranges"]),
            *map(cell, rows),
            f"{rows[0]['words_agreement']:.0%}" if "words_agreement" in rows[0] else "set aside",
        )
        for rows in zip(*results.values(), strict=True)
    ]
    return markdown(("Corpus", "Truth", *results, "Words agree"), lines)


@click.command()
@click.argument("corpora", type=click.Path(exists=True, path_type=Path))
@click.argument("vectors", type=click.Path(file_okay=False, path_type=Path))
@click.argument("parts", nargs=-1, type=click.Choice(["fit", *GROUPS, "peers", "small", "large"]))
@click.option("--tool", "timed", multiple=True, type=click.Choice([OURS, *PEERS]), help="Time only these.")
def main(corpora: Path, vectors: Path, parts: tuple[str, ...], timed: tuple[str, ...]) -> None:
    """Print the tables of the given parts. Missing vectors are encoded, and finished measurements reused."""
    groups = {group: cases(corpora, vectors, group) for group in GROUPS}
    for part in parts or GROUPS:
        if part == "fit":
            shown = _fit(_evidence(groups["english"]))
        elif part == "peers":
            _keep_peers([case for group in groups.values() for case in group])
            shown = [f"Wrote {_PEER_ROWS.name}."]
        elif part in ("small", "large"):
            shown = [timing.table(list(timed or (OURS, *PEERS)), groups["english"], part == "large")]
        else:
            left_out = fitting.left_out(_evidence(groups[part])) if part == "english" else {}
            results = {tool: _measured(tool, groups[part], left_out) for tool in TOOLS}
            shown = [*_summary(results), _each_corpus(results)]
        print(f"## {part}", *shown, sep="\n\n", end="\n\n", flush=True)


if __name__ == "__main__":
    main()
