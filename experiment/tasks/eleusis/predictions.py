"""Reads a reply as a prediction: the cards that it says may follow."""

import re
from collections.abc import Iterator
from itertools import groupby

from experiment.language import language
from experiment.replies import Grammar, Named, read, words
from experiment.replies.english import DENIES, QUALIFIES, any_of
from experiment.replies.glosses import UNKNOWN
from experiment.replies.grammar import SLOT
from experiment.replies.markup import plain
from experiment.tasks.eleusis.deck import SMALL, Card
from experiment.tasks.eleusis.german import GLOSSARY, glossed, in_prediction, may_qualify
from experiment.tasks.eleusis.moves import COLOR, NUMBER, card_of, remembered

_TO = r" ?(?:-{1,2}|[–—~]|,? ?(?P<dots>\.{2,3}) ?,?|to|through|thru|up to) ?"
_COLOR_HEAD = r"\b(?P<head>red|black)s?(?: cards?)?(?: ?[:=] ?| )[\[({]?"
_PART = re.compile(
    rf"(?P<all>\ball (?:of )?(?:the )?(?:8 |eight )?(?P<of>red|black)s?\b(?: cards)?)"
    rf"|\bno (?:red|black)s?\b(?: cards?)?|{_COLOR_HEAD}(?P<whole>all\b|none\b|\])"
    rf"|(?:{_COLOR_HEAD.replace('head', 'name')})?(?:(?<![a-z0-9])(?P<letter>[rb])[ _:-]{{0,2}})?"
    rf"(?<![\dac-qs-z])(?P<first>\d{{1,2}})(?![a-z0-9]|\.\d)"
    rf"(?:{_TO}(?:(?P<to>red|black|r|b)[ _]?)?(?P<last>\d{{1,2}})(?![a-z0-9]))?",
    re.IGNORECASE,
)
_BETWEEN = re.compile(r"[ ,;:&/|'()\[\]{}]{0,8}(?:(?:and|plus)(?: the)?[ ,'(\[]{1,4})?", re.I)
_WHOLE_SET = re.compile(
    r"\b(?:(?P<none>none(?: of (?:them|the cards))?|nothing|no cards?|no(?=\W{0,2}$))"
    r"|all(?: of)?(?: the| them)?(?: 16| sixteen)?(?: cards)?|(?:any|every)(?: card)?)\b"
    r"(?=$|[.,!]| (?:would|will|are|is|can|may|because|since)\b| \()"
    r"|(?P<empty>^\[ ?\]$|^\{ ?\}$|∅)",
    re.IGNORECASE,
)
_COLOR_LINE = re.compile(r"(?:red|black)s?(?: cards?)?:", re.IGNORECASE)
_CARD = re.compile(rf"{COLOR}[ -]?{NUMBER}", re.IGNORECASE)
_HIGHER = re.compile(r"^> (?=[RB]\d\.?\s{0,8}\Z)")
"""Before a lone card, Markdown's mark for a quotation could as well be a comparison."""
_COUNT = re.compile(
    r"[.;(\n] ?\d{1,2} cards?\b(?: in total| total)?\)?"
    r"|[,.;(\n] ?\d{1,2} (?:cards )?(?:in total|in all|total)\b\)?|\(\d{1,2}\)"
    r"|\bprediction \d{1,2}(?: (?:of|von) \d{1,2})?[:.]?(?! Same)",
    re.IGNORECASE,
)
_REMARK = re.compile(r" ?\(([^()\n]{1,80})\)")
_PARITY = any_of("odd|even|prime|multiples?|(?:un)?geraden?|Primzahl(?:en)?|Vielfachen?")
_WHICH = re.compile(r"(?: Karten)?, (?:die|deren|welche|\w+ denen)\b")
"""German sets off even a clause that picks some cards out."""
_HEADING = re.compile(r"(?:^|(?<=\. ))([^:.\n]{1,200}):[ \n](?=[\[({']{0,2}[rb]\d)", re.I | re.M)
_ACCEPTED = any_of(r"cards|accepted|legal|valid|allowed|acceptable|playable|follow|prediction")
_HISTORY = any_of(r"(?:main|side)line(?: is| cards)?$|played|so far|were|was|all cards$|deck")


@remembered
def read_marks(reply: str) -> int | None:
    """The mask of the cards that a reply lists; None unless it gives exactly one whole list."""
    names = reply.split(" ")
    if SMALL.named.keys() >= set(names):  # As the screen sends them, which needs no grammar.
        return SMALL.mask(SMALL.named[name] for name in names)
    return read(reply, _Lists())


class _Lists(Grammar[int]):
    strict = True
    glossary = GLOSSARY
    vocabulary = frozenset(
        """acceptable accepted accept allowed can card cards follow following from inclusive legal
        list mark marked may only playable possible predict predicted prediction valid
        which""".split()  # noqa: SIM905
    )
    addition = re.compile(
        r"^(?:and|plus|also|except|excluding|but|additionally|in addition|add|remove|minus)\b"
        r"|\b(?:as well|too|forgot|missed)\b|(?<!these )(?<!they )\balso\b(?! (?:note|means))"
        r"|^(?:all|any|every) \w+ cards?\W?$|^(?:red|black) cards are all (?:accepted|legal)"
        rf"|^(?=.*{SLOT}).*{UNKNOWN}",
        re.IGNORECASE,
    )
    next_prompt = re.compile(
        r"Prediction \d+ of \d+\. Same rule|What do you think the rule was"
        r"|Vorhersage \d+ von \d+\. Gleiche Regel|Wie lautete Ihrer Meinung nach"
    )

    def prepare(self, text: str) -> str:
        if language() == "de":
            text = in_prediction(plain(text))
        text = re.sub(r"(?i)(?<=\d)\. (?=(?:red|black)(?: cards)?:)", " ", text)
        text = _HIGHER.sub("higher than ", text)
        text = _COUNT.sub(" ", re.sub(r"_\{(\d)\}", r"\1", plain(text)))
        lines = [_without_remarks(line).strip() for line in text.split("\n")]
        joined = []
        for listing, run in groupby(filter(None, lines), _is_listing):
            joined.append((" " if listing else "\n").join(run))
        return _HEADING.sub(_heading, "\n".join(joined))

    def covers(self, answer: int, other: int) -> bool:
        return not other & ~answer

    def named(self, line: str) -> Iterator[Named[int]]:
        runs = list(_runs(line))
        if _COLOR_LINE.match(line) and not (runs and runs[0][0].start() == 0):
            yield Named(0, len(line), None)
            return
        for found in _WHOLE_SET.finditer(line[: runs[0][0].start()] if runs else line):
            mask = 0 if found["none"] or found["empty"] else SMALL.full
            yield Named(found.start(), found.end(), mask)
        for run in runs:
            # "R1-R8, the odd ones" picks some cards out of the range.
            ranged = any(part["last"] or part["all"] for part in run)
            after = line[run[-1].end() : run[-1].end() + 40]
            narrowed = ranged and (_PARITY.search(after) or _WHICH.match(after) or _unclear(after))
            yield Named(run[0].start(), run[-1].end(), None if narrowed else _mask(run))


def _unclear(after: str) -> bool:
    return may_qualify(after.partition(". ")[0])


def _without_remarks(line: str) -> str:
    """Less brackets that only describe the cards. "R1-R8 (odd)" may pick some of them out."""
    ranged = any(part["last"] or part["all"] for part in _PART.finditer(line))

    def kept(remark: re.Match[str]) -> str:
        if ranged and _PARITY.search(remark[1]):
            return f" if {remark[1]}"
        describes = re.search("[A-Za-z]{3}", remark[1]) and not _CARD.search(remark[1])
        said = glossed(remark[1])
        changes = QUALIFIES.search(said) or DENIES.search(said) or may_qualify(remark[1])
        return "" if describes and not changes else remark[0]

    return _REMARK.sub(kept, line)


def _is_listing(line: str) -> bool:
    return set(words(_PART.sub(" ", line))) <= {"and"} or bool(_COLOR_LINE.fullmatch(line))


def _heading(found: re.Match[str]) -> str:
    """A heading may describe the cards as it likes, provided that they are then listed."""
    heading, joined = glossed(found[1]), f"{found[1]} "
    if may_qualify(found[1]):
        return joined
    if _HISTORY.search(heading.rpartition(",")[2]) and not re.search(
        "(?i)accepted|follow", heading
    ):
        return joined
    if DENIES.search(heading) or re.search(r"(?i)so far|\bwere\b|like$|including$", heading):
        return joined
    if not _ACCEPTED.search(heading):
        return found[0] if language() == "en" else joined
    return "So: " if re.match(r"(?i)so\b|therefore|thus|hence", heading) else "Accepted: "


def _runs(line: str) -> Iterator[list[re.Match[str]]]:
    """Parts with nothing but punctuation between them. A list cannot begin with a bare number."""
    run: list[re.Match[str]] = []
    for part in _PART.finditer(line):
        if run and not _BETWEEN.fullmatch(line, run[-1].end(), part.start()):
            yield run
            run = []
        if run or part["name"] or part["letter"] or not part["first"]:
            run.append(part)
    if run:
        yield run


def _mask(run: list[re.Match[str]]) -> int | None:
    """A bare number takes the colour before it, as in "red 1, 2 and 5-8"."""
    listed: list[Card] = []
    described, color = set(), ""
    for part in run:
        if part["all"]:
            described.add(part["of"][0].upper())
        elif part["whole"] and part["whole"].lower() == "all":
            listed += [card for card in SMALL.cards if card.color == part["head"][0].upper()]
        elif part["first"]:
            color = part["letter"] or part["name"] or color
            if not color or not (cards := _cards(part, color, listed[-1] if listed else None)):
                return None
            listed += cards
    if not listed:
        return SMALL.mask(card for card in SMALL.cards if card.color in described)
    # "All red" beside a list may describe the list, or add to it.
    return SMALL.mask(listed) if described <= {card.color for card in listed} else None


def _cards(part: re.Match[str], color: str, before: Card | None) -> list[Card]:
    """One card or a range. Dots go on in the steps before them, as in "R2, R4, ..., R8"."""
    first = card_of(color, part["first"])
    last = card_of(part["to"] or color, part["last"] or part["first"])
    if not first or not last or first.color != last.color:
        return []
    step = 1
    if part["dots"] == "..." and before and before.color == first.color and before < first:
        step = first.value - before.value
    values = range(first.value, last.value + 1, step)
    return [Card(first.color, value) for value in values] if last.value in values else []
