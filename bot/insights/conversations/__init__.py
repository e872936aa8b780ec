"""Whole conversations: finding them, listing them and reading one."""
