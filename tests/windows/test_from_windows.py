"""paraview-mcp.exe under Wine, and a ParaView for Linux. scripts/windows runs these."""

import json
import os
import subprocess

import harness
import pytest

EXE = ("wine", os.environ["PVMCP_WINDOWS_SERVER"])
WINE = {name: value for name, value in os.environ.items() if name.startswith("WINE")} | {"LANG": "C.UTF-8"}


def run(*arguments, input=b"", **variables):
    return subprocess.run([*EXE, *arguments], input=input, capture_output=True, env=os.environ | variables, check=True)


@pytest.fixture(scope="module")
def paraview(tmp_path_factory):
    with harness.desktop(), harness.ParaView(tmp_path_factory.mktemp("linux") / "home") as paraview:
        yield paraview


def test_it_drives_paraview_over_loopback(paraview, tmp_path):
    with harness.Mcp(tmp_path / "home", command=EXE, PARAVIEW_PORT=str(paraview.port), **WINE) as mcp:
        assert "größe 测" in mcp.text("execute_paraview_code", code="Show(Sphere()); print('größe 测')")
        assert harness.image(mcp.call("get_screenshot", width=300, height=200)["content"][1]).size == (300, 200)
        mcp.text("restore", action="undo")
    assert paraview.connect().sources() == []


def test_it_reads_a_history_that_linux_wrote(paraview, tmp_path):
    paraview.connect().run("Cone()", title="Größe")
    harness.cli(paraview.home, "export", "--format", "bundle", "--output", tmp_path / "josé.bundle")
    run("import", f"Z:{tmp_path}/josé.bundle", PARAVIEW_MCP_HOME=f"Z:{tmp_path}/测")
    assert "Größe" in run("history", PARAVIEW_MCP_HOME=f"Z:{tmp_path}/测").stdout.decode()


def test_its_standard_streams_change_no_byte():
    said = run(input=b'\x1a\n{"jsonrpc": "2.0", "id": 1, "method": "ping"}\r\n').stdout
    assert b"\r" not in said and json.loads(said.splitlines()[1])["id"] == 1


def test_it_registers_where_clients_on_windows_look():
    assert rb"AppData\Roaming\Claude" in run("config", "claude-desktop").stderr.replace(b"/", b"\\")
