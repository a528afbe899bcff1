import numpy as np


def blobs(size, num_topics, width, spread):
    rng = np.random.default_rng(0)
    centres, labels = spread * rng.standard_normal((num_topics, width)), rng.integers(num_topics, size=size)
    return (centres[labels] + rng.standard_normal((size, width))).astype(np.float32), labels
