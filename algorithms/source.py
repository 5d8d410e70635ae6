"""Our own functions as text, so that an exported script is no second copy of them."""

import ast
import inspect
import re
import sys
from collections.abc import Callable
from copy import copy
from functools import cache
from textwrap import indent
from types import ModuleType
from typing import Any

OUR_PACKAGES = ("algorithms", "datasets")
# The names to install, where they differ from the names to import.
INSTALLED_AS = {"sklearn": "scikit-learn", "calamine": "python-calamine", "arff": "liac-arff"}
IMPORT = re.compile(r"^(?:import|from) [\w.]+(?: (?:import|as) .*)?\n", re.MULTILINE)


def embed(*functions: Callable[..., Any]) -> str:
    """The real source of the functions, after every definition and import that they use."""
    pieces: dict[str, None] = {}
    seen: set[tuple[str, str]] = set()

    def add(module: str, name: str) -> None:
        if (module, name) in seen:
            return
        seen.add((module, name))
        lines, statements = parsed(sys.modules[module])
        for node in statements:
            if isinstance(node, ast.Import | ast.ImportFrom):
                node = copy(node)
                node.names = [each for each in node.names if (each.asname or each.name) == name]
                origin = getattr(node, "module", "")
                if node.names and origin.split(".")[0] in OUR_PACKAGES:
                    add(origin, name)
                elif node.names:
                    pieces[ast.unparse(node)] = None
            elif name in defined_by(node):
                for used in ast.walk(node):
                    if isinstance(used, ast.Name):
                        add(module, used.id)
                first = min(each.lineno for each in [node, *getattr(node, "decorator_list", [])])
                pieces["\n".join(lines[first - 1 : node.end_lineno])] = None

    for function in functions:
        add(function.__module__, function.__name__)
    return "\n\n\n".join(pieces) + "\n\n\n"


@cache
def parsed(module: ModuleType) -> tuple[list[str], list[ast.stmt]]:
    source = inspect.getsource(module)
    return source.splitlines(), ast.parse(source).body


def function(name: str, arguments: str, body: str, result: str) -> str:
    """Code wrapped in a function, so that its names disturb no other part of a script."""
    inner = indent(f"{IMPORT.sub('', body).strip()}\nreturn {result}\n", "    ")
    return f"{''.join(IMPORT.findall(body))}\n\ndef {name}({arguments}):\n{inner}\n\n"


def packages_of(code: str) -> list[str]:
    """What the code needs beyond Python: its imports, and the engines that pandas reads with."""
    modules = set()
    for node in ast.walk(ast.parse(code)):
        if isinstance(node, ast.Import):
            modules |= {each.name for each in node.names}
        elif isinstance(node, ast.ImportFrom):
            modules.add(node.module or "")
        elif isinstance(node, ast.keyword) and node.arg == "engine":
            modules.add(ast.literal_eval(node.value))
    roots = {each.split(".")[0] for each in modules} - sys.stdlib_module_names
    return sorted(INSTALLED_AS.get(each, each) for each in roots)


def defined_by(node: ast.stmt) -> list[str]:
    if isinstance(node, ast.FunctionDef | ast.ClassDef):
        return [node.name]
    if isinstance(node, ast.AnnAssign):
        return [ast.unparse(node.target)]
    return [ast.unparse(target) for target in getattr(node, "targets", [])]
