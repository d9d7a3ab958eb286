"""Parses Java into Recoder's kind of tree, and finds the tokens that each node stands for.

javalang gives some nodes a start and none an end. So its parser is watched: whatever one of its
`parse_` methods returns covers the tokens that the method read, brackets and keywords included.
"""

# javalang has no types.
# mypy: disable-error-code="import-untyped"

import re
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field
from typing import Any

from javalang import ast, parser, tokenizer

# These also read tokens of the construct around them: the brackets of an `if`, a lambda's arrow.
UNWATCHED = {"parse_par_expression", "parse_lambda_method_body"}
# What javalang counts as one character. After an escaped backslash, `u` is only a letter.
CHARACTER = re.compile(r"(?P<pair>\\[^u])|\\u+[0-9a-fA-F]{4}|.", re.DOTALL)


@dataclass
class Node:
    """A javalang node, one of its attributes, or a leaf."""

    name: str
    # Indices of the program's tokens.
    tokens: range = range(0)
    children: list["Node"] = field(default_factory=list)
    # For a leaf whose tokens are still to be found: their texts, joined.
    spelling: str = ""

    def walk(self) -> Iterator["Node"]:
        yield self
        for child in self.children:
            yield from child.walk()


class Word(str):
    """A token's text that knows which token it is, wherever javalang puts it in the tree."""

    place: int


class Program:
    """A source's tree, and each token's text and range of code points."""

    def __init__(self, source: str) -> None:
        offsets: list[int] = []
        for match in CHARACTER.finditer(source + "\n"):
            offsets += range(match.start(), match.end() if match["pair"] else match.start() + 1)
        lexer = tokenizer.JavaTokenizer(source + "\n")
        tokens = []
        self.ranges: list[tuple[int, int]] = []
        for place, token in enumerate(lexer.tokenize()):
            token.value = Word(token.value)
            token.value.place = place
            tokens.append(token)
            self.ranges.append((offsets[lexer.i], offsets[lexer.j]))
        self.words: list[str] = [token.value for token in tokens]

        # By `id`. Holding the value keeps its id from being used again.
        self._read: dict[int, tuple[object, range]] = {}
        reader = parser.Parser(tokens)
        for name in dir(reader):
            if name.startswith("parse_") and name not in UNWATCHED:
                setattr(reader, name, self._watched(getattr(reader, name), reader.tokens))
        self.root = self._node(reader.parse())

    def _watched(self, parse: Callable[[], object], cursor: Any) -> Callable[[], object]:
        def watched() -> object:
            start = cursor.marker
            value = parse()
            if isinstance(value, (ast.Node, list)):
                tokens = hull([self._tokens_read(value), range(start, cursor.marker)])
                self._read[id(value)] = (value, tokens)
            return value

        return watched

    def _tokens_read(self, value: object) -> range:
        return self._read.get(id(value), (None, range(0)))[1]

    def _node(self, value: Any) -> Node:
        attributes = []
        for name in value.attrs:
            content = getattr(value, name)
            if content and name != "documentation":
                attributes.append(Node(name, self._tokens_read(content), self._nodes(content)))
        known = [node.tokens for attribute in attributes for node in attribute.children]
        tokens = hull([self._tokens_read(value), *known, *(a.tokens for a in attributes)])
        free = set(tokens).difference(*known)
        for attribute in attributes:
            for child in attribute.children:
                child.tokens = child.tokens or self._claim(child.spelling, free) or tokens
            attribute.tokens = hull([attribute.tokens, *(c.tokens for c in attribute.children)])
        return Node(type(value).__name__, tokens, attributes)

    def _nodes(self, value: object) -> list[Node]:
        if not value:
            # An array dimension without a size.
            return [Node("None", spelling="[]")]
        if isinstance(value, (list, set)):
            return [node for item in value for node in self._nodes(item)]
        if isinstance(value, ast.Node):
            return [self._node(value)]
        if isinstance(value, Word):
            return [Node(leaf_name(value), range(value.place, value.place + 1))]
        # javalang made this up from tokens: `a.b`, `>>`, or `True` for variable arguments.
        return [Node(leaf_name(str(value)), spelling="..." if value is True else str(value))]

    def _claim(self, spelling: str, free: set[int]) -> range:
        """Takes from `free` the first run of tokens that spells `spelling`."""
        for start in sorted(free):
            end, text = start, ""
            while end in free and len(text) < len(spelling):
                text += self.words[end]
                end += 1
            if text == spelling:
                free.difference_update(range(start, end))
                return range(start, end)
        return range(0)


def hull(ranges: Iterable[range]) -> range:
    filled = [tokens for tokens in ranges if tokens]
    return range(
        min((r.start for r in filled), default=0), max((r.stop for r in filled), default=0)
    )


def leaf_name(text: str) -> str:
    """Recoder hides quoted literals, and keeps an operator from reading as its own `^`."""
    if text[0] in "\"'":
        return "<string>"
    return text + "<>" if text == "^" else text
