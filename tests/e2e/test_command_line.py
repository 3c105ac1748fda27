"""The executable as users and real MCP clients meet it."""

import json
import shutil
import subprocess

import pytest
from harness import BUILD, PATIENCE, SERVER, SOURCE, Mcp, cli, environment


@pytest.mark.parametrize("era", ["handshake", "stateless"])
@pytest.mark.core
def test_official_client(paraview, era):
    shutil.copy(SOURCE / "tests/clients/client.mjs", BUILD / "clients")
    result = subprocess.run(
        ["node", BUILD / "clients/client.mjs", era, SERVER],
        env=environment(paraview.home),
        capture_output=True,
        text=True,
        timeout=PATIENCE,
    )
    assert result.returncode == 0, result.stderr
    seen = json.loads(result.stdout)
    assert seen["tools"][:3] == ["execute_paraview_code", "get_pipeline_info", "get_screenshot"]
    assert "added Contour1" in seen["built"]["content"][0]["text"] and seen["picture"] == "image/png"
    assert "Hint" not in seen["built"]["content"][0]["text"]
    assert seen["failed"]["isError"] and "NameError" in seen["failed"]["content"][0]["text"]


def test_version_and_help_are_printed(home):
    assert cli(home, "--version").stdout.startswith("paraview-mcp 1.")
    assert "launch" in cli(home, "--help").stdout


def test_bad_usage_and_failure_have_their_exit_codes(home):
    assert [
        cli(home, *arguments).returncode for arguments in (["--nope"], ["export", "--format", "doc"], ["history"])
    ] == [2, 2, 1]


@pytest.mark.core
def test_basic_tools_are_three(home):
    with Mcp(home, "--tools", "basic") as mcp:
        assert len(mcp.request("tools/list")["tools"]) == 3


@pytest.mark.core
def test_demo_without_a_display(home, tmp_path):
    result = cli(home, "demo", "--output", tmp_path / "pictures", DISPLAY="")
    assert result.returncode == 0 and "pixel for pixel" in result.stdout, result.stdout + result.stderr
    assert "Results: lift = 119.98" in result.stdout and "5 cases: 4 ok, 1 failed" in result.stdout
    assert "The lift is" in (tmp_path / "pictures/report.html").read_text()
    assert (tmp_path / "pictures/study/sheets/pressure.png").exists() and result.stderr == ""
