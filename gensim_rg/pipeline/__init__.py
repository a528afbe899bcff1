"""The entry points, which run the stages: inputs, models, engine, results."""
