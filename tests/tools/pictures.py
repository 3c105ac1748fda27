"""Makes the docs' pictures from the real application, and in a second folder all that is worth a designer's look."""

import pathlib
import sys
import tempfile
import time

import harness
from harness import PANEL, Mcp, ParaView


def story(paraview, mcp):
    def step(title, code):
        text = mcp.call("execute_paraview_code", title=title, code=code)["text"]
        time.sleep(2)  # The thumbnail is made when ParaView is idle.
        return {"entry_id": int(text.split()[1])}

    step(
        "Show three isosurfaces",
        """wavelet = Wavelet(WholeExtent=[-40, 40] * 3, XMag=2, YMag=3, ZMag=1)
Show(wavelet)
shells = Contour(wavelet, Isosurfaces=[130, 180, 230], ComputeScalars=1)
ColorBy(Show(shells), ('POINTS', 'RTData'))
GetActiveCamera().Azimuth(-55); GetActiveCamera().Elevation(20); ResetCamera()""",
    )
    step("Try a wireframe", "GetDisplayProperties(shells).Representation = 'Wireframe'")
    mcp.text("restore", action="undo")
    time.sleep(2)
    mcp.call("execute_paraview_code", title="Cut them open", code="clip = Clip(Inptu=shells)", on_error="rollback")
    cut = step("Cut them open", "clip = Clip(shells, Invert=0)\nHide(shells)\nShow(clip)\nSetActiveSource(shells)")
    paraview.by_hand("GetColorTransferFunction('RTData').ApplyPreset('Viridis (matplotlib)', True); Render()")
    time.sleep(2)
    return cut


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

    with harness.desktop(), tempfile.TemporaryDirectory() as folder, ParaView(
        pathlib.Path(folder) / "home"
    ) as paraview, Mcp(paraview.home) as mcp:
        paraview.ui("resize", width=1440, height=860)
        sheet("0")
        cut = story(paraview, mcp)
        sheet("5")
        paraview.ui("dock_width", "ParaViewMCPDock", width=460)
        grab("", docs / "window.png")
        paraview.click_step(cut)
        grab(PANEL, docs / "panel.png")
        sheet("expanded")
        paraview.ui("click", PANEL + "/SettingsHeading")
        paraview.ui("set", PANEL + "/Agents", name="currentText", value="run what I approve")
        paraview.connect(client="agent").send("execute_python", code="Delete(FindSource('Clip1'))")
        sheet("approval")
        paraview.ui("click", PANEL + "/Decline")
        paraview.ui("set", PANEL + "/Agents", name="currentText", value="run steps")
        paraview.ui("click", PANEL + "/SettingsHeading")
        paraview.click_step({"entry_id": 1}, add=True)
        paraview.menu(PANEL + "/More", "Selected Steps", "Compare")
        grab("@dialog", docs / "compare.png")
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


main(*map(pathlib.Path, sys.argv[1:]))
