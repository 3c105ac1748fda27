"""The executable as users and real MCP clients meet it."""

import json
import os
import pathlib
import shutil
import subprocess

import pytest
from harness import BUILD, PATIENCE, SERVER, SOURCE, Mcp, cli, environment, until


@pytest.mark.parametrize("era", ["handshake", "stateless"])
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


def test_basic_tools_are_three(home):
    with Mcp(home, "--tools", "basic") as mcp:
        assert len(mcp.request("tools/list")["tools"]) == 3


def test_config_keeps_what_is_there(home):
    user = pathlib.Path(environment(home)["HOME"])
    (user / ".claude.json").write_text('{"theme": "dark", "mcpServers": {"other": {"command": "x"}}}')
    for client in ("claude-code", "claude-desktop", "codex", "cursor", "vscode"):
        assert SERVER in cli(home, "config", client).stdout
        assert cli(home, "config", client, "--write").returncode == 0
    assert json.loads((user / ".claude.json").read_text()) == {
        "theme": "dark",
        "mcpServers": {"other": {"command": "x"}, "paraview": {"type": "stdio", "command": SERVER}},
    }
    (user / ".cursor/mcp.json").write_text("{ // mine\n")
    assert (
        cli(home, "config", "cursor", "--write").returncode == 1
        and (user / ".cursor/mcp.json").read_text() == "{ // mine\n"
    )


def test_installed_copy_runs_anywhere_and_loads_with_paraview(home, tmp_path):
    subprocess.run(["cmake", "--install", BUILD, "--prefix", tmp_path / "first"], check=True, stdout=subprocess.DEVNULL)
    (tmp_path / "first").rename(tmp_path / "moved here")
    variables = environment(home)

    def installed(*arguments):
        return subprocess.run(
            [tmp_path / "moved here/bin/paraview-mcp", *arguments],
            env=variables,
            capture_output=True,
            text=True,
            timeout=PATIENCE,
        )

    assert installed("install").returncode == 0
    (home / "settings.json").parent.mkdir(exist_ok=True)
    (home / "settings.json").write_text('{"port": 0}')
    with subprocess.Popen(["paraview", "--no-mpi"], env=variables) as plain, Mcp(home) as mcp:
        try:
            until(lambda: "Value: 2" in mcp.call("execute_paraview_code", code="1 + 1")["text"], PATIENCE)
            doctor = installed("doctor")
        finally:
            plain.terminate()
    assert (
        doctor.returncode == 0 and "loads the plugin by itself" in doctor.stdout and "lets us in" in doctor.stdout
    ), doctor.stdout
    assert installed("uninstall").returncode == 0
    settings = [file for file in pathlib.Path(variables["HOME"]).rglob("*.ini") if "-dr" not in file.name]
    assert ["ParaViewMCP.so" in file.read_text() for file in settings] == [False]

    (tmp_path / "moved here/lib/paraview-mcp/ParaViewMCP/ParaViewMCP.so").unlink()
    doctor = installed("doctor")
    assert doctor.returncode == 1 and "FAIL  Plugin loads" in doctor.stdout


def test_demo_without_a_display(home, tmp_path):
    result = cli(home, "demo", "--output", tmp_path / "pictures", DISPLAY="")
    assert result.returncode == 0 and "pixel for pixel" in result.stdout, result.stdout + result.stderr
    assert len(os.listdir(tmp_path / "pictures")) == 4
