"""Tells what kind of message a customer wrote, with a logistic head on a loaded embedder."""
