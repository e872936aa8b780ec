"""Markdown in each platform's dialect, in parts that fit one message."""
