"""suggest and a sweep on a Dask cluster, with the same answers as on one machine.

The workers fit the sweep's models. They join in suggest only for a far larger corpus than this.
Needs the dask extra. For a real cluster, give Client its address; every worker needs gensim-rg.
"""

from pathlib import Path

import joblib
from dask.distributed import Client, LocalCluster
from gensim.parsing.preprocessing import preprocess_documents
from gensim.test.utils import datapath

import gensim_rg as rg

if __name__ == "__main__":
    stories = Path(datapath("lee_background.cor")).read_text(encoding="utf-8").splitlines()
    texts = preprocess_documents(stories)
    cluster = LocalCluster(n_workers=2, threads_per_worker=1, host="127.0.0.1", dashboard_address=None)
    with cluster, Client(cluster), joblib.parallel_config("dask"):
        print(rg.suggest(corpus=texts))
        print(rg.sweep(texts, num_topics=range(2, 21, 2)))
