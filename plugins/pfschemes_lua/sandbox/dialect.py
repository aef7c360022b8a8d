"""Rewrites DiceBot's dialect as Lua 5.1, leaving every token on its line.

The result is a chunk that takes two helpers and returns the script as a function. `__bit` has
the bit operators. `__born` is shown each new table and function, and numbers them: their
addresses differ from one process to the next, so they cannot be what orders or names them.
"""

from pfschemes_lua.sandbox.tokens import DialectError, Token, spell, tokenize

# Lua's own limit. Rewriting adds levels, so Lua may refuse a little sooner.
_DEEPEST = 200
# Rewriting repeats some code, and nesting would double it at each level.
_MOST_COPIED = 2**22

# From the loosest to the tightest. The bit operators sit where Lua 5.3 has them.
_LEVELS = ("or", "and", "< > <= >= == ~= !=", "|", "&", "<< >>", "..", "+ -", "* / %", "", "^")
_BINDING = {symbol: level for level, row in enumerate(_LEVELS, 1) for symbol in row.split()}
_UNARY = _BINDING["^"] - 1
_FROM_THE_RIGHT = {"..", "^"}
_BIT_FUNCTIONS = {"&": "band", "|": "bor", "<<": "lshift", ">>": "rshift"}
_RESPELT = {"!=": "~=", "!": "not"}
_COMPOUND = {"+=", "-=", "*=", "/=", "%=", "^=", "..="}
_LITERALS = {"<number>", "<string>", "nil", "true", "false", "..."}
_ARGUMENTS = {"(", "{", "<string>"}
_BLOCK_ENDS = {"end", "else", "elseif", "until", "<eof>"}


def translate(script: str) -> str:
    """The script in Lua 5.1. Raises `DialectError` if it is not valid."""
    tokens = tokenize(script)
    parser = _Parser(tokens)
    parser.block()
    parser.expect("<eof>")
    return f"local __born, __bit = ... return function(...) {spell(tokens, keep_lines=True)} end"


class _Parser:
    """Follows Lua's grammar, and edits the tokens as it goes."""

    def __init__(self, tokens: list[Token]) -> None:
        self.tokens = tokens
        self.at = 0
        self.depth = 0
        self.copied = 0
        # The `continue` statements of the loop that is being read, or None outside any loop.
        self.continues: list[Token] | None = None

    @property
    def next(self) -> Token:
        return self.tokens[self.at]

    @property
    def last(self) -> Token:
        return self.tokens[self.at - 1]

    def take(self) -> Token:
        self.at += 1
        return self.last

    def accept(self, kind: str) -> bool:
        found = self.next.kind == kind
        self.at += found
        return found

    def expect(self, kind: str, opener: Token | None = None) -> Token:
        if self.accept(kind):
            return self.last
        closes = f" (to close '{opener.kind}' at line {opener.line})" if opener else ""
        raise self.error(f"'{kind}' expected{closes}")

    def error(self, problem: str) -> DialectError:
        return DialectError(self.next.line, f"{problem} near '{self.next.text[:40] or '<eof>'}'")

    def descend(self) -> None:
        self.depth += 1
        if self.depth > _DEEPEST:
            raise self.error(f"nested deeper than the limit of {_DEEPEST}")

    def enclose(self, start: int, opening: str, closing: str) -> None:
        """Put code around all that was read from `start` on."""
        self.tokens[start].before = f"{opening} {self.tokens[start].before}"
        self.last.after += f" {closing}"

    def copy(self, start: int) -> str:
        """All that was read from `start` on, as code on one line."""
        code = spell(self.tokens[start : self.at], keep_lines=False)
        self.copied += len(code)
        if self.copied > _MOST_COPIED:
            raise self.error("too complex to rewrite")
        return code

    def block(self) -> None:
        self.descend()
        if self.accept(";"):
            self.last.text = ""
        while self.next.kind not in _BLOCK_ENDS:
            self.statement()
            # Else a bracket that starts the next statement could call what rewriting has added.
            if not self.accept(";") and self.next.kind == "(":
                self.last.after += " ;"
        self.depth -= 1

    def statement(self) -> None:
        start, first = self.at, self.next
        if first.text == "continue" and self.tokens[start + 1].kind not in {"=", *_COMPOUND}:
            if self.continues is None:
                raise self.error("no loop to continue")
            self.continues.append(self.take())
        elif first.kind in ("<name>", "("):
            self.assignment_or_call()
        elif self.accept("if"):
            self.branches(first)
        elif self.accept("while"):
            self.expression()
            self.loop_body(first)
        elif self.accept("for"):
            self.names()
            if not self.accept("="):
                self.expect("in")
            self.expressions()
            self.loop_body(first)
        elif self.accept("repeat"):
            self.repeat_body(first)
        elif self.accept("do"):
            self.block()
            self.expect("end", first)
        elif self.accept("function"):
            self.named_function(first)
        elif self.accept("local"):
            self.local()
        elif self.accept("return") or self.accept("break"):
            if first.kind == "return" and self.next.kind not in {";", *_BLOCK_ENDS}:
                self.expressions()
            # These must end their block, and a loop with `continue` gets more code at its end.
            self.enclose(start, "do", "end")
        else:
            raise self.error("unexpected symbol")

    def assignment_or_call(self) -> None:
        start = self.at
        is_call = self.suffixed()
        if self.next.kind in _COMPOUND and not is_call:
            target = self.copy(start)
            operator = self.take()
            operator.text = f"= {target} {operator.kind[:-1]} ("
            self.expression()
            self.last.after += " )"
        elif not is_call:
            while self.accept(","):
                self.suffixed()
            self.expect("=")
            self.expressions()

    def branches(self, opener: Token) -> None:
        while True:
            self.expression()
            self.expect("then")
            self.block()
            if not self.accept("elseif"):
                break
        if self.accept("else"):
            self.block()
        self.expect("end", opener)

    def looped_block(self) -> list[Token]:
        """Read a loop's block, and give the `continue` statements that belong to it."""
        continues: list[Token] = []
        outer, self.continues = self.continues, continues
        self.block()
        self.continues = outer
        return continues

    # Lua 5.1 has no goto. A body with `continue` goes inside a loop of one turn, which both
    # `continue` and `break` leave; `__again` says whether the real loop then goes on.

    def loop_body(self, opener: Token) -> None:
        do = self.expect("do")
        continues = self.looped_block()
        end = self.expect("end", opener)
        for token in continues:
            token.text = "do __again = true break end"
        if continues:
            do.text = "do local __again repeat"
            end.text = "__again = true until true if not __again then break end end"

    def repeat_body(self, opener: Token) -> None:
        continues = self.looped_block()
        until, start = self.expect("until", opener), self.at
        self.expression()
        if continues:
            # The condition may name the body's locals, so it is tested where they are in scope.
            for token in continues:
                token.text = f"do __again = not ({self.copy(start)}) break end"
            opener.text, until.text = "repeat local __again repeat", "__again = not ("
            self.last.after += " ) until true until not __again"

    def local(self) -> None:
        if self.accept("function"):
            self.named_function(self.last)
            return
        self.names()
        if self.accept("="):
            self.expressions()

    def named_function(self, opener: Token) -> None:
        path = [self.expect("<name>").text]
        while self.accept(".") or self.accept(":"):
            path.append(self.expect("<name>").text)
        self.function_body(opener)
        self.last.after += f" __born({'.'.join(path)})"

    def function_body(self, opener: Token) -> None:
        self.expect("(")
        while self.accept("<name>") or self.accept("..."):
            if not self.accept(","):
                break
        self.expect(")")
        outer, self.continues = self.continues, None
        self.block()
        self.continues = outer
        self.expect("end", opener)

    def names(self) -> None:
        self.expect("<name>")
        while self.accept(","):
            self.expect("<name>")

    def expressions(self) -> None:
        self.expression()
        while self.accept(","):
            self.expression()

    def expression(self, tighter_than: int = 0) -> None:
        self.descend()
        start = self.at
        self.operand()
        while _BINDING.get(self.next.kind, 0) > tighter_than:
            operator = self.take()
            operator.text = _RESPELT.get(operator.kind, operator.text)
            self.expression(_BINDING[operator.kind] - (operator.kind in _FROM_THE_RIGHT))
            if operator.kind in _BIT_FUNCTIONS:
                operator.text = ","
                self.enclose(start, f"__bit.{_BIT_FUNCTIONS[operator.kind]}(", ")")
        self.depth -= 1

    def operand(self) -> None:
        start, first = self.at, self.next
        if first.kind in ("not", "!", "-", "#"):
            self.take().text = _RESPELT.get(first.kind, first.text)
            self.expression(_UNARY)
        elif first.kind in _LITERALS:
            self.take()
        elif first.kind == "{":
            self.table()
        elif self.accept("function"):
            self.function_body(first)
            self.enclose(start, "__born(", ")")
        else:
            self.suffixed()

    def suffixed(self) -> bool:
        """Read a name or a bracket with its indexes and calls. True if it ends in a call."""
        opener, is_call = self.next, False
        if self.accept("("):
            self.expression()
            self.expect(")", opener)
        elif not self.accept("<name>"):
            raise self.error("unexpected symbol")
        while (kind := self.next.kind) in (".", "[", ":") or kind in _ARGUMENTS:
            is_call = kind not in (".", "[")
            if self.accept(".") or self.accept(":"):
                self.expect("<name>")
            elif self.accept("["):
                self.expression()
                self.expect("]")
            if is_call:
                self.arguments()
        return is_call

    def arguments(self) -> None:
        start, opener = self.at, self.next
        opener.line = self.last.line  # Lua 5.1 refuses a call whose bracket starts a line.
        if opener.kind == "{":
            self.table()
            self.enclose(start, "(", ")")
        elif not self.accept("<string>"):
            self.expect("(")
            if self.next.kind != ")":
                self.expressions()
            self.expect(")", opener)

    def table(self) -> None:
        start, opener = self.at, self.take()
        while self.next.kind != "}":
            if self.accept("["):
                self.expression()
                self.expect("]")
                self.expect("=")
            elif self.next.kind == "<name>" and self.tokens[self.at + 1].kind == "=":
                self.at += 2
            self.expression()
            if not (self.accept(",") or self.accept(";")):
                break
        self.expect("}", opener)
        self.enclose(start, "__born(", ")")
