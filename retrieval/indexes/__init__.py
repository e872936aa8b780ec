"""The search indexes, and what keeps them up to date with SQL."""
