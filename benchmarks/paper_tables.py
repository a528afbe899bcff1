"""Tables 1 and 2 and section 3.9 of Koltcov and Ignatenko (2020), rebuilt. Times are ratios of CPU time.

NUMBA_NUM_THREADS=1 OPENBLAS_NUM_THREADS=1 python -m benchmarks.paper_tables CORPORA_FOLDER

Each finished fit is kept in .benchmark-cache/paper, so the run resumes. Delete that to measure afresh.
"""

import argparse
import time
from dataclasses import dataclass
from functools import cache, partial
from pathlib import Path

import joblib
import numpy as np
from matplotlib.figure import Figure
from PIL import Image

import gensim_rg as rg
from gensim_rg.models.families import FAMILIES

from .corpora import read_labelled
from .markdown import markdown

UNLABELLED, SAMPLE_SIZE = "timing_imdb", 5000
CORPORA = ("lenta10", "20ng", UNLABELLED)
FULL_GRID = range(2, 101)
FINE_GRID = (*range(2, 31), 35, 40, 50, 60, 70, 80, 90, 100)
COARSE_GRID = (2, 5, 8, 11, 14, 17, 20, 25, 35, 60, 100)
SELECTIONS = ("random", "entropy", "kl")
OTHER_SEEDS = (1, 2)  # of the large model alone
NEAR = 1.5  # a minimum is near another when they differ by at most this factor
CLAIMED_SPEED_UP = 30

# name: (model, options, grid). Section 3.9 adds ordinary Gibbs LDA for the unlabelled corpus.
MODELS = {
    "VLDA": ("vlda", {}, COARSE_GRID),
    "GLDA": ("glda", {"window": 1, "iterations": 100}, COARSE_GRID),
    "pLSA": ("plsa", {}, FINE_GRID),
    "Gibbs LDA": ("glda", {"window": 0, "iterations": 100}, COARSE_GRID),
}
PAPER_MODELS = ("VLDA", "GLDA", "pLSA")

# The paper's minima (successive, then SELECTIONS) and minutes (grid, one fit, then SELECTIONS).
# Its French corpus stands beside our unlabelled one.
PAPER = {
    ("lenta10", "VLDA"): ((11, 11, 10, 100), (780, 25, 0.969, 1.114, 3.951)),
    ("lenta10", "GLDA"): ((36, 18, 14, 71), (81, 0.9, 0.042, 0.08, 3.39)),
    ("lenta10", "pLSA"): ((10, 8, 11, 90), (360, 9.2, 0.947, 0.942, 2.31)),
    ("20ng", "VLDA"): ((16, 15, 17, 100), (1320, 40, 2.933, 3.035, 10.69)),
    ("20ng", "GLDA"): ((25, 25, 22, 100), (281, 3.78, 0.123, 0.197, 11.153)),
    ("20ng", "pLSA"): ((14, 18, 17, 97), (1296, 24.3, 0.927, 0.926, 2.347)),
    (UNLABELLED, "VLDA"): ((9, 93, 16, 100), (2940, 73, 2.949, 3.129, 10.71)),
    (UNLABELLED, "GLDA"): ((92, 40, 18, 100), (2310, 8.5, 0.1, 0.171, 9.906)),
    (UNLABELLED, "pLSA"): (("15; 24", 25, 15, 99), (1109, 31, 2.5, 2.47, 6.01)),
}

memory = joblib.Memory(".benchmark-cache/paper", verbose=0)


@dataclass
class Experiment:
    """One model family on one corpus."""

    curves: dict  # "successive" and each of SELECTIONS
    seconds: dict  # "one fit" and each of SELECTIONS
    grid_seconds: list  # in the order of the successive curve
    other_minima: list  # of entropy merging, for OTHER_SEEDS
    words_lost: int  # that have under 0.01 of a token in the large model

    @property
    def full_grid_seconds(self):
        """For every T from 2 to 100, interpolating between the sizes that were fitted."""
        return np.interp(FULL_GRID, self.curves["successive"].num_topics[::-1], self.grid_seconds[::-1]).sum()

    @property
    def speed_up(self):
        return self.full_grid_seconds / (self.seconds["one fit"] + self.seconds["entropy"])


def timed(function, *args, **options):
    start = time.process_time()
    return function(*args, **options), time.process_time() - start


@cache
def read(folder, corpus, model, window):
    """The documents as the model takes them, with its code loaded, so that neither is timed."""
    texts = read_labelled(folder, corpus)[1]
    if corpus == UNLABELLED:
        texts = [texts[i] for i in np.random.default_rng(0).choice(len(texts), SAMPLE_SIZE, replace=False)]
    options = {"window": window} if model == "glda" else {}
    documents = FAMILIES[model].read(texts, None, {}, options)
    sizes = [2] if options else range(4, 101, 16)  # EM has a kernel for each multiple of 16 topics
    rg.sweep(documents, sizes, model, iterations=12 if model == "plsa" else 1, **options)
    return documents


@memory.cache
def fit_one_size(folder, corpus, model, options, size):
    return timed(rg.sweep, read(folder, corpus, model, options.get("window")), [size], model, **options)


@memory.cache
def fit_and_renormalize(folder, corpus, model, options, seed):
    documents = read(folder, corpus, model, options.get("window"))
    fitted, fit_seconds = timed(FAMILIES[model].fit, documents, FULL_GRID[-1], seed, **options)
    curves, seconds = {}, {"one fit": fit_seconds}
    for select in SELECTIONS:
        rg.renormalize(np.eye(3), select)  # load the kernels
        curves[select], seconds[select] = timed(rg.renormalize, fitted, select)
    return curves, seconds, int((fitted.counts.sum(axis=0) < 0.01).sum())


def run(folder, corpus, name):
    model, options, grid = MODELS[name]
    large = partial(fit_and_renormalize, folder, corpus, model, options)
    curves, seconds, words_lost = large(0)
    other_minima = [large(seed)[0]["entropy"].minimum for seed in OTHER_SEEDS]
    smaller = [fit_one_size(folder, corpus, model, options, size) for size in grid[-2::-1]]
    # The large model is also the grid's last fit, and every renormalized curve starts from its point.
    points, grid_seconds = zip((curves["entropy"], seconds["one fit"]), *smaller, strict=True)
    columns = ("density", "energy", "entropy", "log_partition")
    values = (np.array([getattr(point, column)[0] for point in points]) for column in columns)
    successive = rg.Curve(np.array(grid[::-1]), *values, "successive")
    return Experiment({"successive": successive} | curves, seconds, grid_seconds, other_minima, words_lost)


def print_table(title, header, rows):
    print(f"\n### {title}\n\n{markdown(header, rows)}")


def minima_row(key, experiment):
    pairs = zip(experiment.curves.values(), PAPER[key][0], strict=True)
    others = ", ".join(map(str, experiment.other_minima))
    return *key, *(f"{curve.minimum} ({paper})" for curve, paper in pairs), others


def times_row(key, experiment):
    grid, one_fit, _, entropy, _ = PAPER[key][1]
    unit = experiment.seconds["one fit"]
    return (
        *key,
        f"{sum(experiment.grid_seconds) / unit:.1f}",
        f"{experiment.full_grid_seconds / unit:.0f}",
        *(f"{experiment.seconds[select] / unit:.2%}" for select in SELECTIONS),
        f"{experiment.speed_up:.0f}x ({grid / (one_fit + entropy):.0f}x)",
    )


def claims_row(key, experiment):
    def is_near(select):
        low, high = sorted(experiment.curves[method].minimum for method in (select, "successive"))
        return high <= NEAR * low

    claims = is_near("entropy"), not is_near("kl"), experiment.speed_up >= CLAIMED_SPEED_UP
    return *key, *("yes" if holds else "**no**" for holds in claims)


def segments_row(key, experiment):
    segments = experiment.curves["successive"].self_similarity().segments
    return *key, "; ".join(f"{s.low}-{s.high}: {s.slope:.2f}" for s in segments)


def report(experiments):
    for title, header, make_row in (
        ("Table 1", ("Successive", "Random", "Entropy", "KL", "Entropy, other seeds"), minima_row),
        ("Table 2", ("Grid run", "Full grid", "Random", "Entropy", "KL", "Speed-up"), times_row),
        ("Claims", ("Entropy is near", "KL is not", f"{CLAIMED_SPEED_UP}x faster"), claims_row),
        ("Self-similarity", ("Range of T: slope",), segments_row),
    ):
        print_table(title, ("Corpus", "Model", *header), [make_row(key, experiments[key]) for key in PAPER])

    print(f"\nWords lost: {sum(experiment.words_lost for experiment in experiments.values())}.")

    unlabelled = {name: experiments[UNLABELLED, name] for name in MODELS}
    rows = [
        (name, e.curves["successive"].minimum, e.curves["entropy"].minimum) for name, e in unlabelled.items()
    ]
    print_table("Section 3.9", ("Model", "Successive", "Entropy merging"), rows)
    minima = [merged for *_, merged in rows]
    print(f"\nThe renormalized minima lie in {min(minima)}-{max(minima)}.")


def save_small(figure, path):
    figure.savefig(path, dpi=90)
    Image.open(path).convert("RGB").quantize(64, Image.Quantize.MAXCOVERAGE).save(path, optimize=True)


def draw(experiments, folder):
    figure = Figure(figsize=(10, 8), layout="constrained")
    for ax, (corpus, name) in zip(figure.subplots(3, 3, sharex=True).flat, PAPER, strict=True):
        for method, curve in experiments[corpus, name].curves.items():
            style = {"color": "black"} if method == "successive" else {"linewidth": 1}
            curve.plot(ax, label=method, **style)
        for minimum_label in list(ax.texts):  # they overlap, and Table 1 has them
            minimum_label.remove()
        ax.set_title(f"{corpus}, {name}", fontsize="medium")
    figure.axes[0].legend(frameon=False)
    save_small(figure, folder / "paper-entropy.png")

    figure = Figure(figsize=(10, 3.4), layout="constrained")
    for ax, name in zip(figure.subplots(1, 3), PAPER_MODELS, strict=True):
        for corpus in CORPORA[:2]:
            experiments[corpus, name].curves["successive"].self_similarity().plot(ax, label=corpus)
        ax.set_title(name, fontsize="medium")
    figure.axes[0].legend(frameon=False)
    save_small(figure, folder / "paper-self-similarity.png")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--images", type=Path, help="a folder in which to draw the curves")
    settings = parser.parse_args()
    keys = sorted([*PAPER, (UNLABELLED, "Gibbs LDA")], key=lambda key: key[1])
    experiments = {key: run(settings.folder.resolve(), *key) for key in keys}
    if settings.images:
        settings.images.mkdir(parents=True, exist_ok=True)
        draw(experiments, settings.images)
    report(experiments)


if __name__ == "__main__":
    main()
