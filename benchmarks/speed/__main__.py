"""python -m benchmarks.speed CORPORA [PART ...]"""

from itertools import chain
from pathlib import Path

import click

from ..corpora import read_labelled
from ..markdown import markdown
from . import consensus, features, labelling, long_tail, peers, reading, scale

PARTS = (
    "peers",
    "consensus",
    "features",
    "start-up",
    "reading",
    "labelling",
    "streaming",
    "scale",
    "long-tail",
)
SIZES = ("bbcsport5", "20ng", "timing_imdb")


@click.command()
@click.argument("corpora", type=click.Path(exists=True, path_type=Path))
@click.argument("parts", nargs=-1, type=click.Choice(PARTS))
@click.option("--corpus", default="20ng", help="The corpus for the comparison with peers.")
@click.option("--grid/--no-grid", default=True, help="Time the gensim grid, which takes minutes.")
@click.option("--bigartm", type=click.Path(exists=True, path_type=Path), help="A Python that has BigARTM.")
def main(corpora: Path, parts: tuple[str, ...], corpus: str, grid: bool, bigartm: Path | None) -> None:
    """Print the tables of the given parts, by default all."""
    for part in parts or PARTS:
        if part == "peers":
            texts = read_labelled(corpora, corpus)[1]
            timed = chain(
                peers.renormalization(), peers.against_gensim(texts, grid), peers.plsa(texts, bigartm)
            )
            header = ("Job", "Seconds", "Peer", "Seconds", "Peer / ours")
            rows = [(job, f"{a:.3g}", peer, f"{b:.3g}", f"{b / a:.3g}") for job, a, peer, b in timed]
        elif part == "consensus":
            header = ("Corpus", *consensus.LIBRARIES, "Consensus", "Training, s", "`suggest`, s")
            rows = consensus.measure(corpora)
        elif part == "features":
            columns = [features.measure(corpora, name) for name in SIZES]
            header, rows = (
                ("Seconds", *SIZES),
                [(step, *(each[step] for each in columns)) for step in columns[0]],
            )
        elif part == "start-up":
            header, rows = ("Step", "Seconds"), features.start_up(corpora)
        elif part == "reading":
            header, rows = ("Reader", "File", "CPU seconds", "Peak GB"), reading.measure(corpora)
        elif part == "labelling":
            header = ("Corpus", "Topics", "gensim", "Ours, from the same lists", "Ours, from a sparse matrix")
            rows = list(labelling.against_gensim(corpora))
        elif part == "streaming":
            header, rows = ("Command", "CPU seconds", "Peak GB"), list(labelling.streamed(corpora))
        elif part == "scale":
            header, rows = ("Input", "Answer", "Seconds", "Peak GB"), scale.measure(corpora)
        else:
            header, rows = long_tail.HEADER, long_tail.measure()
        print(f"## {part}\n\n{markdown(header, rows)}\n", flush=True)


if __name__ == "__main__":
    main()
