"""From trained models to a TopicSolution."""
