"""One card for many reports of the same trouble, a notice, and the all-clear."""
