"""Fig. 3 of the paper: how well LDA and the overlapping block model recover topic mixtures.

python -m benchmarks.hsbm.two_modes [--figure FILE]
"""

import argparse

import numpy as np
import tomotopy
from scipy.optimize import linear_sum_assignment

import gensim_rg as rg
from benchmarks.hsbm.artificial import draw_tokens
from gensim_rg.models.hsbm.labelled import tally
from gensim_rg.runtime.atomic import atomic_path

TOPICS, DOCUMENTS, WORDS, LENGTH, ETA = 3, 1000, 100, 1000, 0.01
EVEN = np.full(TOPICS, 1 / TOPICS)
CASES = {
    "Dirichlet, 0.01 u": [0.01 * EVEN],
    "Dirichlet, 100 u": [100 * EVEN],
    "two modes, centre and corner": [100 * EVEN, (10, 80, 10)],
    "two modes, two corners": [(10, 20, 70), (10, 70, 20)],
}
SEEDS, SWEEPS = 3, 200


def lda_mixtures(counts: np.ndarray, seed: int) -> np.ndarray:
    """Gibbs LDA, told the number of topics and eta, and fitting its alpha."""
    model = tomotopy.LDAModel(k=TOPICS, eta=ETA, seed=seed)
    for row in counts:
        model.add_doc(np.repeat(np.arange(len(row)).astype(str), row).tolist())
    model.train(SWEEPS, workers=1)
    return np.array([np.bincount(document.topics, minlength=TOPICS) for document in model.docs]) / LENGTH


def aligned(found: np.ndarray, truth: np.ndarray) -> np.ndarray:
    """The columns that best match the true topics, in their order; a missing topic is all zeros."""
    found = np.pad(found, ((0, 0), (0, max(0, TOPICS - found.shape[1]))))
    return found[:, linear_sum_assignment(np.abs(truth[:, :, None] - found[:, None]).sum(axis=0))[1]]


def one_corpus(modes: list, seed: int) -> tuple[dict[str, np.ndarray], int]:
    """The true and the inferred mixtures, and the block model's number of topics."""
    rng = np.random.default_rng(seed)
    mixtures = np.vstack([rng.dirichlet(mode, DOCUMENTS // len(modes)) for mode in modes])
    documents, words, topics = draw_tokens(mixtures, rng.dirichlet(np.full(WORDS, ETA), TOPICS), LENGTH, rng)
    counts, truth = tally(documents, words).toarray().astype(int), tally(documents, topics).toarray() / LENGTH
    blocks = rg.HsbmModel(counts, overlap=True, group_documents=False, random_state=seed).level
    found = {"truth": truth, "LDA": lda_mixtures(counts, seed), "block model": blocks.mixtures}
    return {name: aligned(shares, truth) for name, shares in found.items()}, blocks.num_topics


def draw(examples: dict[str, dict[str, np.ndarray]], destination: str) -> None:
    """Each document as a point in the triangle of mixtures."""
    from matplotlib.figure import Figure

    corners = np.array([[0, 0], [1, 0], [0.5, 0.75**0.5]])
    figure = Figure(figsize=(12, 8), layout="constrained")
    for column, (case, found) in zip(figure.subplots(3, len(examples)).T, examples.items(), strict=True):
        for ax, (name, mixtures) in zip(column, found.items(), strict=True):
            ax.fill(*corners.T, fill=False)
            ax.scatter(*(mixtures @ corners).T, s=4, alpha=0.3)
            ax.set(title=f"{case}\n{name}", aspect="equal")
            ax.set_axis_off()
    with atomic_path(destination) as path:
        figure.savefig(path)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--figure", help="also draw the first seed's mixtures to this file")
    options, examples = parser.parse_args(), {}
    print("| Mixtures | LDA's error | Block model's error | Its topics |\n|---|---|---|---|")
    for case, modes in CASES.items():
        runs, num_topics = zip(*(one_corpus(modes, seed) for seed in range(SEEDS)), strict=True)
        errors = [
            ", ".join(f"{1 - np.minimum(run[name], run['truth']).sum(axis=1).mean():.3f}" for run in runs)
            for name in ("LDA", "block model")
        ]
        print(f"| {case} | {errors[0]} | {errors[1]} | {', '.join(map(str, num_topics))} |", flush=True)
        examples[case] = runs[0]
    if options.figure:
        draw(examples, options.figure)


if __name__ == "__main__":
    main()
