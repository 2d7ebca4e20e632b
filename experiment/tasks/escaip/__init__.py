"""ESCAIP: work out what signs do to strings, then compose them."""
