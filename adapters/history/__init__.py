"""Channels and exports as sources of solved threads."""
