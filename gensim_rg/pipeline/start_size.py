"""How large to start when the user has named the number of topics."""

from ..runtime.limits import MAX_TOPICS

_DEFAULT_START = 100


def start_for(num_topics: int | None) -> int | None:
    """A `start_topics` to reach the wanted size. None if the default does: the topics stay the same."""
    if num_topics is None or num_topics <= _DEFAULT_START:
        return None
    return max(min(2 * num_topics, MAX_TOPICS), num_topics)
