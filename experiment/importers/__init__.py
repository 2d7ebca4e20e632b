"""Brings in responses that were logged elsewhere. `importing.import_files` is the way in."""
