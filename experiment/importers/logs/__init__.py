"""Logs of evaluation tools. Each reader gives `Sample`s, which are then matched to items."""
