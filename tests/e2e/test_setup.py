"""Installing, registering with clients, and finding or starting a ParaView from what they pass on."""

import json
import os
import pathlib
import shlex
import subprocess

import pytest
from harness import BUILD, PATIENCE, SERVER, SOURCE, Mcp, ParaView, cli, environment, until


def user_of(home):
    return pathlib.Path(environment(home)["HOME"])


def descendants(pid):
    files = pathlib.Path(f"/proc/{pid}/task").glob("*/children")
    return [found for file in files for child in file.read_text().split() for found in (child, *descendants(child))]


def is_running(pid):
    try:
        return pathlib.Path(f"/proc/{pid}/stat").read_text().rsplit(")")[-1].split()[0] != "Z"
    except OSError:
        return False


@pytest.mark.core
def test_config_keeps_what_is_there(home):
    file = user_of(home) / ".claude.json"
    file.write_text('{"theme": "dark", "mcpServers": {"other": {"command": "x"}}}')
    assert cli(home, "config", "claude-code", "--write").returncode == 0
    written = json.loads(file.read_text())
    assert written["mcpServers"].pop("paraview")["command"] == SERVER
    assert written == {"theme": "dark", "mcpServers": {"other": {"command": "x"}}}


def test_damaged_config_is_left_alone(home):
    (user_of(home) / ".claude.json").write_text("{ // mine\n")
    result = cli(home, "config", "claude-code", "--write")
    assert result.returncode == 1 and "is unchanged" in result.stderr
    assert (user_of(home) / ".claude.json").read_text() == "{ // mine\n"


@pytest.mark.parametrize(
    "client, variable, file",
    [
        ("claude-code", "CLAUDE_CONFIG_DIR", ".claude.json"),
        ("claude-desktop", "XDG_CONFIG_HOME", "Claude/claude_desktop_config.json"),
        ("codex", "CODEX_HOME", "config.toml"),
        ("cursor", "HOME", ".cursor/mcp.json"),
        ("gemini", "GEMINI_CLI_HOME", ".gemini/settings.json"),
        ("vscode", "XDG_CONFIG_HOME", "Code/User/mcp.json"),
        ("windsurf", "HOME", ".codeium/windsurf/mcp_config.json"),
        ("zed", "XDG_CONFIG_HOME", "zed/settings.json"),
    ],
)
def test_config_is_written_where_the_client_reads_it(home, tmp_path, client, variable, file):
    assert cli(home, "config", client, "--write", **{variable: str(tmp_path / "elsewhere")}).returncode == 0
    assert SERVER in (tmp_path / "elsewhere" / file).read_text()


def test_registration_for_wsl_names_the_distribution(home):
    printed = cli(home, "config", "claude-desktop", "--wsl", WSL_DISTRO_NAME="Debian").stdout
    entry = json.loads(printed)["mcpServers"]["paraview"]
    assert [entry["command"], *entry["args"][:4]] == ["wsl.exe", "--distribution", "Debian", "--exec", "env"]
    assert f"PARAVIEW_MCP_HOME={home}" in entry["args"] and entry["args"][-1] == SERVER


def test_registration_for_ssh_survives_the_remote_shell(tmp_path):
    home = tmp_path / "it's $(mine)"
    entry = json.loads(cli(home, "config", "cursor", "--ssh", "me@cluster").stdout)["mcpServers"]["paraview"]
    words = shlex.split(entry["args"][-1])
    assert entry["args"][-2] == "me@cluster" and f"PARAVIEW_MCP_HOME={home}" in words and words[-1] == SERVER


def test_paraview_with_a_home_of_its_own_is_found_without_that_variable(paraview, wire):
    wire.run("print('on file')", title="Found")
    with Mcp(paraview.home, PARAVIEW_MCP_HOME="") as mcp:
        assert f"Value: {paraview.pid}" in mcp.text("execute_paraview_code", code="import os; os.getpid()")
        assert "Found" in str(mcp.request("resources/list"))


def test_server_that_is_killed_takes_its_paraview_and_display_along(home):
    mcp = Mcp(home, "--start-window")
    assert "no display" in mcp.text("execute_paraview_code", code="1")
    started = descendants(mcp.process.pid)
    names = [pathlib.Path(f"/proc/{pid}/comm").read_text().strip() for pid in started]
    assert {"Xvfb", "paraview"} <= set(names)
    mcp.process.kill()
    mcp.process.wait()
    until(lambda: not any(map(is_running, started)))


def test_stateless_calls_name_their_paraview_each_time(paraview):
    meta = {"io.modelcontextprotocol/protocolVersion": "2026-07-28", "io.modelcontextprotocol/clientCapabilities": {}}
    with ParaView(paraview.home, "--headless") as newest, Mcp(paraview.home) as mcp:

        def call(tool, **arguments):
            return mcp.request("tools/call", name=tool, arguments=arguments, _meta=meta)["content"][0]["text"]

        assert f"pass paraview: {paraview.pid}" in call("select_paraview", pid=paraview.pid)
        for choice, pid in (({}, newest.pid), ({"paraview": paraview.pid}, paraview.pid), ({}, newest.pid)):
            assert f"Value: {pid}" in call("execute_paraview_code", code="import os; os.getpid()", **choice)


@pytest.mark.core
def test_setup_of_a_moved_copy_under_any_name_makes_paraview_load_it(home, tmp_path):
    subprocess.run(["cmake", "--install", BUILD, "--prefix", tmp_path / "first"], check=True, stdout=subprocess.DEVNULL)
    prefix = (tmp_path / "first").rename(tmp_path / "josé & 测1")
    variables = environment(home)
    (user_of(home) / ".cursor").mkdir()

    def installed(*arguments):
        command = [prefix / "bin/paraview-mcp", *arguments]
        return subprocess.run(command, env=variables, capture_output=True, text=True, timeout=PATIENCE)

    setup = installed("setup")
    assert (setup.returncode, setup.stderr) == (0, "") and "loads the plugin by itself" in setup.stdout, setup.stdout
    entry = json.loads((user_of(home) / ".cursor/mcp.json").read_text())["mcpServers"]["paraview"]
    assert entry["args"] == ["--start-window"] and entry["env"]["DISPLAY"] == os.environ["DISPLAY"]
    assert not (user_of(home) / ".codex").exists()

    settings = user_of(home) / ".local/state/paraview-mcp/settings.json"
    settings.parent.mkdir(parents=True, exist_ok=True)
    settings.write_text('{"port": 0}')
    # As from a desktop's menu, where PARAVIEW_MCP_HOME is not set.
    with subprocess.Popen(["paraview", "--no-mpi"], env=variables | {"PARAVIEW_MCP_HOME": ""}) as plain:
        try:
            with Mcp(home) as mcp:
                until(lambda: "Value: 2" in mcp.call("execute_paraview_code", code="1 + 1")["text"], PATIENCE)
        finally:
            plain.terminate()
    assert installed("uninstall").returncode == 0
    settings = [file for file in user_of(home).rglob("*.ini") if "-dr" not in file.name]
    assert ["ParaViewMCP.so" in file.read_text() for file in settings] == [False]

    (prefix / "lib/paraview-mcp/ParaViewMCP/ParaViewMCP.so").unlink()
    doctor = installed("doctor")
    assert doctor.returncode == 1 and "FAIL  Plugin loads" in doctor.stdout


@pytest.mark.parametrize("existing", ["", "My own skill"])
def test_setup_installs_the_skill_but_over_no_other(home, existing):
    user = pathlib.Path(environment(home)["HOME"])
    (user / ".codex").mkdir()
    (skill := user / ".agents/skills/paraview/SKILL.md").parent.mkdir(parents=True)
    skill.write_text(existing)
    assert "\nNext: restart" in cli(home, "setup").stdout
    assert skill.read_text().startswith(existing or (SOURCE / "skills/paraview/SKILL.md").read_text())
