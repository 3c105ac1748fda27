"""Values with a name, which ParaView MCP keeps with their step and computes again for other cases."""

import csv
import importlib
import json
import math
import operator
import os
import re
from typing import Any, TypeVar

from . import events
from .errors import DataError
from .quantities import QUANTITIES
from .wording import offer

Value = TypeVar("Value")
MOST_BYTES = 1 << 20
LONGEST_NAME = 200


def plain(value: Any) -> Any:
    """As JSON holds it. A list of dictionaries becomes a dictionary of columns."""
    if hasattr(value, "to_dict") and hasattr(value, "columns"):
        value = value.to_dict("list")
    value = value.tolist() if hasattr(value, "tolist") else value
    if isinstance(value, float) and not math.isfinite(value):
        return str(value)
    if value is None or isinstance(value, (bool, int, float, str)):
        return value
    if isinstance(value, dict):
        return {str(key): plain(part) for key, part in value.items()}
    if not hasattr(value, "__len__") or not hasattr(value, "__getitem__"):
        raise TypeError(f"a result is a number, a vector, a text or a table, and not a {type(value).__name__}")
    parts = [plain(value[index]) for index in range(len(value))]
    if parts and all(isinstance(row, dict) for row in parts):
        return {key: [row.get(key) for row in parts] for key in {key: None for row in parts for key in row}}
    return parts


def count_in(value: Any) -> int:
    """Gives at least how many parts a value has, at no cost, since converting a large one takes long."""
    if isinstance(value, dict):
        return sum(map(count_in, value.values()))
    return size if isinstance(size := getattr(value, "size", 1), int) and size > 1 else operator.length_hint(value)


def publish(name: str, value: Any, unit: str | None, sources: list[Any], **more: Any) -> None:
    if not isinstance(name, str) or not name.strip() or len(name) > LONGEST_NAME or not name.isprintable():
        raise ValueError(f"a result's name is one line of at most {LONGEST_NAME} characters, and not {name!r:.80}")
    if count_in(value) > MOST_BYTES / 2 or len(json.dumps(value := plain(value))) > MOST_BYTES:
        raise ValueError(f"{name} takes more than 1 MB. Save it as a .csv file, which is a result too")
    events.named({"name": name, "value": value, "unit": str(unit or "")} | more, sources)


def main_value_of(answer: dict[str, Any], quantity: str | None) -> Any:
    """What a named measurement keeps: that quantity, else the one that was asked for, else all."""
    if quantity in answer:
        return answer[str(quantity)]
    if "arrays" in answer:
        return {array: main_value_of(part, quantity) for array, part in answer["arrays"].items()}
    if quantity is not None:
        raise DataError(f"this answer has no quantity '{quantity}'.{offer(quantity, answer)}")
    present = [one for one in QUANTITIES if one.name in answer]
    asked = [answer[one.name] for one in present if one.is_asked]
    return asked[0] if asked else {one.name: answer[one.name] for one in present if one.is_main}


def unit_of(answer: dict[str, Any], quantity: str | None) -> str:
    """Of what a named measurement keeps, if that is one quantity and its unit is known."""
    kept = str(quantity or next((one.name for one in QUANTITIES if one.is_asked and one.name in answer), ""))
    if kept in ("value", "values", "mean", "min", "max", "rms"):
        return str(answer.get("array_unit", ""))
    return str(answer.get("units", {}).get(kept.removeprefix("pressure_").removeprefix("shear_"), ""))


def result(name: str, value: Value, unit: str | None = None, uncertainty: float | None = None) -> Value:
    """Names a number, a vector, a text or a table as a result, and gives the value back.

    >>> volume = post.result("volume", post.measure(Wavelet(), "RTData")["volume"], "m^3")
    volume = 8000.0 m^3

    ParaView MCP lists it with its step, says when its data or its pipeline has changed, and `run_cases` computes it
    for other cases. Without the plugin it is printed. A table is a dictionary of columns, or a list of dictionaries.
    A number can have an `uncertainty`, such as that from `convergence` or `signal`, which is shown as ±.
    """
    error = plain(uncertainty)
    if error is not None and not (type(error) in (int, float) and error >= 0 and type(plain(value)) in (int, float)):
        raise ValueError(
            f"an uncertainty is a number of at least 0, for a value that is one number, and not {error!r:.80}"
        )
    publish(name, value, unit, [], **{} if error is None else {"uncertainty": error})
    return value


def study_table(folder: str | os.PathLike[str]) -> dict[str, Any]:
    """Reads the table of a study that `run_cases` has made, as NumPy arrays by the names of its columns.

    >>> import pathlib, tempfile
    >>> study = pathlib.Path(tempfile.mkdtemp())
    >>> size = (study / "table.csv").write_text("case,status,lift [N/m]\\nslow,ok,120\\nfast,ok,240\\n")
    >>> post.study_table(study)["lift"].tolist()
    [120.0, 240.0]

    The column "case" has the cases' names, and "status" has ok, unchecked or failed. A case that failed has NaN.
    """
    numpy = importlib.import_module("numpy")
    with open(os.path.join(folder, "table.csv"), newline="", encoding="utf-8-sig") as file:
        columns = list(zip(*csv.reader(file)))
    table = {}
    for heading, *cells in columns:
        try:
            values = numpy.array([float(cell or "nan") for cell in cells])
        except ValueError:
            values = None
        if values is None or heading in ("case", "note"):
            values = numpy.array([cell.removeprefix("'") for cell in cells])
        table[re.sub(r" \[.*\]$", "", heading.removeprefix("'"))] = values
    return table
