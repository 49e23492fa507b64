"""From source pieces to target pieces: `search`, and the runtimes that run the model for it."""
