"""The exported script as a Jupyter notebook."""

import ast
import json


def notebook(script: str) -> str:
    """A cell for each paragraph of the script, under its docstring: the title and the packages."""
    module, lines = ast.parse(script), script.split("\n")
    paragraphs: list[list[str]] = []
    end = module.body[0].end_lineno or 0
    for node in module.body[1:]:
        block, end = lines[end : node.end_lineno], node.end_lineno or 0
        if not block[0]:
            paragraphs.append([])
        paragraphs[-1] += block
    code: dict[str, object] = {"cell_type": "code", "execution_count": None, "outputs": []}
    title: dict[str, object] = {"cell_type": "markdown", "source": f"# {ast.get_docstring(module)}"}
    cells = [title, *(code | {"source": "\n".join(each).strip("\n")} for each in paragraphs)]
    kernel = {"name": "python3", "display_name": "Python 3", "language": "python"}
    content = {
        "nbformat": 4,
        "nbformat_minor": 5,
        "metadata": {"kernelspec": kernel},
        "cells": [cell | {"id": f"cell-{at}", "metadata": {}} for at, cell in enumerate(cells)],
    }
    return json.dumps(content, ensure_ascii=False, indent=1)
