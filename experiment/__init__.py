"""What happens to a player: tasks, studies, sessions and their record."""

from pathlib import Path

__version__ = "0.1.0"

DATA = Path(__file__).resolve().parent.parent / "data"
"""The shipped word lists, banks, presets and logged runs. Never written to."""
