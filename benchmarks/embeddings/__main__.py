"""python -m benchmarks.embeddings CORPORA VECTORS [PART ...]"""

from functools import partial
from pathlib import Path

import click
import numpy as np

from ..accuracy.cache import code_version, measure
from ..accuracy.cases import Case
from ..accuracy.tables import miss, reaches
from ..markdown import markdown
from . import fitting
from .tools import TOOLS, evidence, run
from .vectors import GROUPS, cases, enlarged, ladders

PEERS = ("BERTopic", "EVoC")
LARGE = 100_000
SHORT_TEXTS = ("banking77", "congress_titles", "dblp", "huffpost", "hwu64", "stackexchange_titles")


def _measured(tools: tuple[str, ...], chosen: list[Case], left_out: dict) -> dict[str, list[dict]]:
    versions = {tool: "" if tool in PEERS else f"-{code_version()}" for tool in tools}
    return {
        tool: measure(f"embeddings-{tool}{versions[tool]}", partial(run, tool, left_out), chosen, 1)
        for tool in tools
    }


def _evidence(corpora: Path, vectors: Path) -> list[dict]:
    whole = cases(corpora, vectors, "english")
    return measure(f"embeddings-evidence-{code_version()}", evidence, whole + ladders(whole), 1)


def _summary(results: dict[str, list[dict]]) -> str:
    ours, lines = [row | row.get("left out", {}) for row in next(iter(results.values()))], []
    for tool, own in results.items():
        variants = {tool: own}
        if "left out" in own[0]:
            variants = {f"{tool}, family left out": ours, f"{tool}, shipped weights": own}
        if tool in PEERS:
            variants[f"{tool}, filled"] = [row | row["filled"] | {"outliers": 0} for row in own]
        for name, rows in variants.items():
            ahead = [sum(a[key] > b[key] for a, b in zip(ours, rows, strict=True)) for key in ("ami", "ari")]
            lines.append(
                (
                    name,
                    f"{np.mean([miss(row, row['answer']) for row in rows]):.2f}",
                    *(f"{np.mean([row[key] for row in rows]):.3f}" for key in ("ami", "ari")),
                    f"{np.mean([row['outliers'] for row in rows]):.0%}",
                    f"{sum(row['seconds'] for row in rows):.0f}",
                    "" if tool in PEERS else sum(reaches(row, row["interval"]) for row in rows),
                    "" if tool == next(iter(results)) else "{}, {}".format(*ahead),
                )
            )
    return markdown(
        (
            "Tool",
            "Miss",
            "AMI",
            "ARI",
            "Unlabelled",
            "CPU s",
            "Interval reaches truth",
            "First row ahead by AMI, ARI",
        ),
        lines,
    )


def _each_corpus(results: dict[str, list[dict]]) -> str:
    def cell(row: dict) -> str:
        return f"{row['answer']}: {row['filled']['ami']:.2f}, {row['filled']['ari']:.2f}"

    lines = [
        (
            rows[0]["name"],
            " or ".join("-".join(dict.fromkeys(f"{end:.0f}" for end in ends)) for ends in rows[0]["ranges"]),
            *map(cell, rows),
            f"{rows[0]['words_agreement']:.0%}" if "words_agreement" in rows[0] else "",
        )
        for rows in zip(*results.values(), strict=True)
    ]
    return markdown(("Corpus", "Truth", *results, "Words agree"), lines)


@click.command()
@click.argument("corpora", type=click.Path(exists=True, path_type=Path))
@click.argument("vectors", type=click.Path(file_okay=False, path_type=Path))
@click.argument("parts", nargs=-1, type=click.Choice(["fit", *GROUPS, "large"]))
@click.option("--tool", "tools", multiple=True, type=click.Choice(list(TOOLS)), default=list(TOOLS))
def main(corpora: Path, vectors: Path, parts: tuple[str, ...], tools: tuple[str, ...]) -> None:
    """Print the tables of the given parts. Missing vectors are encoded, and finished measurements reused."""
    for part in parts or GROUPS:
        if part == "fit":
            shown = [f"FOR_EMBEDDINGS = {fitting.fit(_evidence(corpora, vectors))}"]
        elif part == "large":
            short = [case for case in cases(corpora, vectors, "english") if case.name in SHORT_TEXTS]
            case = Case("large", part, part, lambda short=short: enlarged([c.load() for c in short], LARGE))
            lines = [
                (tool, row["answer"], f"{row['seconds']:.0f}", f"{row['gigabytes']:.1f}")
                for tool, (row,) in _measured(tools, [case], {}).items()
            ]
            shown = [markdown(("Tool", "Topics", "CPU s", "The process's peak GB"), lines)]
        else:
            left_out = fitting.left_out(_evidence(corpora, vectors)) if part == "english" else {}
            results = _measured(tools, cases(corpora, vectors, part), left_out)
            shown = [_summary(results), _each_corpus(results)]
        print(f"## {part}", *shown, sep="\n\n", end="\n\n", flush=True)


if __name__ == "__main__":
    main()
