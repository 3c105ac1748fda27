"""ParaView MCP, for ParaView's Python shell and for macros.

Each function is the wire command of its name, run as the analyst. It takes that command's parameters as
further keywords, and returns its result.
"""

import json
from typing import Any

from . import host

Result = dict[str, Any]


class BridgeError(RuntimeError):
    """A command failed. `code` is the protocol's error code."""

    def __init__(self, code: str, message: str) -> None:
        super().__init__(f"{code}: {message}")
        self.code = code


def call(command: str, /, **params: Any) -> Result:
    """Runs any command of the wire protocol."""
    reply = json.loads(host.command(command, json.dumps(params)))
    if reply["status"] != "success":
        raise BridgeError(reply["error"]["code"], reply["error"]["message"])
    result: Result = reply["result"]
    return result


def execute_python(code: str, **params: Any) -> Result:
    """Runs code as a step, in the agents' namespace."""
    return call("execute_python", code=code, **params)


def inspect_pipeline(source: str = "", **params: Any) -> Result:
    """Describes the pipeline, or one source in full."""
    return call("inspect_pipeline", source=source, **params)


def capture_screenshot(width: int = 1600, height: int = 900, **params: Any) -> Result:
    """Gives a picture, as base64 in `image_data`."""
    return call("capture_screenshot", width=width, height=height, **params)


def get_history(**params: Any) -> Result:
    """Lists the current line, oldest first, in `history`."""
    return call("get_history", **params)


def restore_snapshot(entry_id: int, when: str = "before", **params: Any) -> Result:
    """Takes the pipeline to before or after a step."""
    return call("restore_snapshot", entry_id=entry_id, when=when, **params)


def undo(steps: int = 1, **params: Any) -> Result:
    """Takes back the last steps or restores."""
    return call("undo", steps=steps, **params)


def redo(steps: int = 1, **params: Any) -> Result:
    """Takes back the last undos."""
    return call("redo", steps=steps, **params)


def try_variants(code: str, variable: str, values: list[Any], **params: Any) -> Result:
    """Runs code as a trial for each value, and gives one sheet of their pictures."""
    return call("try_variants", code=code, variable=variable, values=values, **params)


def revert_step(entry_id: int, **params: Any) -> Result:
    """Takes one step's edits out of the scene, and keeps all later ones."""
    return call("revert_step", entry_id=entry_id, **params)


def apply_step(entry_id: int, **params: Any) -> Result:
    """Makes the edits of a trial, or of a step from another branch or recording."""
    return call("apply_step", entry_id=entry_id, **params)


def get_results(**params: Any) -> Result:
    """Lists the named values, figures and tables, each with its state."""
    return call("get_results", **params)


def run_cases(cases: str | list[str], **params: Any) -> Result:
    """Does the task again for other files or folders, and waits for them."""
    return call("run_cases", cases=cases, **params)


def export(format: str, path: str, **params: Any) -> Result:
    """Writes a script, a state, a report or a bundle."""
    return call("export", format=format, path=path, **params)


def list_branches(**params: Any) -> Result:
    """Lists the abandoned branches. Restoring to after one's `entry_id` returns to it."""
    return call("list_branches", **params)


def reset_session() -> Result:
    """Starts a new recording and a fresh namespace. The scene stays."""
    return call("reset_session")
