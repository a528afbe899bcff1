import pytest

from benchmarks.planted import plant


@pytest.fixture(scope="session")
def texts():
    return plant(4, num_documents=300, length=50, num_words=400).texts()


@pytest.fixture(scope="session")
def text_file(texts, tmp_path_factory):
    path = tmp_path_factory.mktemp("corpus") / "planted.txt"
    path.write_text("".join(" ".join(text) + "\n" for text in texts))
    return path
