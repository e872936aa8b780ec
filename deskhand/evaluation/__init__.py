"""Labelled questions, and the figures that they give."""
