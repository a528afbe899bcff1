"""What differs when documents come with vectors."""
