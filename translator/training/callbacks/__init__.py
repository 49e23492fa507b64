"""What happens between steps: saving, stopping and reporting."""
