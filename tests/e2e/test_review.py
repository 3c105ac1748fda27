"""What the analyst and the reviewer are shown of the work, and how they get back to any of it."""

import http.server
import re
import subprocess
import threading

import pytest
from harness import LIST, PANEL, ParaView, cli, until


def row_of(paraview, step):
    return until(lambda: [row for row in paraview.rows() if row["id"] == step["entry_id"]])[0]


@pytest.fixture
def site():
    """The host and port of a web server of the test's own."""
    with http.server.HTTPServer(("127.0.0.1", 0), http.server.SimpleHTTPRequestHandler) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        yield f"127.0.0.1:{server.server_port}"
        server.shutdown()


@pytest.fixture
def effects(wire, site, tmp_path):
    """By the kind of effect: a step that has it, and the words for it."""
    (tmp_path / "notes.txt").write_text("mine")
    wire.run("1", title="Harmless")
    fetch = f"import http.client; c = http.client.HTTPConnection('{site}'); c.request('HEAD', '/'); c.close()"
    return {
        kind: (wire.run(code, title=kind), words)
        for kind, code, words in (
            ("process", f"import os\nos.system('rm -f {tmp_path}/gone')", f"ran rm -f {tmp_path}/gone"),
            ("network", fetch, f"contacted {site}"),
            ("file", f"import os\nopen('{tmp_path}/notes.txt', 'w').close()", f"overwrote {tmp_path}/notes.txt"),
        )
    }


def test_effects_reach_the_agent_the_history_and_the_row(paraview, wire, effects):
    for kind, (step, words) in effects.items():
        assert step["effects"] == [{"kind": kind, "text": words}]
        assert wire.history(entry_id=step["entry_id"])[0]["effects"] == step["effects"]
        until(lambda: row_of(paraview, step)["description"].splitlines()[1] == words)


def test_effects_are_filtered_and_searched_for(paraview, wire, effects):
    for item, kind in (("Ran Programs", "process"), ("Contacted Hosts", "network"), ("Deleted Files", "file")):
        assert [entry["title"] for entry in wire.history(query=effects[kind][1])] == [kind]
        for shown in ([kind], ["Harmless", *effects]):
            paraview.menu(PANEL + "/Filter", item)
            until(lambda: paraview.titles() == shown)


def test_second_line_says_what_changed(paraview, wire):
    wire.run("s = Sphere()")
    step = wire.run("import math\ns.Radius = 2", title="Grow")
    until(lambda: row_of(paraview, step)["description"].splitlines()[1] == "Sphere1.Radius 0.5 → 2")


def test_title_by_hand_names_a_preset(paraview, wire):
    wire.run("ColorBy(Show(Wavelet()), ('POINTS', 'RTData'))")
    paraview.by_hand("GetColorTransferFunction('RTData').ApplyPreset('Jet', True)")
    until(lambda: "Jet" in paraview.titles()[-1])


@pytest.fixture
def two_requests(paraview, wire):
    wire.run("s = Sphere()", title="Ball", request="Make a <big> ball")
    wire.run("s.Radius = 2", title="Grow")
    wire.run("Cone()", title="Cone", request="Add a cone")
    titles = ["Make a <big> ball", "Ball", "Grow", "Add a cone", "Cone"]
    until(lambda: paraview.titles() == titles)
    return titles


def test_request_folds_and_unfolds(paraview, two_requests):
    for shown in (["Make a <big> ball", "Add a cone", "Cone"], two_requests):
        paraview.ui("click_row", LIST, row=0)
        assert paraview.titles() == shown


def test_request_stays_above_its_steps_when_the_newest_come_first(paraview, wire, two_requests):
    paraview.menu(PANEL + "/Filter", "Newest First")
    until(lambda: paraview.titles()[0] == "Add a cone")
    wire.run("1", title="More")
    until(lambda: paraview.titles() == ["Add a cone", "More", "Cone", "Make a <big> ball", "Grow", "Ball"])
    paraview.menu(PANEL + "/Filter", "Newest First")
    until(lambda: paraview.titles()[0] == two_requests[0])


def test_request_is_restored_to(paraview, wire, two_requests):
    paraview.ui("click_row", LIST, row=0, restore=True)
    paraview.answer("After")
    until(lambda: "after" in paraview.get("@dialog"))
    paraview.answer("Restore")
    until(lambda: wire.sources() == ["Sphere1"])
    assert wire.value("FindSource('Sphere1').Radius") == "2.0"


@pytest.mark.core
def test_request_is_reverted_whole(paraview, wire, two_requests):
    paraview.ui("click_row", LIST, row=0, add=True)
    paraview.step_menu("Revert the Whole Request")
    assert "Sphere1" in paraview.answer("Revert")
    until(lambda: wire.sources() == ["Cone1"])


def test_thumbnail_restores_to_its_own_picture(paraview, wire):
    red = wire.run("d = Show(Sphere()); d.DiffuseColor = [1, 0, 0]; ResetCamera()", screenshot=True)
    wire.run("d.DiffuseColor = [0, 0, 1]")
    paraview.click_step(red, picture=True)
    assert paraview.answer("Restore").startswith(f"Restore pipeline to after step #{red['entry_id']}?")
    until(lambda: wire.value("GetDisplayProperties(FindSource('Sphere1')).DiffuseColor") == "[1.0, 0.0, 0.0]")


def test_checkpoint_restores_to_itself(paraview, wire):
    mark = wire.call("checkpoint", name="Empty")
    wire.run("Sphere()")
    paraview.click_step(mark, restore=True)
    paraview.answer("Restore")
    until(lambda: wire.sources() == [])
    assert mark["entry_id"] in [entry["id"] for entry in wire.history()]


@pytest.fixture
def overwritten(wire, tmp_path):
    """A step that adds a sphere, and overwrites two files."""
    for name in "ab":
        (tmp_path / name).write_text("old")
    return wire.run(f"Sphere()\nfor name in 'ab':\n  with open('{tmp_path}/' + name, 'w') as f: f.write('new')")


def test_question_lists_the_files_that_would_change(paraview, overwritten, tmp_path):
    paraview.click_step(overwritten, restore=True)
    listed = until(lambda: paraview.get("@dialog/Files that would change", "plainText"))
    assert listed.splitlines() == [f"put back {tmp_path}/a", f"put back {tmp_path}/b"]
    paraview.ui("set", "@dialog/PutFilesBack", name="checked", value=True)
    paraview.answer("Restore")
    until(lambda: (tmp_path / "b").read_text() == "old")


def test_one_file_is_put_back_and_that_is_undone(paraview, wire, overwritten, tmp_path):
    paraview.click_step(overwritten)
    paraview.step_menu("Put Back One File", "a")
    paraview.answer("Put Back")
    until(lambda: (tmp_path / "a").read_text() == "old")
    assert (tmp_path / "b").read_text() == "new" and wire.sources() == ["Sphere1"]
    wire.call("undo")
    assert (tmp_path / "a").read_text() == "new"


def test_undos_and_restores_fold(paraview, wire):
    wire.run("Sphere()", title="Ball")
    for command in ("undo", "redo") * 3:
        wire.call(command)
    until(lambda: paraview.titles() == ["Ball", "6 undos and restores"])


def test_present_position_and_new_steps_are_in_reach(paraview, wire):
    steps = [wire.run(f"{number}") for number in range(25)]
    wire.restore(steps[1], "after")
    until(lambda: paraview.get(PANEL + "/Position") == f"Now at #{steps[1]['entry_id']}")
    paraview.click(PANEL + "/Position")
    until(lambda: row_of(paraview, steps[1])["visible"])
    last = [wire.run("1"), wire.run("2")][-1]
    until(lambda: paraview.get(PANEL + "/Unseen") == "↓ 2 new")
    paraview.click(PANEL + "/Unseen")
    until(lambda: row_of(paraview, last)["visible"] and not paraview.get(PANEL + "/Unseen", "visible"))


def test_edit_menu_undoes_an_agents_step_and_keeps_the_camera(paraview, wire):
    wire.run("s = Sphere(); Show(s); Render()")
    wire.run("s.Radius = 2")
    paraview.by_hand("GetActiveView().CameraPosition = [3, 4, 5]")
    for item, radius in (("Undo", 0.5), ("Redo", 2)):
        paraview.menu("menu_Edit", item)
        until(lambda: paraview.by_hand("FindSource('Sphere1').Radius") == radius)
        assert paraview.by_hand("list(GetActiveView().CameraPosition)") == [3, 4, 5]


@pytest.mark.core
def test_ctrl_z_undoes_an_agents_step(paraview, wire):
    wire.run("Sphere()")
    paraview.use_pointer("pqPipelineBrowserWidget")  # It gives the window the keys.
    until(lambda: paraview.ui("menu", "menu_Edit", items=["Undo"], dry=True))
    subprocess.run(["xdotool", "key", "ctrl+z"], check=True)
    until(lambda: wire.sources() == [])


def test_search_covers_all_recordings_and_restoring_returns_to_the_live_one(paraview, wire):
    old = wire.run("Cone()", title="Yesterday's cone")
    wire.run("Delete(FindSource('Cone1'))")
    wire.call("reset_session")
    paraview.ui("type", PANEL + "/Search", text="yesterday's")
    until(lambda: paraview.titles() == ["Yesterday's cone"])
    paraview.click_step(old, restore=True)
    paraview.answer("After")
    until(lambda: "after" in paraview.get("@dialog"))
    paraview.answer("Restore")
    until(lambda: paraview.titles()[-1].startswith("Restored") and paraview.get(PANEL + "/Search") == "")


def test_recordings_show_their_names_and_data_files(paraview, wire, tmp_path):
    (tmp_path / "flow.csv").write_text("a,b\n1,2\n")
    wire.call("open_data", path=str(tmp_path / "flow.csv"), request="Look at the flow")
    paraview.menu(PANEL + "/More", "Recordings")
    name, _, files = until(lambda: paraview.ui("rows", "@dialog/Recordings"))[0]["title"].splitlines()
    assert (name, files) == ("Look at the flow", "flow.csv")
    paraview.answer("Rename")
    paraview.answer("OK", "Pump study")
    until(lambda: paraview.ui("rows", "@dialog/Recordings")[0]["title"].startswith("Pump study\n"))
    paraview.answer("Close")


def test_last_scene_is_offered_after_a_restart_with_its_camera(home):
    with ParaView(home) as first:
        first.connect().run("Show(Sphere()); Render()", request="Show a ball")
        first.by_hand("GetActiveView().CameraPosition = [3, 4, 5]")
    with ParaView(home) as second:
        assert "Show a ball" in second.get(PANEL + "/RecoveryText")
        second.click(PANEL + "/Recover")
        until(lambda: second.connect().sources() == ["Sphere1"])
        assert second.by_hand("list(GetActiveView().CameraPosition)") == [3, 4, 5]
        until(lambda: not second.get(PANEL + "/Recovery", "visible"))


def test_crash_offer_goes_everywhere_once_work_has_moved_on(home):
    with ParaView(home) as first:
        first.connect().run("Sphere()")
        first.kill()
    with ParaView(home) as second:
        assert second.get(PANEL + "/Recovery", "visible")
        second.connect(client="early").run("Cone()")
        assert "unexpectedly" not in str(second.connect(client="late").run("1")["notices"])
        until(lambda: not second.get(PANEL + "/Recovery", "visible"))
        second.menu("menuTools", "ParaView MCP History")
        until(lambda: second.get("@popup/StepList", "visible"))
        assert not second.get("@popup/Recovery", "visible")


def test_first_run_sets_a_client_up_with_a_click(home, tmp_path):
    (tmp_path / "codex").mkdir()
    with ParaView(home, CODEX_HOME=str(tmp_path / "codex")) as paraview:
        assert len(paraview.get(PANEL + "/WelcomeText").splitlines()) == 2
        paraview.click(PANEL + "/Set Up Codex")
        until(lambda: "Codex is set up" in paraview.get(PANEL + "/WelcomeText"))
    assert "bin/paraview-mcp" in (tmp_path / "codex/config.toml").read_text()


def test_report_lists_undone_steps_with_their_files_and_marks_deleted_ones(paraview, wire, tmp_path):
    wire.run(f"Sphere(); open('{tmp_path}/left.txt', 'w').close()", title="Dead end")
    wire.call("undo")
    secret = wire.run("'secret'")
    wire.run("Cone()")
    paraview.by_hand(f"bridge.call('delete_history', entry_id={secret['entry_id']})")
    report = cli(paraview.home, "export", "--format", "html", "--output", "-").stdout
    assert re.search("Dead end</h4>.*taken back.*created .*left.txt", report)
    assert "1 step deleted here" in report
