"""What a rule is built from, as its text shows: its structural signature and its family."""

import ast

_BY_NAME = {
    "color": "color",
    "prev_color": "color",
    "abs": "difference",
    "n": "history",
    "values": "history",
    "colors": "history",
}
_BY_NODE = {
    ast.IfExp: "conditional",
    ast.BoolOp: "compound",
    ast.Mod: "modular",
    ast.Mult: "product",
}
# A rule belongs to the first of these that it uses.
_PRECEDENCE = ("history", "conditional", "compound", "product", "difference", "modular")
FAMILIES = (*_PRECEDENCE, "order", "alternation")


def signature(source: str) -> tuple[str, ...]:
    """The attributes and classes of operator that a rule uses. The split is stratified by it."""
    found = {
        _BY_NAME.get(node.id) if isinstance(node, ast.Name) else _BY_NODE.get(type(node))
        for node in ast.walk(ast.parse(source, mode="eval"))
    }
    return tuple(sorted(filter(None, found)))


def family(source: str) -> str:
    used = signature(source)
    for name in _PRECEDENCE:
        if name in used:
            return name
    match ast.parse(source, mode="eval").body:
        case ast.Compare(_, [ast.Eq() | ast.NotEq()]):
            return "alternation"
    return "order"
