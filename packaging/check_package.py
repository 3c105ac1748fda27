"""Loads a package in the ParaView that PARAVIEW_MCP_BIN names: the plugin in its window, and the module in pvpython.

It has run only against a stand-in for paraview-mcp.
"""

import argparse
import json
import os
import pathlib
import shutil
import subprocess
import tempfile
from typing import Any

STEP = """sphere = Sphere()
sphere.UpdatePipeline()
print(sphere.GetDataInformation().GetNumberOfPoints(), "points")"""


def check_headless(program: pathlib.Path) -> None:
    """`doctor` tries only the window, so run a step as an MCP client would."""
    with subprocess.Popen([program, "--start-headless"], stdin=subprocess.PIPE, stdout=subprocess.PIPE) as server:
        def request(method: str, **params: object) -> Any:
            assert server.stdin and server.stdout
            message = {"jsonrpc": "2.0", "id": method, "method": method, "params": params}
            server.stdin.write(json.dumps(message).encode() + b"\n")
            server.stdin.flush()
            for line in server.stdout:
                if (reply := json.loads(line)).get("id") == method:
                    if "error" in reply:
                        raise SystemExit(f"FAIL  Headless: {reply['error']}")
                    return reply["result"]
            raise SystemExit(f"FAIL  Headless: the server ended during {method}")

        request("initialize", protocolVersion="2025-11-25", capabilities={},
                clientInfo={"name": "check", "version": "1"})
        result = request("tools/call", name="execute_paraview_code", arguments={"title": "Make a sphere", "code": STEP})
    if result.get("isError") or "50 points" not in result["content"][0]["text"]:
        raise SystemExit(f"FAIL  Headless: {result}")
    print("ok    Headless: a step ran")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("archive", type=pathlib.Path, help="a .tar.gz, or for Windows a .zip")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as scratch:
        shutil.unpack_archive(options.archive, scratch)
        [program] = filter(pathlib.Path.is_file, pathlib.Path(scratch).glob("*/bin/paraview-mcp*"))
        os.environ.update(PARAVIEW_MCP_HOME=os.path.join(scratch, "home"), PARAVIEW_MCP_UNLISTED="1")
        if subprocess.run([program, "doctor"]).returncode != 0:
            raise SystemExit(1)
        check_headless(program)


if __name__ == "__main__":
    main()
