"""Tasks, as trackers keep them."""
