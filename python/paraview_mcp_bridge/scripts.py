"""The smstate strategy: a snapshot is a script that builds the scene."""

import paraview
from paraview import servermanager, simple, smstate

from . import compat, runner


def take() -> str:
    was_tracing = servermanager.vtkSMTrace.GetActiveTracer() is not None
    try:
        return str(smstate.get_state())
    except Exception as error:
        raise RuntimeError(f"smstate raised {runner.describe_error(error)}") from None
    finally:
        # It leaves its tracer on when it raises, and then every later call fails too.
        if not was_tracing and servermanager.vtkSMTrace.GetActiveTracer():
            servermanager.vtkSMTrace.StopTrace()


def run(script: str) -> str:
    """Gives the error, or ''."""
    compatibility = paraview.compatibility.major, paraview.compatibility.minor
    try:
        simple.ResetSession()
        compat.ensure_connected()
        # The GUI gives a new session a view and a layout, and the script makes its own.
        for proxy in [*simple.GetViews(), *simple.GetLayouts().values()]:
            servermanager.ParaViewPipelineController().UnRegisterProxy(proxy)
        # Under the name __main__ the script would also save extracts.
        exec(compile(script, "<snapshot>", "exec"), {"__name__": "snapshot"})
    except Exception as error:
        return runner.describe_error(error)
    finally:
        paraview.compatibility.major, paraview.compatibility.minor = compatibility
    return ""
