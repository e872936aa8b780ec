"""A home that an earlier release wrote and used, opened by this checkout."""
