"""The file is a NumPy .npz file of plain arrays and one JSON header.

`docs/results.md` describes the layout. A change to it needs a new VERSION, and older files must still load.
"""

VERSION = 2
HEADER = "gensim_rg"
CURVE_ARRAYS = ("num_topics", "density", "energy", "entropy", "log_partition")
EVIDENCE_ARRAYS = ("sizes", "cohesion", "halves", "runs", "imbalance", "gaps")
SPARSE_ARRAYS = ("data", "indices", "indptr")
VERSION_1_LACKS = (
    "the topics' stability and the finest size that replicates",
    "word frequencies",
    "how the text was cleaned, so new text is matched to its words",
)
