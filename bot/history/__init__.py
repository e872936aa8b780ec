"""A channel's past threads, and the reply that solved each."""
