"""Removes what people wrote: on request, or when it has been kept long enough."""
