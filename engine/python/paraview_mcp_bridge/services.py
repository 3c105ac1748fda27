"""The functions that the engine calls."""

from json import dumps, loads  # By name, so that a step which patches json cannot break the next.
from typing import Any, Callable

from paraview import servermanager

from . import compat, measure, namespace, reference, runner, scripts, watchers

watchers.install()
servermanager.SetProgressPrintingEnabled(False)
_namespace = namespace.Namespace()
_runner = runner.Runner(_namespace)

array_statistics = measure.statistics
describe_function = reference.describe
list_functions = reference.entries
revert_variables = _namespace.revert
run_script = scripts.run


def dispatch(function: Callable[..., object], arguments: str) -> bytes:
    text = dumps(function(**loads(arguments)), ensure_ascii=False)
    return text.encode(errors="replace")


def run(code: str, name: str, arguments: dict[str, Any] | None, gone: list[int]) -> dict[str, Any]:
    namespace.retire_ids(gone)
    result = _runner.run(code, name, arguments or {})
    if not servermanager.vtkSMProxyManager.GetProxyManager().GetActiveSession():
        compat.ensure_connected()
        result["hints"].append("The step left ParaView without a server, so a built-in one was started.")
    return result


def drop_variables(names: list[str], gone: list[int]) -> list[str]:
    namespace.retire_ids(gone)
    return _namespace.drop(names)


def reset_namespace() -> list[str]:
    dropped = _namespace.drop(_namespace.own_names())
    _namespace.before.clear()
    _namespace.provided_for = None
    _namespace.values.clear()
    _namespace.provided.clear()
    return dropped


def take_script() -> str:
    compat.ensure_connected()
    return scripts.take()
