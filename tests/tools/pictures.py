"""Makes the docs' pictures from the real application, and in a second folder all that is worth a designer's look."""

import pathlib
import re
import shutil
import sys
import tempfile
import time

import cylinder
import harness
import scenes
from harness import PANEL, PATIENCE, Mcp, ParaView, until

DRAG = """case = post.open('CASE', show=True)
drag = post.measure(case, 'p', part='cylinder', force=True, shear=True)
post.result('Cd', drag['coefficients']['Cd'])
post.answer('The drag coefficient is **{Cd}**, with friction.')"""


def story(paraview, mcp, runs):
    """The tutorial's first steps, with a mistake of the agent's and an edit by hand."""

    def step(title, code, **more):
        text = mcp.call("execute_paraview_code", title=title, code=code, **more)["text"]
        time.sleep(2)  # The thumbnail is made when ParaView is idle.
        return {"entry_id": int(text.split()[1])}

    request = "What is the lift in spin_1? Show me the pressure."
    mcp.text("open_data", path=f"{runs}/spin_1/flow.vtu", fresh=True, request=request)
    time.sleep(2)
    measuring = f"wall = OpenDataFile('{runs}/spin_1/wall.vtu')\nRenameSource('wall.vtu'); SetActiveSource(reader)\n"
    measuring += "drag, lift, _ = post.measure(wall, '{}', force=True)['force']\npost.result('lift', lift, 'N/m')"
    step("Measure the lift", measuring.format("pressure"), on_error="rollback")
    step("Measure the lift", measuring.format("p"))
    paraview.by_hand("GetColorTransferFunction('p').ApplyPreset('Cool to Warm', True); Render()")
    time.sleep(2)
    saving = "GetScalarBar(GetColorTransferFunction('p')).Title = 'p [Pa]'\n"
    saving += f"page = post.figure('{runs.parent}/pressure.png', GetActiveView(), width_mm=85)\n"
    saving += "post.answer('The lift is **{lift}**, from the suction on the upper side. ![](pressure.png)')"
    return step(
        "Save the figure",
        saving,
    )


def show_report(home, page, picture):
    """Takes a picture of its first screen, and prints it beside the page."""
    harness.cli(home, "export", "--format", "html", "--output", page)
    for output in (f"--screenshot={picture}", f"--print-to-pdf={page.with_suffix('.pdf')}"):
        harness.browse(page, output, "--no-pdf-header-footer")


def main(docs, review):
    def grab(widget, file):
        time.sleep(0.7)
        assert paraview.ui("grab", widget, file=str(file))

    def sheet(name):
        for width in (300, 560):
            paraview.ui("dock_width", "ParaViewMCPDock", width=width)
            for theme in ("dark", "light"):
                paraview.ui("theme", dark=theme == "dark")
                grab(PANEL, review / f"{name}-{width}-{theme}.png")

    with (
        harness.desktop(),
        tempfile.TemporaryDirectory() as folder,
        ParaView(pathlib.Path(folder) / "home") as paraview,
        Mcp(paraview.home) as mcp,
    ):
        paraview.ui("resize", width=1440, height=860)
        sheet("0")
        runs = cylinder.write(pathlib.Path(folder) / "runs", "write_runs(runs)")
        saved = story(paraview, mcp, runs)
        sheet("5")
        paraview.ui("dock_width", "ParaViewMCPDock", width=460)
        grab("", docs / "window.png")
        grab(PANEL, docs / "panel.png")
        shutil.copy(runs.parent / "pressure.png", docs)
        paraview.click_step({"entry_id": saved["entry_id"] - 1}, restore=True)
        grab("@dialog", docs / "restore.png")
        paraview.answer("Cancel")
        mcp.text(
            "run_cases", cases=f"{runs}/*", output=f"{folder}/my-study", request="Now do the same for all the runs."
        )
        shutil.copy(f"{folder}/my-study/sheets/pressure.png", docs / "sheet.png")
        show_report(paraview.home, review / "report.html", docs / "report.png")
        paraview.ui("set", PANEL + "/Tabs", name="currentIndex", value=1)
        sheet("results")
        paraview.click(PANEL + "/RunCases")
        grab("@dialog", review / "other-cases.png")
        paraview.answer("Run")
        until(lambda: paraview.ui("rows", "ParaViewMCPCases/CaseTable"), PATIENCE)
        grab("ParaViewMCPCases", review / "cases.png")
        paraview.click("ParaViewMCPCases/Close")
        paraview.ui("set", PANEL + "/Tabs", name="currentIndex", value=0)
        paraview.menu(PANEL + "/More", "Recordings")
        grab("@dialog", review / "recordings.png")
        paraview.answer("Close")
        paraview.click_step(saved)
        sheet("expanded")
        paraview.ui("set", PANEL + "/Agents", name="currentText", value="run what I approve")
        code = "import os\nDelete(wall)\nos.system('rm pressure.png')"
        paraview.connect(client="agent").send("execute_python", code=code, title="Tidy up", request="Start again")
        sheet("approval")
        paraview.click(PANEL + "/Decline")
        paraview.ui("set", PANEL + "/Agents", name="currentText", value="run steps")
        paraview.click(PANEL + "/SettingsHeading")
        sheet("settings")
        paraview.click(PANEL + "/SettingsHeading")
        paraview.click_step({"entry_id": 1}, add=True)
        paraview.menu(PANEL + "/More", "Selected Steps", "Compare")
        grab("@dialog", review / "compare.png")
        paraview.answer("Close")
        paraview.menu(PANEL + "/More", "Selected Steps", "Save as Recipe")
        grab("@dialog", review / "recipe.png")
        paraview.answer("Cancel")
        wire = paraview.connect(client="batch")
        for number in range(494):
            wire.call("inspect_pipeline") if number % 7 > 4 else wire.attempt(f"print({number} // ({number} % 11))")
        paraview.ui("press", PANEL + "/StepList", keys="Ctrl+End")
        sheet("500")


def evidence(docs, review):
    """The README's picture, and for a review without the code, twelve results of which six are wrong."""
    with harness.desktop(), tempfile.TemporaryDirectory() as name, ParaView(pathlib.Path(name) / "home") as paraview:
        wire, folder = paraview.connect(client="agent"), pathlib.Path(name)
        paraview.ui("resize", width=1440, height=960)
        paraview.ui("dock_width", "ParaViewMCPDock", width=440)
        scenes.six_mistakes_among_six_right(wire, folder)
        paraview.ui("set", PANEL + "/Tabs", name="currentIndex", value=1)
        until(lambda: paraview.get(PANEL + "/p in rerun/ResultText"))
        for number, result in enumerate(wire.call("get_results")["results"]):
            paraview.click(f"{PANEL}/{result['name']}/Evidence")
            time.sleep(0.5)
            paraview.ui("grab", f"{PANEL}/{result['name']}", file=str(review / f"blind-{number:02}.png"))
            paraview.click(f"{PANEL}/{result['name']}/Evidence")
        time.sleep(0.5)
        paraview.ui("grab", PANEL + "/ResultList", file=str(review / "blind-panel.png"))
        show_report(paraview.home, review / "blind.html", review / "blind.png")
        wire.call("reset_session")
        wire.run(
            DRAG.replace("CASE", str(shutil.copytree(folder / "lasttime", folder / "channel"))),
            fresh=True,
            request="What is the cylinder's drag?",
        )
        until(lambda: paraview.get(PANEL + "/Results", "windowTitle") == "Results (1)")
        paraview.click(PANEL + "/Cd/Evidence")
        paraview.click(PANEL + "/Cd/ShowInView")
        time.sleep(1.5)
        paraview.ui("grab", "", file=str(docs / "results.png"))
        show_report(paraview.home, review / "drag.html", review / "drag.png")
        opened = (review / "drag.html").read_text().replace('<details id="result', '<details open id="result')
        (review / "drag.html").write_text(opened)
        harness.browse(review / "drag.html", f"--screenshot={docs}/evidence.png", "--window-size=1040,880")


def figures(docs):
    """Runs each example of figures.md in a ParaView of its own."""
    for code in re.findall(r"```python\n(.*?)```", (harness.SOURCE / "docs/figures.md").read_text(), re.S):
        with harness.desktop(), tempfile.TemporaryDirectory() as home, ParaView(pathlib.Path(home)) as paraview:
            [file] = paraview.connect().run(f"import os; os.chdir({home!r})\n{code}")["files"]
            shutil.copy(file["path"], docs / f"figure-{pathlib.Path(file['path']).name}")


if __name__ == "__main__":
    docs, review = map(pathlib.Path, sys.argv[1:])
    main(docs, review)
    evidence(docs, review)
    figures(docs)
