"""Between training's checkpoints and model folders."""
