"""python -m benchmarks.accuracy CORPORA [PART ...]"""

from dataclasses import replace
from functools import partial
from pathlib import Path

import click

from . import baselines, cases, fitting, ours, tables
from .cache import code_version, measure

PARTS = ("fit", "default", "seeds", "variants", "baselines")
# Other tools are slow, so they run on the corpora of at most this many tokens.
SLOW_LIMITS = {"tokenised ladder": 70_000, "tokenised": 400_000}
VARIANT_CORPORA = (
    "amazon_products", "arxiv_abstracts", "banking77", "bills_summaries", "bills_titles", "congress_titles",
    "dbpedia14", "hwu64", "symptom2disease", "wikitext_paragraphs",
)  # fmt: skip
VARIANT_ROWS = 3000


def _left_out(rows: list[dict], every: list[cases.Case], jobs: int) -> list[dict]:
    """Where the fit without a corpus's family answers otherwise, its labels are scored at that size."""
    scored = []
    for row, new, case in zip(rows, fitting.left_out(rows), every, strict=True):
        if case.group in tables.WHOLE and new["answer"] != row["answer"]:
            at_size = partial(ours.run_at, num_topics=new["answer"])
            new = new | measure(f"at{new['answer']}-{code_version()}", at_size, [case], jobs)[0]
        scored.append(new)
    return scored


@click.command()
@click.argument("corpora", type=click.Path(exists=True, path_type=Path))
@click.argument("parts", nargs=-1, type=click.Choice(PARTS))
@click.option("--jobs", default=2, help="Corpora measured at once, each on one thread.")
def main(corpora: Path, parts: tuple[str, ...], jobs: int) -> None:
    """Print the tables of the given parts, by default all. Finished measurements are reused."""
    real = [*cases.real_cases(corpora), *cases.debian_cases()]
    default = partial(measure, f"default-{code_version()}", ours.run_default, jobs=jobs)
    for part in parts or PARTS:
        print(f"## {part}\n")
        if part == "fit":
            shown = [f"TUNED = {fitting.fit(default(real))}"]
        elif part == "default":
            rows = _left_out(default(real), real, jobs)
            whole = [row for row in rows if row["group"] in tables.WHOLE]
            shown = ["Each family left out of the fit:", tables.summary(rows), tables.topic_quality(whole)]
            shown += [tables.by_verdict(whole), tables.each_corpus(whole)]
            shown += ["Corpora that take no part in the fit:"]
            tuning, known = (
                fitting.fit(default(real)),
                default([*cases.planted_cases(), *cases.null_cases(corpora)]),
            )
            shown += [tables.summary([fitting.answered(row, tuning) for row in known])]
        elif part == "seeds":
            raw = [case for case in real if case.group == "raw"]
            second = measure(f"seed1-{code_version()}", partial(ours.run_default, seed=1), raw, jobs)
            shown = [tables.two_seeds(default(raw), second)]
        elif part == "variants":
            chosen = [
                replace(case, load=partial(cases.raw_sample, corpora, case.name, VARIANT_ROWS))
                for case in real
                if case.name in VARIANT_CORPORA
            ]
            shown = [tables.variants(measure(f"variants-{code_version()}", ours.run_variants, chosen, jobs))]
        else:
            small = [
                c for c in real if c.group in SLOW_LIMITS and c.load().num_tokens <= SLOW_LIMITS[c.group]
            ]
            answers = {row["name"]: row for row in fitting.left_out(default(real))}
            others = measure("baselines", baselines.run_baselines, small, jobs)
            shown = [tables.beside_baselines([answers[row["name"]] | row for row in others])]
        print(*shown, sep="\n\n", end="\n\n", flush=True)


if __name__ == "__main__":
    main()
