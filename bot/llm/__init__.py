"""Answers that a language model writes, and the check that they pass before they are posted."""
