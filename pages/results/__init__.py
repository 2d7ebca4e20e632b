"""The results pages. Each asks the worker for blocks and draws them."""
