"""A channel's solved threads as tickets."""
