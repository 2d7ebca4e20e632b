"""Writes a study's items in a form that other evaluation tools can run."""
