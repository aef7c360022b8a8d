"""Cuts a script into tokens, each with its line."""

import re
from dataclasses import dataclass

_KEYWORDS = {
    *("and", "break", "do", "else", "elseif", "end", "false", "for", "function", "if", "in"),
    *("local", "nil", "not", "or", "repeat", "return", "then", "true", "until", "while"),
}
_TOKEN = re.compile(
    r"""
      (?P<blank>    \s+ | \A\#[^\n]* | --\[(?P<a>=*)\[.*?\](?P=a)\] | --(?!\[=*\[)[^\n]* )
    | (?P<name>     [A-Za-z_][A-Za-z0-9_]* )
    | (?P<number>   0[xX][0-9a-fA-F]+ | (?:[0-9]+\.?[0-9]*|\.[0-9]+)(?:[eE][+-]?[0-9]+)? )
    | (?P<string>   "(?:[^"\\\n]|\\.)*+" | '(?:[^'\\\n]|\\.)*+' | \[(?P<b>=*)\[.*?\](?P=b)\] )
    | (?P<unclosed> ["'] | (?:--)?\[=*\[ )
    | (?P<symbol>   \.\.[.=]? | << | >> | [-+*/%^=~!<>]= | [-+*/%^\#=!<>&|(){}\[\];:,.] )
    | (?P<stray>    . )
    """,
    re.VERBOSE | re.DOTALL,
)


class DialectError(Exception):
    """The script is not valid, at this line."""

    def __init__(self, line: int, problem: str) -> None:
        super().__init__(f"{line}: {problem}")


@dataclass(slots=True)
class Token:
    """`kind` is "<name>", "<number>", "<string>", "<eof>", or the keyword or symbol itself.

    Rewriting changes `text`, or puts code `before` or `after` it on the same line.
    """

    kind: str
    text: str
    line: int
    before: str = ""
    after: str = ""


def tokenize(script: str) -> list[Token]:
    tokens, line = [], 1
    for match in _TOKEN.finditer(script):
        kind, text = match.lastgroup, match.group()
        if kind == "unclosed":
            raise DialectError(line, f"unfinished {'comment' if text[0] == '-' else 'string'}")
        if kind == "stray":
            raise DialectError(line, f"unexpected character {text!a}")
        if kind == "symbol" or text in _KEYWORDS:
            tokens.append(Token(text, text, line))
        elif kind != "blank":
            tokens.append(Token(f"<{kind}>", _on_one_line(text), line))
        line += text.count("\n")
    return [*tokens, Token("<eof>", "", line)]


def _on_one_line(text: str) -> str:
    """A string as a literal with no line break, so that copying it moves no line."""
    if not text.startswith("["):
        return text.replace("\\\n", "\\n")
    fence = text.index("[", 1) + 1
    content = text[fence:-fence].removeprefix("\n")
    return '"' + content.replace("\\", "\\\\").replace('"', '\\"').replace("\n", "\\n") + '"'


def spell(tokens: list[Token], *, keep_lines: bool) -> str:
    """The tokens as code."""
    parts, line = [], 1
    for token in tokens:
        if keep_lines:
            parts.append("\n" * (token.line - line))
            line = token.line
        parts += [token.before, token.text, token.after]
    return " ".join(filter(None, parts))
