"""What must come out as it went in, whatever the model writes: spans and numbers."""
