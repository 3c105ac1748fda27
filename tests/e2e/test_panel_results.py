"""Results in the panel and the report, and what the analyst says and saves."""

import html
import json
import os
import re
import shutil
import subprocess
import time

import cylinder
import pytest
import scenes
from harness import PANEL, PATIENCE, ParaView, cli, until

RESULTS, CASES = "ParaViewMCPResults", "ParaViewMCPCases"
CLIPPED = "ColorBy(Show(Clip(Wavelet())), ('POINTS', 'RTData')); ResetCamera()"


def report_of(paraview):
    return cli(paraview.home, "export", "--format", "html", "--output", "-").stdout


def description_of(paraview, step):
    def finished():
        return [row for row in paraview.rows() if row["id"] == step["entry_id"] and "running" not in row["description"]]

    return until(finished)[0]["description"]


@pytest.fixture
def lift(paraview, wire, runs):
    """The Results view is open on a measured force."""
    wire.call("open_data", path=f"{runs}/run_1/wall.vtu", show=False, request="The lift, please")
    step = wire.call("measure", array="p", force=True, name="force", unit="N/m")
    paraview.click(PANEL + "/Results")
    until(lambda: [row["title"] for row in paraview.ui("rows", RESULTS + "/ResultList")] == ["force"])
    yield step
    paraview.click(RESULTS + "/Close")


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


def test_refresh_gives_the_old_and_the_new_value(paraview, lift, runs):
    shutil.copy(runs / "run_10/wall.vtu", runs / "run_1")
    paraview.click(RESULTS + "/Refresh")
    until(lambda: re.search(r"-47\.9.*it was .*119\.9", paraview.get(RESULTS + "/Remark")))


@pytest.mark.core
def test_other_cases_are_run_from_a_folder(paraview, lift, runs):
    paraview.click(RESULTS + "/RunCases")
    paraview.answer("Choose", str(runs))
    rows = until(lambda: paraview.ui("rows", CASES + "/CaseTable"), PATIENCE)
    assert [row["title"] for row in rows] == ["run_1", "run_2", "run_10"]
    assert paraview.get(CASES + "/CasesStatus") == "3 cases: 3 ok."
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


def test_overwritten_figure_differs_before_and_after(paraview, wire, tmp_path):
    save = f"SaveScreenshot('{tmp_path}/a.png')"
    wire.run(f"{CLIPPED}; {save}")
    wire.run("GetDisplayProperties().Opacity = 0.3")
    step = wire.run(save)
    report = report_of(paraview)
    sides = re.search(f'id="step{step["entry_id"]}"[^>]* data-before="(.*?)" data-after="(.*?)"', report).groups()
    assert len({re.search(f'data-picture="{side}"[^>]*src="(.*?)"', report)[1] for side in sides}) == 2


def test_continued_work_keeps_its_review(home, tmp_path):
    with ParaView(home, "--headless") as first:
        wire = first.connect()
        wire.run(f"Cone(); open('{tmp_path}/left.txt', 'w').close()", title="Dead end", request="The first wish")
        wire.call("undo")
        last = wire.run("Sphere(); post.result('r', 0.5)")
    with ParaView(home, "--headless") as second:
        second.connect().restore(last, "after")
        report = report_of(second)
    assert (
        "<h1>The first wish" in report and "left.txt (that step is off the line)" in report and "<b>0.5</b>" in report
    )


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


def test_five_problems_are_on_the_first_screen_of_the_report(paraview, wire, runs, tmp_path):
    scenes.study_with_five_problems(paraview, wire, runs)
    listing = """<script>onload = () => document.title = JSON.stringify(
      [...document.querySelectorAll('.opening aside li')]
      .filter(line => line.getBoundingClientRect().bottom < innerHeight).map(line => line.textContent))</script>"""
    (tmp_path / "report.html").write_text(report_of(paraview) + listing)
    options = "--headless --disable-gpu --disable-background-networking --window-size=1280,800 --dump-dom".split()
    options += [f"--user-data-dir={tmp_path}/browser", *["--no-sandbox"] * (os.geteuid() == 0)]
    page = subprocess.run(
        ["chromium", *options, tmp_path / "report.html"], capture_output=True, text=True, timeout=PATIENCE
    ).stdout
    seen = "\n".join(json.loads(html.unescape(re.search("<title>(.*?)</title>", page)[1])))
    for words in (
        "deviation.*older data.*tunnel.csv",
        "-20 to 20, which cuts off",
        "overwrote …/.*/summary.csv",
        "run_2: failed",
        "wake: from an earlier scene",
    ):
        assert re.search(words, seen), seen
    summary = page.partition(">Summary<")[2].partition(">Steps<")[0]
    for words in ("pressure.png: The p color map", "Case run_2: failed", "wrote the study in", "tunnel.csv"):
        assert words in summary
