"""Lines, sentences and pieces. It knows strings and nothing else."""
