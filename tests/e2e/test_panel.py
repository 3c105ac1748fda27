"""The panel, worked as the analyst would."""

import json

import pytest
from harness import LIST, PANEL, Wire, until

HEADING = PANEL + "/HistoryHeading"


@pytest.mark.core
def test_restore_by_click(paraview, wire):
    until(lambda: paraview.get(HEADING) == "Execution History (0 entries)")
    wire.run("Show(Sphere())")
    step = wire.run("Show(Cone())")
    until(lambda: paraview.get(HEADING) == "Execution History (2 entries)")
    paraview.click_step(step, restore=True)
    question = paraview.answer("Cancel")
    assert (
        question.startswith(f"Restore pipeline to before step #{step['entry_id']}?") and "kept as a branch" in question
    )
    assert wire.sources() == ["Sphere1", "Cone1"]
    paraview.click_step(step, restore=True)
    paraview.answer("Restore")
    until(lambda: wire.sources() == ["Sphere1"])
    assert step["entry_id"] in [row["id"] for row in paraview.rows()]
    for button, sources in (("Undo", ["Sphere1", "Cone1"]), ("Redo", ["Sphere1"])):
        paraview.click(f"{PANEL}/{button}")
        until(lambda: wire.sources() == sources)


@pytest.mark.core
def test_expanded_step_shows_markup_as_text(paraview, wire):
    first = wire.run("print('<b>hello</b>')")
    paraview.click_step(first)
    assert paraview.get(LIST + "/Output", "plainText") == "<b>hello</b>"


def test_section_of_a_step_folds(paraview, wire):
    paraview.click_step(wire.run("1"))
    paraview.click(LIST + "/CodeHeading")
    until(lambda: not paraview.get(LIST + "/Code", "visible"))


def test_list_follows_new_steps_until_the_reader_leaves_its_end(paraview, wire):
    first = wire.run("1")
    paraview.click_step(first)
    for number in range(30):
        wire.run(f"{number}")
    rows = until(lambda: len(rows := paraview.rows()) == 31 and rows[-1]["visible"] and rows)
    assert rows[0]["expanded"] and not rows[0]["visible"]

    paraview.click_step(first, add=True)
    for _ in range(3):
        wire.sources()
    rows = until(lambda: (rows := paraview.rows())[-1]["title"] == "3 read-only commands" and rows)
    assert rows[0]["visible"] and not rows[-1]["visible"]


def test_read_only_commands_unfold_on_a_click(paraview, wire):
    for _ in range(3):
        wire.sources()
    until(lambda: paraview.titles() == ["3 read-only commands"])
    paraview.ui("click_row", LIST, row=0)
    assert paraview.titles() == ["Inspected the pipeline"] * 3


@pytest.fixture
def everything(paraview, wire):
    """The titles of three steps that the panel shows."""
    wire.run("Sphere()", title="Ball")
    wire.attempt("print('needle'); 1 / 0", title="Oops")
    paraview.by_hand("Cone()")
    expected = ["Ball", "Oops", "Added Cone1"]
    until(lambda: paraview.titles() == expected)
    return expected


@pytest.mark.core
def test_search_finds_output_until_escape(paraview, wire, everything):
    wire.run("print('hay' + 'stack')", title="Found")
    paraview.ui("press", LIST, keys="Ctrl+F")
    paraview.ui("type", PANEL + "/Search", text="HAYSTACK")
    until(lambda: paraview.titles() == ["Found"])
    paraview.ui("press", PANEL + "/Search", keys="Esc")
    until(lambda: paraview.titles() == [*everything, "Found"])


def test_each_filter_narrows_the_list(paraview, everything):
    for items, undo, expected in (
        (["Errors Only"], ["Errors Only"], ["Oops"]),
        (["Author", "analyst"], ["Author", "Any"], ["Added Cone1"]),
        (["What Touched", "Sphere1"], ["What Touched", "Any"], ["Ball"]),
        (["Newest First"], ["Newest First"], everything[::-1]),
    ):
        for chosen, shown in ((items, expected), (undo, everything)):
            paraview.menu(PANEL + "/Filter", *chosen)
            until(lambda: paraview.titles() == shown)


def test_list_is_worked_by_keys(paraview, everything):
    for keys in ("Ctrl+Home", "Down", "Return", "Ctrl+C"):
        paraview.ui("press", LIST, keys=keys)
    assert paraview.rows()[1]["expanded"] and paraview.ui("clipboard") == "print('needle'); 1 / 0"
    paraview.ui("press", LIST, keys="Esc")
    assert not paraview.rows()[1]["expanded"]


def test_acting_on_steps(paraview, wire):
    secret = wire.run("n = 0; s = Sphere(); print('hush-' + 'hush')")
    step = wire.run("n += 1; s.Radius = n")
    paraview.click_step(step)
    paraview.step_menu("Run Again")
    until(lambda: wire.value("n") == "2")
    paraview.step_menu("Edit and Run")
    until(lambda: paraview.ui("set", "@dialog/Code", name="plainText", value="n = 7"))
    paraview.answer("Run")
    until(lambda: wire.value("n") == "7")
    for item, text in (("Rename", "Grow <it>"), ("Bookmark", "keep this")):
        paraview.step_menu(item)
        paraview.answer("OK", text)
        until(lambda: text in json.dumps(wire.history()))
    paraview.menu(PANEL + "/More", "More", "Take Checkpoint")
    paraview.answer("OK", "Milestone")
    until(lambda: [entry["title"] for entry in wire.history(bookmarks=True)] == ["Grow <it>", "Milestone"])

    before = paraview.by_hand("oracle.state()")
    paraview.click_step(secret, add=True)
    paraview.step_menu("Compare")
    assert until(lambda: paraview.get("@dialog/Differences", "plainText")) == "Sphere1.Radius 0.5 → 1"
    paraview.answer("Close")
    assert paraview.by_hand("oracle.state()") == before

    paraview.click_step(secret)
    paraview.step_menu("Delete")
    paraview.answer("Delete")
    until(lambda: secret["entry_id"] not in [row["id"] for row in paraview.rows()])
    assert not any(b"hush-hush" in file.read_bytes() for file in paraview.home.glob("history.db*"))
    wire.restore(step)
    assert wire.value("FindSource('Sphere1').Radius") == "0.5"


def test_earlier_recording_is_browsed_and_deleted(paraview, wire):
    wire.run("print('ephem' + 'eral')", title="Earlier")
    wire.call("reset_session")
    until(lambda: paraview.titles() == [])
    paraview.menu(PANEL + "/More", "Recordings")
    until(lambda: paraview.ui("choose_row", "@dialog/Recordings", row=1) or True)
    paraview.answer("ShowSteps")
    until(lambda: paraview.titles() == ["Earlier"])
    paraview.menu(PANEL + "/More", "More", "Delete This Recording")
    paraview.answer("Delete")
    until(lambda: paraview.titles() == [])
    assert not any(b"ephemeral" in file.read_bytes() for file in paraview.home.glob("history.db*"))


@pytest.mark.core
def test_recipe_from_steps_to_agent_and_file(paraview, wire, mcp, tmp_path):
    steps = [
        wire.run("w = Wavelet()"),
        wire.attempt("oops"),
        wire.run("c = Contour(w, ContourBy='RTData', Isosurfaces=[123])"),
    ]
    for step in steps:
        paraview.click_step(step, add=True)
    paraview.step_menu("Save as Recipe")
    until(lambda: paraview.ui("set", "@dialog/RecipeName", name="text", value="Shell"))
    paraview.ui("set", "@dialog/RecipeDescription", name="text", value="An isosurface of the wavelet")
    for row, (name, default) in enumerate((("level", "123"), ("array", "RTData"))):
        paraview.click("@dialog/Add Parameter")
        until(lambda: paraview.ui("cell", "@dialog/RecipeParameters", row=row, column=0, value=name))
        paraview.ui("cell", "@dialog/RecipeParameters", row=row, column=2, value=default)
    paraview.answer("Save")

    assert mcp.text("search_docs", query="isosurface").startswith("Shell (recipe)")
    mcp.text("run_recipe", name="Shell", arguments={"level": 200})
    assert wire.value("c.Isosurfaces") == "[200.0]"
    mcp.call("run_recipe", name="Shell", arguments={"level": "1]); injected = ([1"})
    assert wire.value("'injected' in dir()") == "False"

    file = str(tmp_path / "shell.json")
    paraview.menu(PANEL + "/More", "More", "Recipes")
    until(lambda: paraview.ui("cell", "@dialog/RecipeList", row=0, column=1, value=2, role=10))
    for button, confirm, text in (("Export…", "Save", file), ("Delete…", "Delete", None), ("Import…", "Open", file)):
        paraview.click("@dialog/" + button)
        paraview.answer(confirm, text)
    until(lambda: paraview.get("@dialog/RecipeList", "topLevelItemCount") == 1)
    paraview.answer("Close")
    exported, [imported] = json.loads(open(file).read()), wire.call("list_recipes")["recipes"]
    assert (exported["verified"], exported["runs"], exported["successes"]) == (True, 2, 1)
    code = [line for line in imported["code"].splitlines() if line and not line.startswith("#")]
    assert not imported["verified"] and code == [
        "w = Wavelet()",
        "c = Contour(w, ContourBy=array, Isosurfaces=[level])",
    ]
    paraview.by_hand("bridge.call('delete_recipe', name='Shell')")


def test_recipe_is_run_from_the_panel_with_a_typed_value(paraview, wire):
    size = {"name": "size", "kind": "value", "default": 1}
    paraview.by_hand(f"bridge.call('save_recipe', name='Ball', code='Sphere(Radius=size)', parameters=[{size}])")
    paraview.menu(PANEL + "/More", "More", "Recipes")
    paraview.answer("Run…")
    paraview.answer("Run", "3")
    until(lambda: wire.sources() == ["Sphere1"])
    paraview.by_hand("bridge.call('delete_recipe', name='Ball')")
    assert wire.value("FindSource('Sphere1').Radius") == "3.0"


def test_bundle_is_imported_from_the_panel(paraview, wire, tmp_path):
    wire.run("Sphere()")
    wire.call("export", format="bundle", path=f"{tmp_path}/work.bundle")
    paraview.menu(PANEL + "/More", "More", "Import a Bundle")
    paraview.answer("Open", f"{tmp_path}/work.bundle")
    assert "steps were new" in paraview.answer("OK")


def test_thumbnails_come_when_idle_and_run_no_filter(paraview, wire):
    step = wire.run("s = Sphere(); Show(s); ResetCamera(); Shrink(s)")
    paraview.by_hand("runs = oracle.count_runs(FindSource('Shrink1'))")
    paraview.click_step(step)
    until(lambda: paraview.get(LIST + "/Picture", "visible"))
    assert paraview.by_hand("runs") == []


@pytest.mark.core
def test_report_is_exported_from_the_menu(paraview, wire, tmp_path):
    wire.run("Sphere()", title="Exported step")
    paraview.menu(PANEL + "/More", "Export", "Report")
    paraview.answer("Save", str(tmp_path / "report.html"))
    until(lambda: (tmp_path / "report.html").exists() and "Exported step" in (tmp_path / "report.html").read_text())


def test_client_setup_is_copied(paraview):
    paraview.menu(PANEL + "/CopySetup", "Cursor")
    until(lambda: '"mcpServers"' in paraview.ui("clipboard") and "bin/paraview-mcp" in paraview.ui("clipboard"))


@pytest.mark.parametrize("dark", [True, False])
def test_nothing_is_clipped_at_300_pixels(paraview, wire, dark):
    paraview.ui("theme", dark=dark)
    paraview.click_step(wire.attempt("print('w' * 300); Sphere(); raise ValueError('y' * 200)", title="t" * 150))
    paraview.ui("set", PANEL + "/SettingsHeading", name="checked", value=True)
    paraview.ui("dock_width", "ParaViewMCPDock", width=300)
    until(lambda: paraview.get(PANEL, "width") == 300)
    until(lambda: paraview.get(LIST + "/StepDetails", "width") < 300)
    assert paraview.ui("faults", PANEL) == []
    paraview.ui("set", PANEL + "/SettingsHeading", name="checked", value=False)


@pytest.mark.core
def test_popup_and_tools_menu(paraview, wire):
    wire.run("1", title="Seen twice")
    paraview.ui("invoke", "ParaViewMCPDock", slot="hide")
    paraview.menu("menuTools", "ParaView MCP History")
    until(lambda: [row["title"] for row in paraview.ui("rows", "@popup/StepList")] == ["Seen twice"])
    assert "tester" in paraview.get("@popup/Status")
    paraview.ui("invoke", "@popup", slot="close")
    paraview.menu("menuTools", "ParaView MCP Panel")
    until(lambda: paraview.get(PANEL, "visible") and paraview.titles() == ["Seen twice"])


def test_stop_start_and_errors(paraview):
    def restart(**fields):
        if paraview.get(PANEL + "/StartStop") == "Stop Listening":
            paraview.click(PANEL + "/StartStop")
        until(lambda: paraview.get(PANEL + "/Host", "enabled"))
        paraview.ui("set", PANEL + "/Port", name="value", value=paraview.port)
        for field, text in fields.items():
            paraview.ui("press", f"{PANEL}/{field}", keys="Ctrl+A")
            paraview.ui("press", f"{PANEL}/{field}", keys="Del")
            paraview.ui("type", f"{PANEL}/{field}", text=text)
        paraview.click(PANEL + "/StartStop")

    paraview.ui("set", PANEL + "/SettingsHeading", name="checked", value=True)
    restart(Host="0.0.0.0")
    until(lambda: "needs a token" in paraview.get(PANEL + "/Status"))
    restart(Host="127.0.0.1", Token="sesame")
    until(lambda: paraview.get(PANEL + "/Status") == f"Listening on 127.0.0.1:{paraview.port}")
    with pytest.raises(Exception, match="AUTH_FAILED"):
        Wire(paraview.port)
    assert Wire(paraview.port, auth_token="sesame").call("ping")["ok"]
    restart(Token="")
    until(lambda: "Listening" in paraview.get(PANEL + "/Status"))
    paraview.ui("set", PANEL + "/SettingsHeading", name="checked", value=False)
