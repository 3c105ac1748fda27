"""Makes the docs' pictures from the real application, and in a second folder all that is worth a designer's look."""

import pathlib
import re
import shutil
import sys
import tempfile
import time

import harness
from harness import PANEL, Mcp, ParaView


def story(paraview, mcp, data):
    def step(title, code, **more):
        text = mcp.call("execute_paraview_code", title=title, code=code, **more)["text"]
        time.sleep(2)  # The thumbnail is made when ParaView is idle.
        return {"entry_id": int(text.split()[1])}

    mcp.text("open_data", path=str(data), title="Open the reactor", request="Show me how the hot gas moves")
    step(
        "Cut it open, by temperature",
        """disk, view = GetActiveSource(), GetActiveView()
half = Clip(disk)
half.ClipType.Normal = [0, 1, 0]
Hide(disk)
ColorBy(Show(half), ('POINTS', 'Temp'))
Show(half).SetScalarBarVisibility(view, True)
SetActiveSource(disk)
view.CameraPosition, view.CameraViewUp = [18, 40, 14], [0, 0, 1]
ResetCamera()
GetActiveCamera().Zoom(1.3)""",
    )
    mcp.call("execute_paraview_code", title="Trace the flow", code="StreamTracer(Inptu=disk)", on_error="rollback")
    flow = step(
        "Trace the flow",
        """lines = StreamTracer(disk, SeedType='Point Cloud', Vectors=['POINTS', 'V'])
tubes = Tube(lines, Radius=0.07)
ColorBy(Show(tubes), ('POINTS', 'Temp'))""",
    )
    paraview.by_hand("GetColorTransferFunction('Temp').ApplyPreset('Cool to Warm', True); Render()")
    time.sleep(2)
    step("Save the figure", f"SaveScreenshot('{data.parent}/reactor.png')", request="Save it for the paper")
    return flow


def main(data, docs, review):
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
        cut = story(paraview, mcp, pathlib.Path(shutil.copy(data, folder)))
        sheet("5")
        paraview.ui("dock_width", "ParaViewMCPDock", width=460)
        grab("", docs / "window.png")
        grab(PANEL, docs / "panel.png")
        paraview.click_step(cut, restore=True)
        grab("@dialog", docs / "restore.png")
        paraview.answer("Cancel")
        paraview.click(PANEL + "/Review")
        grab("ParaViewMCPReview", docs / "review.png")
        paraview.click("ParaViewMCPReview/Close")
        paraview.menu(PANEL + "/More", "Recordings")
        grab("@dialog", review / "recordings.png")
        paraview.answer("Close")
        paraview.click_step(cut)
        sheet("expanded")
        paraview.ui("set", PANEL + "/Agents", name="currentText", value="run what I approve")
        code = "import os\nDelete(FindSource('Tube1'))\nos.system('rm reactor.png')"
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
        harness.cli(paraview.home, "export", "--format", "html", "--output", review / "report.html")
        wire = paraview.connect(client="batch")
        for number in range(494):
            wire.call("inspect_pipeline") if number % 7 > 4 else wire.attempt(f"print({number} // ({number} % 11))")
        paraview.ui("press", PANEL + "/StepList", keys="Ctrl+End")
        sheet("500")


def figures(docs):
    """Runs each example of figures.md in a ParaView of its own."""
    for code in re.findall(r"```python\n(.*?)```", (harness.SOURCE / "docs/figures.md").read_text(), re.S):
        with harness.desktop(), tempfile.TemporaryDirectory() as home, ParaView(pathlib.Path(home)) as paraview:
            [file] = paraview.connect().run(f"import os; os.chdir({home!r})\n{code}")["files"]
            shutil.copy(file["path"], docs / f"figure-{pathlib.Path(file['path']).name}")


if __name__ == "__main__":
    main(*map(pathlib.Path, sys.argv[1:]))
    figures(pathlib.Path(sys.argv[2]))
