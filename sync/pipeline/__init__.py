"""One pass over one source: prepare, store in batches, delete what is gone."""
