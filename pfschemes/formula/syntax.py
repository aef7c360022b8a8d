"""Reads a formula and checks all that can be known without running it.

Python's parser gives the tree. Only the nodes listed here get past, and the evaluator walks
them itself, so a formula can compute and nothing else.
"""

import ast
import copy
import inspect
import math
import warnings
from collections.abc import Callable, Collection, Mapping
from dataclasses import dataclass
from functools import lru_cache
from typing import Any, NamedTuple

from pfschemes.errors import DefinitionError, shown, suggestion
from pfschemes.formula import limits

_OPERATORS = (
    *(ast.Add, ast.Sub, ast.Mult, ast.Div, ast.FloorDiv, ast.Mod, ast.Pow),
    *(ast.USub, ast.UAdd, ast.Not),
    *(ast.Eq, ast.NotEq, ast.Lt, ast.LtE, ast.Gt, ast.GtE, ast.In, ast.NotIn),
)
_TOO_DEEP = f"nested deeper than the limit of {limits.FORMULA_DEPTH}"
_MOST_FAULTS = 5
_LONGEST_HINTED = 20
_signature = lru_cache(256)(inspect.signature)
_ADVICE = {
    ast.BitXor: "for a power, write **",
    ast.RShift: "for x >> n, write x // 2**n",
    ast.LShift: "for x << n, write x * 2**n",
    ast.BitAnd: 'use "and", or % to keep the low bits',
    ast.Tuple: "a list needs square brackets",
    ast.GeneratorExp: "a list needs square brackets",
}


class Function(NamedTuple):
    """A formula function. `call` takes the `Run`, then the formula's arguments."""

    call: Callable[..., Any]
    reads: bool = False
    # Chooses through the scheme's `randint`, which therefore cannot use it.
    chooses: bool = False
    # A keyword whose value is a branch: it is passed unevaluated, as a function.
    lazy: str | None = None


@dataclass(frozen=True)
class Formula:
    text: str
    tree: ast.expr
    names: frozenset[str]
    functions: Mapping[str, Function]

    @property
    def literals(self) -> list[Any]:
        """The numbers and the text that are written in it."""
        return [node.value for node in ast.walk(self.tree) if isinstance(node, ast.Constant)]

    def rewritten(self, call: Mapping[str, str], literal: Callable[[Any], Any]) -> str:
        """Its text with some functions called in place of others, and `literal` of each literal."""
        tree = copy.deepcopy(self.tree)
        for node in ast.walk(tree):
            match node:
                case ast.Call(func=ast.Name() as function):
                    function.id = call.get(function.id, function.id)
                case ast.Constant():
                    node.value = literal(node.value)
        return self.text if ast.dump(tree) == ast.dump(self.tree) else ast.unparse(tree)


def parse(
    text: str,
    names: Collection[str],
    functions: Mapping[str, Function],
    *,
    reads: bool = True,
    chooses: bool = True,
) -> Formula:
    """Parse a formula over these names. `reads` and `chooses` say which functions it may call."""
    tree = _tree(text)
    checker = _Checker(names, functions, reads, chooses)
    checker.check(tree, frozenset(), in_branch=False, depth=0)
    if checker.faults:
        raise DefinitionError("; ".join(dict.fromkeys(checker.faults)))
    return Formula(text, tree, frozenset(checker.used), checker.called)


def _tree(text: str) -> ast.expr:
    if len(text) > limits.FORMULA_LENGTH:
        raise DefinitionError(f"longer than the limit of {limits.FORMULA_LENGTH:,} characters")
    text = text.strip()
    several_lines = "\n" in text
    try:
        with warnings.catch_warnings(action="ignore"):
            return ast.parse(f"({text}\n)" if several_lines else text, mode="eval").body
    except SyntaxError as error:
        place = f" at character {error.offset}" if error.offset and not several_lines else ""
        raise DefinitionError(f"cannot read the formula{place}: {error.msg}") from None
    except (RecursionError, MemoryError):
        raise DefinitionError(_TOO_DEEP) from None
    except ValueError as error:
        raise DefinitionError(f"cannot read the formula: {error}") from None


class _Checker:
    def __init__(
        self, names: Collection[str], functions: Mapping[str, Function], reads: bool, chooses: bool
    ) -> None:
        self.names, self.functions = names, functions
        self.reads, self.chooses = reads, chooses
        self.used: set[str] = set()
        self.called: dict[str, Function] = {}
        self.faults: list[str] = []

    def check(self, node: ast.AST, local: frozenset[str], in_branch: bool, depth: int) -> None:
        if depth > limits.FORMULA_DEPTH:
            raise DefinitionError(_TOO_DEEP)
        if len(self.faults) >= _MOST_FAULTS:
            return
        always: list[ast.AST] = []
        branches: list[ast.AST] = []
        match node:
            case ast.Constant(value=int() as whole) if whole.bit_length() > limits.INTEGER_BITS:
                self.faults.append(f"a number is wider than {limits.INTEGER_BITS:,} bits")
            case ast.Constant(value=float() as double) if math.isinf(double):
                self.faults.append("a number is too large for a double")
            case ast.Constant(value=int() | float() | str()):
                pass
            case ast.Name(id=name):
                self._check_name(name, local)
            case ast.BinOp() | ast.UnaryOp() | ast.Compare(ops=[_]):
                always = list(ast.iter_child_nodes(node))
            case ast.Compare():
                self.faults.append('join two comparisons with "and"')
            case ast.BoolOp(values=[first, *rest]):
                always, branches = [first], list(rest)
            case ast.IfExp():
                always, branches = [node.test], [node.body, node.orelse]
            case ast.List():
                always = list(node.elts)
            case ast.Subscript():
                always = [node.value, node.slice]
            case ast.ListComp():
                for loop in node.generators:
                    depth += 1
                    self.check(loop.iter, local, in_branch, depth)
                    local |= self._loop_names(loop)
                always = [node.elt]
            case ast.Call(func=ast.Name(id=name)):
                lazy = self._check_call(name, node, in_branch)
                always = [*node.args, *(word.value for word in node.keywords if word.arg != lazy)]
                branches = [word.value for word in node.keywords if word.arg == lazy]
            case ast.Call(func=ast.Attribute() as method):
                self._refuse(method)
            case ast.Call():
                self.faults.append("only a function can be called, by its name")
            case _ if not isinstance(node, _OPERATORS):
                self._refuse(node)
        for child in always:
            self.check(child, local, in_branch, depth + 1)
        for child in branches:
            self.check(child, local, True, depth + 1)

    def _refuse(self, node: ast.AST) -> None:
        what = "an attribute" if isinstance(node, ast.Attribute) else type(node).__name__
        if isinstance(node, ast.Constant):
            what = shown(ast.unparse(node), 20)
        advice = f" ({_ADVICE[type(node)]})" if type(node) in _ADVICE else ""
        self.faults.append(f"{what} is not allowed in a formula{advice}")

    def _check_name(self, name: str, local: frozenset[str]) -> None:
        if name in local:
            return
        if name in self.names:
            self.used.add(name)
        else:
            # Finding near names is slow, and most so for long ones.
            hinted = len(self.faults) < 2 and len(name) <= _LONGEST_HINTED
            hint = suggestion(name, [*self.names, *local]) if hinted else ""
            self.faults.append(f"unknown name {shown(name)}{hint}")

    def _loop_names(self, loop: ast.comprehension) -> set[str]:
        if loop.ifs or loop.is_async or not isinstance(loop.target, ast.Name):
            self.faults.append('a loop is "for name in list", with one name and no "if"')
        return {node.id for node in ast.walk(loop.target) if isinstance(node, ast.Name)}

    def _check_call(self, name: str, call: ast.Call, in_branch: bool) -> str | None:
        if name not in self.functions:
            hint = suggestion({"int": "floor", "trunc": "floor"}.get(name, name), self.functions)
            self.faults.append(f"unknown function {shown(name)}{hint}")
            return None
        function = self.called[name] = self.functions[name]
        keywords = [word.arg or "**" for word in call.keywords]
        try:
            _signature(function.call).bind(None, *call.args, **dict.fromkeys(keywords))
        except TypeError as error:
            self.faults.append(f"{name}(): {error}")
        if len(set(keywords)) < len(keywords) or "**" in keywords:
            self.faults.append(f"{name}(): give each keyword once, by name")
        if function.reads and not self.reads:
            self.faults.append(f"{name}() reads the digest, which this formula cannot do")
        elif function.chooses and not self.chooses:
            self.faults.append(f"{name}() chooses through randint, so randint cannot use it")
        elif function.reads and in_branch and "at" not in keywords:
            self.faults.append(
                f"{name}() moves the position, so it cannot sit in a branch: name it as a step"
            )
        return function.lazy
