"""One fit's time, memory and levels, and how each level's clusters agree with the corpus's labels.

python -m benchmarks.hsbm.levels CORPORA_FOLDER [NAME]

With wiki63 and --words, this is Fig. 5 of the paper.
"""

import argparse
import resource
import sys
import time
from pathlib import Path

import pandas as pd
from sklearn.metrics import normalized_mutual_info_score

import gensim_rg as rg
from benchmarks.corpora import read_labelled


def show_coarsest(model: rg.HsbmModel, labels: list[str]) -> None:
    """The coarsest level that divides the documents."""
    level = next((level for level in model.levels[::-1] if level.num_clusters > 1), model.levels[0])
    print("\n| Cluster | Documents |\n|---|---|")
    for cluster, members in pd.Series(labels).groupby(level.document_groups):
        print(f"| {cluster} | {', '.join(f'{n} {label}' for label, n in members.value_counts().items())} |")
    print("\n| Topic | Commonest words |\n|---|---|")
    for topic, words in level.show_topics(-1, 8, formatted=False):
        print(f"| {topic} | {' '.join(word for word, _ in words)} |")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("name", nargs="?", default="20ng")
    parser.add_argument("--words", action="store_true", help="also show the coarsest level's groups")
    options = parser.parse_args()
    labels, texts = read_labelled(options.folder, options.name)
    wall, cpu = time.perf_counter(), time.process_time()
    model = rg.HsbmModel(texts)
    wall, cpu = time.perf_counter() - wall, time.process_time() - cpu
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * (1 if sys.platform == "darwin" else 1024)
    print(f"{model.description_length:,.0f} nats; {wall:.1f} s, {cpu:.1f} CPU s; peak {peak / 1e9:.2f} GB\n")
    print("| Level | Clusters | Topics | NMI with the labels |\n|---|---|---|---|")
    for index, level in enumerate(model.levels):
        agreement = normalized_mutual_info_score(labels, level.document_groups)
        print(f"| {index} | {level.num_clusters:,} | {level.num_topics:,} | {agreement:.2f} |")
    if options.words:
        show_coarsest(model, labels)


if __name__ == "__main__":
    main()
