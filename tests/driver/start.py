"""ParaView runs this at start-up, to load the driver. The code that the tests send it runs as the analyst."""

import ast
import ctypes
import json
import os
import sys
import traceback


def start():
    sys.path.insert(0, os.environ["PVMCP_DRIVER_FOLDER"])
    variables = {}
    answer = [None]

    def run(code):
        try:
            exec("from paraview.simple import *; import oracle, paraview_mcp_bridge as bridge", variables)
            module = ast.parse(code)
            last = (
                module.body.pop().value
                if isinstance(module.body[-1], ast.Expr)
                else ast.parse("None", mode="eval").body
            )
            exec(compile(module, "<analyst>", "exec"), variables)
            reply = {"value": eval(compile(ast.Expression(last), "<analyst>", "eval"), variables)}
        except Exception:
            reply = {"error": traceback.format_exc()}
        answer[0] = ctypes.create_string_buffer(json.dumps(reply, default=str).encode())
        return ctypes.addressof(answer[0])

    sys.driver_callback = ctypes.PYFUNCTYPE(ctypes.c_void_p, ctypes.c_char_p)(run)
    ctypes.PyDLL(os.environ["PVMCP_DRIVER"]).startDriver(
        os.environ["PVMCP_DRIVER_SOCKET"].encode(), sys.driver_callback
    )


start()
