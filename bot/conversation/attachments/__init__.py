"""Reads the screenshots and text files of a question. Only their error lines are kept."""
