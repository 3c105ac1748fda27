"""Makes programmable filters from the modules in `filters`."""

import importlib
from typing import Any

from paraview import simple


def scripts_of(module_name: str, **arguments: Any) -> dict[str, str]:
    """A module's `run`, `describe` and `request` functions become the filter's three scripts."""
    module = importlib.import_module(f".filters.{module_name}", __package__)
    stages = {"run": "Script", "describe": "RequestInformationScript", "request": "RequestUpdateExtentScript"}
    text = getattr(module.__loader__, "get_source")(module.__name__)
    listed = ", ".join(f"{name}={value!r}" for name, value in arguments.items())
    # ParaView gives a script NumPy's functions of these names.
    start = f"from builtins import abs, all, any, bool, max, min, round, sum\n{text}\n\n"
    return {
        script: f"{start}{function}(self, {listed})\n"
        for function, script in stages.items()
        if hasattr(module, function)
    }


def make_filter(module_name: str, inputs: list[Any], name: str, **arguments: Any) -> Any:
    made = simple.ProgrammableFilter(Input=inputs, registrationName=name, **scripts_of(module_name, **arguments))
    made.UpdatePipeline(simple.GetTimeKeeper().Time)
    return made
