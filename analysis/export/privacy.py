"""Keeps codes and recruitment ids out of free text, and this machine out of models' settings."""

import re
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, Self
from urllib.parse import urlsplit

from sqlite_utils import Database

from experiment.importers.batch import REMOVED
from experiment.study.design import Study

_WORDS = (re.compile(r"\w[\w@.+-]*\w"), re.compile(r"\w+"))
_PATH = re.compile(r"(?:~?/|[A-Za-z]:[\\/]|\\\\)(?:.*[\\/])?(?=[^\\/])")
_ISSUED = "select code from sessions union select pilot_key from studies"
_CHOSEN = "select recruitment_id from recruits union select code from entry_codes"


@dataclass(frozen=True)
class Secrets:
    """What a participant may paste into an answer, or a researcher quote in a reason."""

    words: frozenset[str]

    @classmethod
    def of(cls, db: Database, study: Study) -> Self:
        issued = [word for (word,) in db.execute(_ISSUED) if word]
        chosen = [study.spec.completion.code, *(word for (word,) in db.execute(_CHOSEN))]
        # Somebody whose id is `jade` or `21` must not wipe out everybody's answers.
        unmistakable = [w for w in chosen if w and len(w) >= 5 and re.search(r"[\d@]", w)]
        return cls(frozenset(word.casefold() for word in issued + unmistakable))

    def redact(self, text: str) -> str:
        for words in _WORDS:
            text = words.sub(lambda m: REMOVED if m[0].casefold() in self.words else m[0], text)
        return text


def is_path(name: str) -> bool:
    return bool(_PATH.match(name))


def without_folders(name: str) -> str:
    """A local server may name a model by the path of its weights."""
    return name[found.end() :] if (found := _PATH.match(name)) else name


def public_details(details: Mapping[str, Any]) -> dict[str, Any]:
    """A session's details, with only the host of a model's server: a path may name an account."""
    public = dict(details)
    if "server" in public:
        address = str(public["server"])
        public["server"] = urlsplit(address if "//" in address else f"//{address}").hostname
        public["model"] = without_folders(public["model"])
    return public
