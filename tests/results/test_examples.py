import numpy as np
import pytest


def test_examples_are_rows_of_their_topic(fitted, planted):
    examples = fitted.examples(num_examples=2)
    assert list(examples.topic) == [0, 0, 1, 1, 2, 2, 3, 3]
    assert list(examples.name[::2]) == fitted.names()
    assert list(fitted.labels()[examples.row]) == list(examples.topic)
    np.testing.assert_allclose(examples.probability, fitted.document_topics()[examples.row, examples.topic])
    assert examples.probability.min() > np.median(fitted.document_topics().max(axis=1)) - 0.05
    assert [text.split() for text in examples.text] == [planted[0][row] for row in examples.row]


def test_copies_single_words_and_mixtures_are_passed_over(fitted):
    first, second = fitted.topics(num_words=20).words[:2]
    best = " ".join(first)
    documents = [first[0], f"{best} {' '.join(second[:10])}", "", best, best, " ".join(first[:-1])]
    examples = fitted.applied_to([*documents, " ".join(first[:11])]).examples(num_examples=2)
    assert sorted(examples.row) in ([3, 6], [5, 6])


def test_the_best_is_found_in_a_later_chunk(fitted):
    words = fitted.topics(num_words=20).words[0]
    many = fitted.applied_to([words[10:] * 100] * 1200 + [words])
    assert len(many.rows.spool) > 1
    assert list(many.examples().row) == [1200, 0]


def test_a_result_without_documents_says_so(full):
    with pytest.raises(ValueError, match="no documents"):
        full.examples()
