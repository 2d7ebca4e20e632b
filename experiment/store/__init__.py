"""The record: one SQLite file that holds studies, their items and every response."""
