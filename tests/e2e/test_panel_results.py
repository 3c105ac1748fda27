"""Results in the panel and the report, and what the analyst says and saves."""

import math
import re
import shutil
import time

import cylinder
import pytest
from harness import PANEL, PATIENCE, SOURCE, ParaView, cli, until

RESULTS, CASES = PANEL + "/Results", "ParaViewMCPCases"
STEP = SOURCE / "tests/fixtures/runs/step"
CLIPPED = "ColorBy(Show(Clip(Wavelet())), ('POINTS', 'RTData')); ResetCamera()"


def report_of(paraview):
    return cli(paraview.home, "export", "--format", "html", "--output", "-").stdout


def description_of(paraview, step):
    def finished():
        return [row for row in paraview.rows() if row["id"] == step["entry_id"] and "running" not in row["description"]]

    return until(finished)[0]["description"]


@pytest.fixture
def lift(paraview, wire, runs):
    """The Results tab is open on a measured force."""
    until(lambda: paraview.get(RESULTS, "windowTitle") == "Results")  # The last test's rows have gone.
    wire.call("open_data", path=f"{runs}/run_1/wall.vtu", show=False, request="The lift, please")
    step = wire.call("measure", array="p", force=True, name="force", unit="N/m")
    until(lambda: "force" in paraview.rows()[0]["description"])
    paraview.ui("set", PANEL + "/Tabs", name="currentIndex", value=1)
    paraview.click(RESULTS + "/force/Evidence")
    return step


@pytest.mark.core
def test_heading_shows_the_results_of_its_request(paraview, lift):
    until(
        lambda: re.fullmatch(
            r"Request: The lift, please\nforce = \[.*, 119\.9\d*, 0\] N/m", paraview.rows()[0]["description"]
        )
    )


def test_heading_is_one_line_high_until_it_has_results(paraview, wire):
    wire.run("1", request="Count")
    until(lambda: len(paraview.rows()) == 2)
    heading, step = (row["height"] for row in paraview.rows())
    assert heading < step / 2
    wire.run("post.result('n', 1)")
    until(lambda: paraview.rows()[0]["height"] > heading)


def test_row_of_a_measurement_has_its_question_and_its_answer(paraview, wire, lift):
    wire.sources()
    paraview.ui("set", PANEL + "/Tabs", name="currentIndex", value=0)
    step = wire.call("measure", array="p", where="y > 0")
    question, answer = description_of(paraview, step).splitlines()[:2]
    assert question.endswith("Measured p on wall.vtu where y > 0") and answer.startswith("mean -")


def test_output_is_not_hidden_by_a_change(paraview, wire):
    assert description_of(paraview, wire.run("Sphere(); print('volume 3')")).splitlines()[1] == "volume 3"


def test_result_is_copied_and_leads_to_its_step(paraview, lift):
    paraview.click(RESULTS + "/CopyValue")
    until(
        lambda: (
            list(map(float, paraview.ui("clipboard").split("\t"))) == lift["force"]
            if "\t" in paraview.ui("clipboard")
            else False
        )
    )
    paraview.click(RESULTS + "/GoToStep")
    until(lambda: [row["id"] for row in paraview.rows() if row["selected"]] == [lift["entry_id"]])


def test_result_is_marked_by_itself_when_its_data_changes(paraview, lift, runs):
    shutil.copy(runs / "run_10/wall.vtu", runs / "run_1")
    until(lambda: "data changed" in paraview.get(RESULTS + "/force/ResultText"), 10)


def test_refresh_gives_the_old_and_the_new_value(paraview, lift, runs):
    shutil.copy(runs / "run_10/wall.vtu", runs / "run_1")
    paraview.click(RESULTS + "/Refresh")
    until(lambda: re.search(r"-47\.9.*it was .*119\.9", paraview.get(RESULTS + "/Remark")))


@pytest.mark.core
def test_other_cases_are_run_from_a_folder(paraview, lift, runs):
    paraview.click(RESULTS + "/RunCases")
    until(lambda: paraview.get("@dialog/Cases") == str(runs))
    paraview.ui("set", "@dialog/Output", name="text", value=str(runs.parent / "mine"))
    paraview.answer("Run")
    rows = until(lambda: paraview.ui("rows", CASES + "/CaseTable"), PATIENCE)
    assert [row["title"] for row in rows] == ["run_1", "run_2", "run_10"]
    assert paraview.get(CASES + "/CasesStatus") == "3 cases: 3 ok." and (runs.parent / "mine/table.csv").exists()
    paraview.click(CASES + "/Close")


@pytest.mark.core
def test_note_reaches_the_agent_once_with_the_selected_step(paraview, wire):
    step = wire.run("Sphere()", title="Ball")
    paraview.click_step(step)
    paraview.ui("type", PANEL + "/NoteLine", text="Make it <b>red</b>")
    paraview.ui("press", PANEL + "/NoteLine", keys="Return")
    until(lambda: "not delivered yet" in paraview.rows()[-1]["description"])
    [notice] = wire.run("1")["notices"]
    assert "Make it <b>red</b>" in notice and f"step #{step['entry_id']}" in notice and wire.run("2")["notices"] == []
    until(lambda: "delivered to tester" in paraview.rows()[1]["description"])


def test_stopped_step_names_the_analyst_and_is_taken_back(paraview, wire):
    request = wire.send("execute_python", code="import time; Sphere(); time.sleep(100)")
    until(lambda: paraview.get(PANEL + "/ParaViewMCPStopStep", "visible"))
    paraview.use_pointer(PANEL + "/ParaViewMCPStopStep")
    assert "stopped by the analyst" in wire.result(request)["error"]
    until(
        lambda: "added Sphere1" in paraview.get(PANEL + "/StoppedText") and paraview.get(PANEL + "/Stopped", "visible")
    )
    paraview.click(PANEL + "/TakeBack")
    until(lambda: wire.sources() == [])


@pytest.mark.parametrize(
    "edit, title",
    [
        ("GetColorTransferFunction('RTData').ApplyPreset('Jet', True)", "Colored RTData with Jet"),
        ("GetColorTransferFunction('RTData').RescaleTransferFunction(0, 9)", "Rescaled RTData from 0 to 9"),
        ("GetDisplayProperties().Opacity = 0.5", "Set the Opacity of Clip1 to 0.5"),
        ("GetDisplayProperties().Representation = 'Wireframe'", "Showed Clip1 as Wireframe"),
        ("Show(Cone()); Box()", "Added Cone1 and Box1"),
    ],
)
def test_title_of_an_edit_reads_as_a_person_would_say_it(paraview, wire, edit, title):
    wire.run(CLIPPED)
    paraview.by_hand(edit)
    assert wire.history()[-1]["title"] == title or until(lambda: paraview.titles()[-1] == title, 5)


@pytest.mark.core
@pytest.mark.parametrize("item, name", [("Save Screenshot", "mine.png"), ("Save Data", "mine.csv")])
def test_file_that_the_analyst_saves_is_a_result(paraview, wire, tmp_path, item, name):
    wire.run("Show(Sphere()); ResetCamera()")
    paraview.menu("menu_File", item)
    field = "@dialog/EntityName"
    until(lambda: paraview.ui("set", field, name="text", value=str(tmp_path / name)))
    paraview.ui("invoke", "@dialog", slot="accept")
    until(lambda: paraview.get("@dialog/pqProxyWidget", "visible"))
    paraview.ui("invoke", "@dialog", slot="accept")
    [result] = until(lambda: wire.call("get_results")["results"])
    assert (result["path"], result["state"]) == (str(tmp_path / name), "current")
    assert wire.history(entry_id=result["entry_id"])[0]["client"] == "analyst"


def test_warning_goes_when_its_step_is_reverted(paraview, wire):
    wire.run(CLIPPED)
    step = wire.run("GetActiveSource().ClipType.Origin = [-99, 0, 0]")
    until(lambda: "It has warnings" in description_of(paraview, step))
    wire.call("revert_step", entry_id=step["entry_id"])
    until(lambda: "It has warnings" not in description_of(paraview, step))
    assert "Needs a look" not in report_of(paraview)


def test_continued_work_lists_all_its_steps_and_says_that_variables_are_gone(home, tmp_path):
    with ParaView(home, "--headless") as first:
        wire = first.connect()
        wire.run("Cone()", title="Dead end", request="The first wish")
        wire.call("undo")
        wire.run("ball = Sphere(); post.result('r', 0.5)")
    with ParaView(home) as second:
        second.click(PANEL + "/Recover")
        until(lambda: "Dead end" in second.titles())
        assert "variables are gone" in str(second.connect().run("1")["notices"])
        report = report_of(second)
    assert "<h1>The first wish" in report and "Dead end" in report and "<b>0.5</b>" in report


def test_step_waits_for_a_new_filter_that_is_not_applied(paraview, wire):
    paraview.menu("menuSources", "Alphabetical", "Cone")
    until(lambda: paraview.by_hand("len(GetSources())") == 1)
    request = wire.send("execute_python", code="1")
    until(lambda: "waits for you" in paraview.get(PANEL + "/Status"))
    paraview.click("propertiesPanel/Accept")
    assert "not yet applied" in str(wire.result(request)["notices"])


@pytest.mark.parametrize("name, verb", [("old.txt", "overwrite"), ("new.txt", "create")])
def test_approval_tells_overwriting_from_making_a_file(paraview, wire, tmp_path, name, verb):
    (tmp_path / "old.txt").write_text("mine")
    paraview.ui("set", PANEL + "/Agents", name="currentText", value="ask before outside effects")
    request = wire.send("execute_python", code=f"open('{tmp_path}/{name}', 'w').close()")
    asked = until(
        lambda: paraview.get(PANEL + "/Approval", "visible") and paraview.get(PANEL + "/What is asked", "plainText")
    )
    paraview.click(PANEL + "/Approve")
    wire.result(request)
    paraview.ui("set", PANEL + "/Agents", name="currentText", value="run steps")
    assert verb in asked and f"{tmp_path}/{name}" in asked


def test_script_export_is_cancelled_and_writes_nothing(paraview, wire, tmp_path):
    slow_elsewhere = "import sys, time; time.sleep(0 if 'paraview_mcp_bridge' in sys.modules else 100)"
    wire.run(f"Show(ProgrammableSource(Script={slow_elsewhere!r}))")
    paraview.menu(PANEL + "/More", "Export", "Other Formats", "Short Script")
    paraview.answer("Save", str(tmp_path / "scene.py"))
    until(lambda: paraview.get("ParaViewMCPExporting", "visible"))
    assert wire.value("1") == "1"
    paraview.click("ParaViewMCPExporting/Cancel")
    with pytest.raises(LookupError):
        for _ in range(200):
            paraview.get("ParaViewMCPExporting"), time.sleep(0.05)
    assert not (tmp_path / "scene.py").exists()


def test_report_has_the_table_of_a_study(paraview, wire, runs):
    cylinder.measure_lift(wire, runs / "run_1")
    wire.call("run_cases", cases=f"{runs}/*", output=f"{runs.parent}/study")
    assert re.search(
        r"<th>lift \[N/m\]</th>.*<td>run_10</td>.*<td>10</td><td>-7\.9\d*</td><td>-47\.9", report_of(paraview)
    )


def test_dialog_of_ours_holds_up_no_agent(paraview, wire):
    paraview.click_step(wire.run("Sphere()"), restore=True)
    until(lambda: paraview.get("@dialog/Restore", "visible"))
    assert wire.value("1 + 1") == "2"
    paraview.answer("Cancel")


def apply_by_hand(paraview, wire, name):
    count = len(wire.sources())
    paraview.menu("menuFilters", "Alphabetical", name)
    until(lambda: paraview.by_hand("len(GetSources())") == count + 1)
    time.sleep(1)  # People take longer than the panel waits.
    paraview.click("propertiesPanel/Accept")


def test_filter_that_is_added_and_applied_is_one_step_and_one_undo(paraview, wire):
    wire.run(f"case = post.open('{STEP}', show=True); case.MeshRegions = ['internalMesh', 'patch/inlet']")
    paraview.menu("menuFilters", "Alphabetical", "Clip")
    until(lambda: paraview.by_hand("len(GetSources())") == 2)
    paraview.menu("menu_Edit", "Undo")
    until(lambda: paraview.by_hand("len(GetSources())") == 1)
    paraview.by_hand("SetActiveSource(FindSource('step'))")
    apply_by_hand(paraview, wire, "Slice")
    until(lambda: paraview.titles()[-1] == "Added Slice1")
    [edit] = [entry for entry in wire.history() if entry["client"] == "analyst"]
    assert not [change for change in edit["changes"] if change["subject"] == "step"]
    paraview.menu("menu_Edit", "Undo")
    until(lambda: wire.sources() == ["step"])


def test_list_of_patches_shows_the_chosen_ones(wire):
    wire.run(f"case = post.open('{STEP}')")
    changes = wire.run("case.MeshRegions = ['patch/outlet', 'patch/inlet']")["changes"]
    assert changes[0]["text"] == "step.MeshRegions [internalMesh] → [patch/inlet, patch/outlet]"


def test_analyst_keeps_an_integral_and_runs_it_on_other_cases(paraview, wire, runs):
    paraview.by_hand(f"Show(OpenDataFile('{runs}/run_1/wall.vtu'))")
    apply_by_hand(paraview, wire, "Integrate Variables")
    until(lambda: "IntegrateVariables1" in paraview.titles()[-1])
    paraview.ui("set", PANEL + "/Tabs", name="currentIndex", value=1)
    paraview.menu(RESULTS + "/KeepValue", "Length of")
    [result] = until(lambda: wire.call("get_results")["results"])
    assert result["value"] == pytest.approx(math.pi, rel=1e-3)
    paraview.click(RESULTS + "/RunCases")
    paraview.answer("Run")
    until(lambda: paraview.get(CASES + "/CasesStatus") == "3 cases: 3 ok.", PATIENCE)


def test_row_says_that_a_new_task_emptied_the_scene(paraview, wire):
    paraview.by_hand("Cone()")
    assert "emptied the scene" in description_of(paraview, wire.run("Sphere(); Box(); Line(); Disk()", fresh=True))


def test_hint_does_not_offer_to_change_what_the_analyst_made(paraview, wire):
    paraview.by_hand("Show(Sphere(Radius=2)); ResetCamera(); Render()")
    [hint] = wire.run("Show(Cone())")["hints"]
    assert "inside Sphere1" in hint and "The analyst set that up" in hint and "Mend" not in hint


def test_color_map_editor_and_the_panel_share_their_place_as_tabs(home):
    with ParaView(home) as paraview:
        height = paraview.get("ParaViewMCPDock", "height")
        paraview.ui("invoke", "colorMapEditorDock", slot="show")
        paraview.ui("invoke", "colorMapEditorDock", slot="raise")
        until(lambda: paraview.get("colorMapEditorDock", "height") > 0.85 * height)
