"""What `deskhand run` keeps going."""
