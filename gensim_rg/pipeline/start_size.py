"""How large a model to start from."""

from ..runtime.limits import MAX_TOPICS

START_TOPICS = 100


def start_for(num_topics: int | None) -> int | None:
    """A `start_topics` to reach the wanted size. None if the default does: the topics stay the same."""
    if num_topics is None or num_topics <= START_TOPICS:
        return None
    return max(min(2 * num_topics, MAX_TOPICS), num_topics)
