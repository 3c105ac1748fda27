"""Makes the docs' pictures from the real application, and in a second folder all that is worth a designer's look."""

import os
import pathlib
import re
import shutil
import subprocess
import sys
import tempfile
import time

import cylinder
import harness
import scenes
from harness import PANEL, PATIENCE, Mcp, ParaView, until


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
    saving += f"page = post.figure('{runs.parent}/pressure.png', GetActiveView(), width_mm=85)"
    return step("Save the figure", saving, request="Save that for the paper, one column wide.")


def show_report(home, page, picture):
    """Takes a picture of its first screen, and prints it beside the page."""
    harness.cli(home, "export", "--format", "html", "--output", page)
    browser = ["chromium", "--headless", "--disable-gpu", "--disable-background-networking", "--window-size=1280,800"]
    browser += [f"--user-data-dir={home}/browser", *["--no-sandbox"] * (os.geteuid() == 0)]
    for output in (f"--screenshot={picture}", f"--print-to-pdf={page.with_suffix('.pdf')}"):
        subprocess.run([*browser, output, page], check=True, capture_output=True, timeout=PATIENCE)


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
        paraview.click(PANEL + "/Results")
        paraview.click("ParaViewMCPResults/RunCases")
        paraview.answer("Choose", str(runs))
        until(lambda: paraview.ui("rows", "ParaViewMCPCases/CaseTable"), PATIENCE)
        grab("ParaViewMCPCases", review / "cases.png")
        paraview.click("ParaViewMCPCases/Close")
        paraview.click("ParaViewMCPResults/Close")
        mcp.text("restore", action="undo")
        for name in ("flow.vtu", "wall.vtu"):
            shutil.copy(runs / "spin_3" / name, runs / "spin_2")
        paraview.click(PANEL + "/Results")
        grab("ParaViewMCPResults", docs / "results.png")
        paraview.click("ParaViewMCPResults/Close")
        show_report(paraview.home, review / "report.html", docs / "report.png")
        paraview.click(PANEL + "/Review")
        grab("ParaViewMCPReview", review / "review.png")
        paraview.click("ParaViewMCPReview/Close")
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


def five_problems(review):
    with (
        harness.desktop(),
        tempfile.TemporaryDirectory() as folder,
        ParaView(pathlib.Path(folder) / "home") as paraview,
    ):
        writing = f"for name, run in {list(cylinder.RUNS.items())[:3]}: write_run(runs / name, *run)"
        scenes.study_with_five_problems(
            paraview, paraview.connect(), cylinder.write(pathlib.Path(folder) / "runs", writing)
        )
        show_report(paraview.home, review / "problems.html", review / "problems.png")


def figures(docs):
    """Runs each example of figures.md in a ParaView of its own."""
    for code in re.findall(r"```python\n(.*?)```", (harness.SOURCE / "docs/figures.md").read_text(), re.S):
        with harness.desktop(), tempfile.TemporaryDirectory() as home, ParaView(pathlib.Path(home)) as paraview:
            [file] = paraview.connect().run(f"import os; os.chdir({home!r})\n{code}")["files"]
            shutil.copy(file["path"], docs / f"figure-{pathlib.Path(file['path']).name}")


if __name__ == "__main__":
    docs, review = map(pathlib.Path, sys.argv[1:])
    main(docs, review)
    five_problems(review)
    figures(docs)
