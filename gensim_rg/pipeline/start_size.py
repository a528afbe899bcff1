"""How large to start when the user has named the number of topics."""

from ..runtime.limits import MAX_TOPICS

_DEFAULT_START_HOLDS = 50


def start_for(num_topics: int | None) -> int | None:
    """A `start_topics` with room to merge down to the wanted size, or None where the default has it."""
    if num_topics is None or num_topics <= _DEFAULT_START_HOLDS:
        return None
    return max(min(2 * num_topics, MAX_TOPICS), num_topics)
