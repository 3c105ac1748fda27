"""The answer to a request: Markdown, whose numbers and figures are references to results."""

import os
import re
import textwrap
from typing import Any

from . import events
from .errors import DataError, require
from .wording import offer

Part = dict[str, Any]
LONGEST_ANSWER = 20_000
REFERENCE = re.compile(r"\{\{|\}\}|\{(?P<name>[^{}\n]+)\}|!\[(?P<caption>[^\]\n]*)\]\(<?(?P<file>[^)\n]+?)>?\)")
DETAILS = re.compile(r"(?P<name>.+?)(?:\[['\"]?(?P<index>[^\]]+?)['\"]?\])?(?::(?P<format>\.\d{1,2}[efg%]))?")


def file_named(name: str, known: dict[str, Part]) -> str:
    """Gives the path of a saved file, from that path or from its end."""
    whole, files = os.path.abspath(name), [path for path, fields in known.items() if fields.get("path")]
    found = [whole] if whole in known else [path for path in files if path.endswith(os.sep + os.path.normpath(name))]
    return found[-1] if found else whole * (not events.concluded and "." in name)  # Without a host, no file is listed.


def reference_to(text: str, known: dict[str, Part]) -> Part:
    details = DETAILS.fullmatch(text)
    assert details
    name, index, spec = (text, None, None) if text in known else (details["name"], details["index"], details["format"])
    if name not in known and not (name := file_named(name, known)):
        names = [fields["name"] for fields in known.values()]
        raise DataError(f"this task has no result '{details['name']}'.{offer(text, names)} Write {{{{ for a brace.")
    value = known.get(name, {}).get("value")
    if index is not None:
        keys = list(map(str, value if isinstance(value, dict) else range(len(value)) if type(value) is list else ()))
        require(index in keys, f"the result '{name}' has no part '{index}'.{offer(index, keys)}")
    return {"result": name, "index": index or "", "format": spec or ""}


def figure_at(match: re.Match[str], known: dict[str, Part]) -> Part:
    files = [fields["name"] for fields in known.values() if fields.get("path")]
    path = file_named(match["file"], known)
    require(path, f"this task has saved no figure '{match['file']}'.{offer(match['file'], files)}")
    return {"result": path, "text": match["caption"]}


def printed(part: Part) -> str:
    if not (fields := events.printed.get(part.get("result", ""))):
        return str(part.get("result") or part["text"])
    value, index = fields["value"], part["index"]
    value = value[int(index) if isinstance(value, list) else index] if index else value
    return f"{format(value, part['format'] or '.4g') if isinstance(value, float) else value} {fields['unit']}".strip()


def answer(markdown: str) -> None:
    """Records the answer to the user's request, which heads it in the panel and in the report.

    >>> lift = post.result("lift", 119.9863, "N/m")
    lift = 119.9863 N/m
    >>> post.answer("The lift is **{lift}**.")
    The lift is **120 N/m**.

    `{lift}` stands for that result of the task, with its unit and its error bar, so do not type the number. It then
    follows a refresh, and is marked when it is out of date. `{force[0]}` and `{p[max]}` take a part, `{lift:.2f}` sets
    the digits, and `{{` is a brace. `![caption](wake.png)` shows a saved figure or movie, and `{table.csv}` a table.
    A later answer to the same request replaces it.
    """
    require(isinstance(markdown, str) and 0 < len(markdown.strip()) <= LONGEST_ANSWER, "an answer is a short text")
    known, text, end = events.results(), textwrap.dedent(markdown).strip(), 0
    parts: list[Part] = []
    for match in REFERENCE.finditer(text):
        parts.append({"text": text[end : match.start()]})
        if match["name"] or match["file"]:
            parts.append(reference_to(match["name"], known) if match["name"] else figure_at(match, known))
        else:
            parts.append({"text": match[0][0]})
        end = match.end()
    parts.append({"text": text[end:]})
    if events.concluded:
        events.concluded(parts)
    else:
        print("".join(map(printed, parts)))
