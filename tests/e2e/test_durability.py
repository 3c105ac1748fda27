"""Crashes, damaged stores, and who is let in."""

import contextlib
import json
import os
import shutil
import socket
import sqlite3
import stat
import subprocess
import sys
import time

import pytest
from harness import PANEL, Mcp, ParaView, Wire, WireError, cli, frame, free_port, until


@pytest.mark.core
def test_crash_is_shown_and_recovered(home, tmp_path):
    note = tmp_path / "note.txt"
    note.write_text("precious")
    with Mcp(home) as mcp:
        assert "paraview-mcp launch" in mcp.call("get_pipeline_info")["text"]
        with ParaView(home) as paraview:
            mcp.text("execute_paraview_code", code="Show(Sphere(Radius=3))")
            paraview.by_hand("Cone()")
            paraview.menu(PANEL + "/Filter", "Newest First")
            paraview.click(PANEL + "/SettingsHeading")
            until(lambda: paraview.get(PANEL + "/Host", "visible"))
            crash = mcp.call("execute_paraview_code", code="import ctypes; Box(); ctypes.string_at(0)", title="Crash")
            assert crash["isError"] and "ended" in crash["text"]

        with ParaView(home) as paraview:
            assert "crashed during step #3" in paraview.get(PANEL + "/RecoveryText")
            assert paraview.get(PANEL + "/Host", "visible")
            text = mcp.text("get_history", scope="all")
            assert "crashed (off the line): Crash" in text and "has restarted" in text and "during step 3" in text
            report = cli(home, "export", "--format", "html", "--recording", 1, "--output", "-").stdout
            assert "Crash</h4>" in report and "· crashed" in report
            paraview.click(PANEL + "/Recover")
            wire = paraview.connect()
            until(lambda: wire.sources() == ["Sphere1", "Cone1"])
            until(lambda: paraview.rows()[-1]["id"] == 1)
            assert [branch["title"] for branch in wire.call("list_branches")["branches"]] == ["Crash"]
            wire.send("execute_python", code=f"open({str(note)!r}, 'w')\nwhile True: pass")
            until(lambda: note.read_text() == "")
            paraview.kill()

        with ParaView(home, "--headless") as paraview:
            wire = paraview.connect()
            [killed] = wire.history(scope="all", limit=1)
            assert killed["status"] == "crashed"
            wire.restore({"entry_id": killed["id"]}, files=True)
            assert note.read_text() == "precious"
            assert wire.value("FindSource('Sphere1').Radius") == "3.0"


def test_quitting_with_clients_is_no_crash(home):
    with ParaView(home) as paraview:
        wire = paraview.connect()
        wire.run("Sphere()")
        paraview.ui("invoke", "", slot="close")
        assert wire.read() is None
        assert paraview.launcher.wait(60) == 0
    assert sqlite3.connect(home / "history.db").execute(
        "SELECT count(*) FROM recordings WHERE ended = 0"
    ).fetchone() == (0,)
    assert list((home / "instances").iterdir()) == []


@pytest.mark.parametrize("fault", ["damaged", "newer", "unwritable"])
def test_unusable_history_is_left_alone(home, fault):
    database = home / "history.db"
    if fault == "unwritable":
        home.write_text("a file where the folder should be")
        database = home
    else:
        home.mkdir()
        if fault == "damaged":
            database.write_bytes(b"not a database" * 500)
        else:
            sqlite3.connect(database).executescript("PRAGMA user_version = 99")
    content = database.read_bytes()
    with ParaView(home, "--headless") as paraview:
        wire = paraview.connect()
        step = wire.run("Sphere()")
        assert (
            "kept in memory" in step["notices"][0]
            and {"damaged": "damaged", "newer": "newer", "unwritable": "cannot create"}[fault] in step["notices"][0]
        )
        wire.restore(step)
    assert database.read_bytes() == content


def test_full_disk_refuses_steps_until_there_is_room(home):
    with ParaView(home, "--headless") as paraview:
        wire = paraview.connect()
        wire.run("import signal; signal.signal(signal.SIGXFSZ, signal.SIG_IGN); Sphere()")
        subprocess.run(["prlimit", f"--pid={paraview.pid}", "--fsize=1000:"], check=True)
        with pytest.raises(WireError, match="HISTORY_ERROR: nothing was done.*full"):
            wire.run("Cone()")
        assert wire.sources() == ["Sphere1"]
        subprocess.run(["prlimit", f"--pid={paraview.pid}", "--fsize=unlimited:"], check=True)
        wire.run("Box()")
        assert len(wire.history()) == 2


def test_deleted_history_folder_is_noticed_and_written_again(home):
    with ParaView(home, "--headless") as paraview, Mcp(home) as mcp:
        wire = paraview.connect()
        wire.run("Sphere()", title="Precious")
        shutil.rmtree(home.rename(home.with_name("trash")))  # In one move, since it is rewritten at once.
        assert "was deleted while in use" in wire.run("Cone()")["notices"][0]
        assert "Precious" in cli(home, "history").stdout and "Cone1" in mcp.text("get_pipeline_info")


def test_work_by_hand_before_any_command_can_be_undone(home):
    with ParaView(home) as paraview:
        paraview.by_hand("Cone()")
        wire = paraview.connect()
        wire.run("Sphere()")
        assert wire.call("undo", steps=2)["exact"] and wire.sources() == []


def test_undone_data_in_memory_is_freed_by_retention(home):
    home.mkdir()
    (home / "settings.json").write_text('{"retention_megabytes": 20}')
    with ParaView(home, "--headless") as paraview:
        wire = paraview.connect()
        make = """def produce():
    from vtkmodules.vtkCommonDataModel import vtkImageData
    grid = vtkImageData(); grid.SetDimensions(200, 200, 300); grid.AllocateScalars(3, 1)
    TrivialProducer().GetClientSideObject().SetOutput(grid)
produce()"""
        steps = []
        for _ in range(2):
            steps.append(wire.run(make))
            wire.call("undo")
        wire.run("pass")
        time.sleep(0.3)
        assert [wire.restore(step, "after")["exact"] for step in reversed(steps)] == [True, False]


def test_port_that_was_asked_for_is_not_given_up(home):
    with socket.create_server(("127.0.0.1", 0)) as squatter:
        result = cli(home, "launch", "--headless", "--port", squatter.getsockname()[1])
    assert result.returncode == 1 and "in use" in result.stderr


def test_another_user_does_not_get_in_without_a_token(paraview):
    def answer_to(user):
        client = f"""import os, socket
os.setuid({user})
s = socket.socket(); s.connect((b'127.0.0.1', {paraview.port}))
s.sendall({frame({"request_id": "1", "type": "hello", "protocol_version": 2, "auth_token": ""})!r})
print(s.recv(4000))"""
        as_root = [] if os.getuid() == 0 else ["sudo"]
        return subprocess.check_output([*as_root, sys.executable, "-c", client], text=True)

    assert "AUTH_FAILED" in answer_to(65534) and "plugin_version" in answer_to(os.getuid())


@pytest.mark.core
@pytest.mark.core
def test_ssh_tunnel_needs_the_token(paraview, tmp_path):
    for key in ("host", "user"):
        subprocess.run(["ssh-keygen", "-q", "-t", "ed25519", "-N", "", "-f", tmp_path / key], check=True)
    ssh_port, near, far = free_port(), free_port(), free_port()
    options = f"ListenAddress=127.0.0.1:{ssh_port} HostKey={tmp_path}/host AuthorizedKeysFile={tmp_path}/user.pub"
    server = ["/usr/sbin/sshd", "-D", "-f", "/dev/null", *(f"-o{one}" for one in options.split())]
    client = ["ssh", "-N", "-F", "/dev/null", "-p", str(ssh_port), "-i", tmp_path / "user", "-oConnectionAttempts=20"]
    client += ["-oStrictHostKeyChecking=no", "-oUserKnownHostsFile=/dev/null", "127.0.0.1"]
    client += [f"-{way}127.0.0.1:{port}:127.0.0.1:{paraview.port}" for way, port in (("L", near), ("R", far))]
    [token] = {json.loads(file.read_text())["token"] for file in (paraview.home / "instances").glob("*.json")}
    if os.geteuid() == 0:
        os.makedirs("/run/sshd", exist_ok=True)
    with contextlib.ExitStack() as stack:
        for command in (server + ["-oStrictModes=no", "-oPidFile=none", "-oUsePAM=yes"], client):
            stack.callback(stack.enter_context(subprocess.Popen(command)).terminate)
        for port in (near, far):
            until(lambda: socket.socket().connect_ex(("127.0.0.1", port)) == 0)
            with pytest.raises(WireError, match="a token is required"):
                Wire(port)
            assert Wire(port, auth_token=token).call("ping")["ok"]


def test_misspelt_parameter_is_refused(wire):
    wire.run("Wavelet()")
    with pytest.raises(WireError, match="measure has no argument 'plain'; it takes: .*plane"):
        wire.call("measure", array="RTData", plain=[0, 0, 0, 1, 0, 0])


def test_wrong_token_is_refused(paraview):
    with pytest.raises(WireError, match="AUTH_FAILED"):
        paraview.connect(auth_token="guess")


@pytest.mark.core
def test_token_and_files_are_the_owners_alone(paraview, wire):
    [token] = {json.loads(file.read_text())["token"] for file in (paraview.home / "instances").glob("*.json")}
    assert len(token) == 48 and paraview.connect(auth_token=token).call("ping")["ok"]
    wire.run(f"print({token!r}); {token!r}")
    assert token not in json.dumps(wire.history()) + paraview.log.read_text()
    assert token not in cli(paraview.home, "export", "--format", "json", "--output", "-").stdout
    # A study's private folder guards its files, which keep the usual permissions so that a copy can be shared.
    for path in {paraview.home, *paraview.home.rglob("*")} - set(paraview.home.glob("studies/*/**/*")):
        assert stat.S_IMODE(os.stat(path).st_mode) & 0o077 == 0, path


def test_rude_clients_harm_no_one(paraview, wire):
    silent, deaf, early, garbled = (
        Wire(paraview.port, greet=False),
        paraview.connect(),
        Wire(paraview.port, greet=False),
        paraview.connect(),
    )
    for _ in range(10):
        deaf.send("execute_python", code="print('x' * 1_000_000)")
    early.send("execute_python", code="intruded = True")
    assert early.read()["error"]["code"] == "HANDSHAKE_REQUIRED" and early.read() is None
    garbled.socket.sendall(
        frame({"request_id": "good", "type": "execute_python", "params": {"code": "5"}}) + frame(b"{nope")
    )
    assert garbled.result("good")["value"] == "5"
    assert garbled.read()["error"]["code"] == "PROTOCOL_ERROR" and garbled.read() is None
    assert wire.value("'intruded' in dir()") == "False"
    silent.close()
    deaf.close()
