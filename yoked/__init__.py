"""The `yoked` command.

An installed wheel keeps the rest of the project in `bundle/`, out of the way of a lab's own
`data` and `analysis` folders. Importing this package makes it importable.
"""

import sys
from pathlib import Path

_BUNDLE = Path(__file__).resolve().parent / "bundle"
ROOT = _BUNDLE if _BUNDLE.is_dir() else _BUNDLE.parent.parent
"""The folder that holds app.py."""

if sys.path[:1] != [str(ROOT)]:
    sys.path.insert(0, str(ROOT))
