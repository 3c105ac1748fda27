"""Makes programmable filters from the modules in `filters`."""

import re
from typing import Any

from paraview import simple

from .where_data_is import source_text

STAGES = {"run": "Script", "describe": "RequestInformationScript", "request": "RequestUpdateExtentScript"}


def whole_text(module_name: str) -> str:
    """With the text of each sibling in the place of its import."""
    text = source_text(f"{__package__}.filters.{module_name}")
    return re.sub(r"^from \.(\w+) import .*$", lambda match: whole_text(match[1]), text, flags=re.M)


def make_filter(module_name: str, inputs: list[Any], name: str, output: str = "", **arguments: Any) -> Any:
    """A module's `run`, `describe` and `request` functions become the filter's three scripts."""
    # ParaView gives a script NumPy's functions of these names.
    text = f"from builtins import abs, all, any, bool, max, min, round, sum\n{whole_text(module_name)}\n\n"
    listed = ", ".join(f"{key}={value!r}" for key, value in arguments.items())
    properties = {
        script: f"{text}{stage}(self, {listed})\n" for stage, script in STAGES.items() if f"\ndef {stage}(" in text
    }
    return simple.ProgrammableFilter(
        Input=inputs, registrationName=name, **properties, **{"OutputDataSetType": output} if output else {}
    )


def updated(source: Any) -> Any:
    source.UpdatePipeline(simple.GetTimeKeeper().Time)
    return source
