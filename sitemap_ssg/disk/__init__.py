"""Finding and reading files, on all cores if they are many."""
