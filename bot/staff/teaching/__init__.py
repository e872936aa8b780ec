"""Customers' questions become further ways to find an article."""
