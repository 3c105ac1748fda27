"""Writes docs/reference.md from the tools' specs and the docstrings of `paraview_post`."""

import ast
import re
import runpy

from harness import SOURCE

PACKAGE = SOURCE / "python/paraview_post"
OPENING = """# Reference

This page lists the agent's tools with their arguments, and the functions of `post`. It is generated from the code;
[Contributing](contributing.md#adding-a-command) says how. To call a tool from a shell:

    paraview-mcp call measure '{"array": "p", "force": true}'

An argument in bold is required. Each tool also takes `paraview`, the process id of the ParaView to use.
"""


def argument_row(name, schema, is_required):
    kind = schema.get("type", "any")
    kind = ", ".join(f"`{word}`" for word in schema.get("enum", [])) or (
        kind if isinstance(kind, str) else " or ".join(kind)
    )
    if "minimum" in schema and "maximum" in schema:
        kind += f", {schema['minimum']} to {schema['maximum']}"
    if "default" in schema:
        kind += f"; default {str(schema['default']).lower()}"
    return f"| {f'**`{name}`**' if is_required else f'`{name}`'} | {kind} | {schema.get('description', '')} |\n"


def tool_section(tool):
    schema = tool["inputSchema"]
    rows = [
        argument_row(name, argument, name in schema.get("required", []))
        for name, argument in schema["properties"].items()
        if name != "paraview"
    ]
    table = "\n| Argument | Type | Meaning |\n|---|---|---|\n" + "".join(rows) if rows else ""
    return f"\n### `{tool['name']}`\n\n{tool['description']}\n{table}"


def public_functions():
    for imported in ast.parse((PACKAGE / "__init__.py").read_text()).body:
        if isinstance(imported, ast.ImportFrom) and imported.module:
            for node in ast.parse((PACKAGE / f"{imported.module.replace('.', '/')}.py").read_text()).body:
                if isinstance(node, ast.FunctionDef) and node.name in [alias.name for alias in imported.names]:
                    yield node


def function_section(function):
    for argument in ast.walk(function.args):
        argument.annotation = None
    text = re.sub(r"^>>> .*(\n.+)*", r"```python\n\g<0>\n```", ast.get_docstring(function), flags=re.M)
    text = re.sub(r"^(\w+): ", r"- `\1`: ", text, flags=re.M)
    return f"\n### `post.{function.name}`\n\n    post.{function.name}({ast.unparse(function.args)})\n\n{text}\n"


def tables_of_answer():
    quantities, kinds = (runpy.run_path(PACKAGE / f"{name}.py") for name in ("quantities", "caveats"))
    fields = "".join(f"| `{one.name}` | {one.meaning} |\n" for one in quantities["QUANTITIES"])
    codes = "".join(f"| `{code}` | {severity} | {meaning} |\n" for code, (severity, meaning) in kinds["KINDS"].items())
    return (
        f"\n## The answer of `measure`\n\n| Field | Holds |\n|---|---|\n{fields}"
        f"\n| Caveat | Severity | Means |\n|---|---|---|\n{codes}"
    )


def page(tools):
    functions = sorted(public_functions(), key=lambda function: function.name)
    return "".join(
        [
            OPENING,
            "\n## Tools\n",
            *map(tool_section, tools),
            "\n## `post`\n",
            *map(function_section, functions),
            tables_of_answer(),
        ]
    )
