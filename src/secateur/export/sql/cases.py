"""The way of a whole row down a tree, as CASE expressions."""

from collections.abc import Mapping, Sequence
from functools import partial

from ...data.parsing import Kind
from ...tree.conditions import condition_into, conditions_into
from ...tree.tree import Tree
from .dialects import Dialect
from .fields import Field

_Part = str | tuple[int, str]
"""A finished line, or a node that is still to be written, with its indent."""


def cases(
    tree: Tree, fields: Mapping[int, Field], dialect: Dialect, answers: Sequence[str], refusals: Sequence[str] = ()
) -> str:
    """The answer of a row's leaf. It is NULL if the row meets a refusal, or if a multiway tree cannot place it.

    Databases limit nesting, old SQLite to about 15 CASEs. So at each node the child that would nest most goes on in
    the same CASE, as an `elif` does. A tree of any depth then nests at most log2(leaves) times.
    """
    if tree.is_leaf[0]:
        return answers[0]
    lines, last_child = ["CASE", *(f"  WHEN {refusal} THEN NULL" for refusal in refusals)], _deepest_children(tree)
    enters = partial(_enters, tree, fields, dialect)
    waiting: list[_Part] = ["END", (0, "  ")]
    while waiting:
        item = waiting.pop()
        if isinstance(item, str):
            lines.append(item)
            continue
        node, indent = item
        last, parts = last_child[node], list[_Part]()
        for child in tree.children(node):
            if child != last:
                when = f"{indent}WHEN {enters(child)} THEN"
                nested: list[_Part] = [f"{when} CASE", (child, indent + "  "), f"{indent}END"]
                parts += [f"{when} {answers[child]}"] if tree.is_leaf[child] else nested
        if tree.is_leaf[last]:
            otherwise = f"WHEN {enters(last)} THEN" if tree.is_multiway else "ELSE"
            parts.append(f"{indent}{otherwise} {answers[last]}")
        else:
            if tree.is_multiway:
                parts.append(f"{indent}WHEN ({enters(last)}) IS NOT {dialect.true} THEN NULL")
            parts.append((last, indent))
        waiting += reversed(parts)
    return "\n".join(lines)


def _deepest_children(tree: Tree) -> dict[int, int]:
    """For each inner node, the child that needs most nested CASEs; the last on a tie."""
    nesting, deepest = [0] * len(tree.nodes), {}
    for node in reversed(range(len(tree.nodes))):
        if children := tree.children(node):
            *_, second, first = sorted(children, key=nesting.__getitem__)
            nesting[node], deepest[node] = max(nesting[first], nesting[second] + 1), first
    return deepest


def _enters(tree: Tree, fields: Mapping[int, Field], dialect: Dialect, child: int) -> str:
    """True if the parent sends the row to this child. In CART, the first test that is not NULL decides."""
    if tree.is_multiway:
        test = condition_into(tree, child)
        return fields[test.column].meets(test)
    sibling = next(node for node in tree.children(tree.parents[child]) if node != child)
    own, others = conditions_into(tree, child), conditions_into(tree, sibling)
    is_majority, tests = tree.nodes["share"][child] == 1, []
    for test, opposite in zip(own, others, strict=True):
        field = fields[test.column]
        if field.kind in (Kind.NUMBER, Kind.DATE):
            tests.append(field.meets(test))
        elif test is own[-1]:  # a category on neither side goes with the majority
            tests.append(field.avoids(opposite) if is_majority else field.meets(test))
        else:
            yes, no = field.meets(test), field.meets(opposite)
            tests.append(f"CASE WHEN {yes} THEN {dialect.true} WHEN {no} THEN {dialect.false} END")
    tests += [dialect.true] * bool(is_majority)
    return tests[0] if len(tests) == 1 else f"COALESCE({', '.join(tests)})"
