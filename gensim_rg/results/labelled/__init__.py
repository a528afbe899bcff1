"""The user's own table with each row's topic, as a file."""
