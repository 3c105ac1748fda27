"""Random work, held against a model of undo and redo and against what the oracle first saw."""

import os
import random

import pytest
from test_exact import assert_same

EDITS = ["trial", "revert_step", "apply_step"]
SEE = "oracle.state() | oracle.data()"


class RandomWork:
    """Steps that find their objects by name."""

    def __init__(self, seed, file):
        self.random, self.file, self.count = random.Random(seed), file, 0

    def about_views(self, views):
        pick = self.random.choice
        options = [
            f"GetActiveCamera().Azimuth({self.random.randrange(20, 90)})",
            f"LoadPalette('{pick(['WhiteBackground', 'BlackBackground'])}')",
            f"GetActiveView().OrientationAxesVisibility = {pick([0, 1])}",
            f"SetActiveView(FindView('{pick(views)}'))",
            "ResetSession()" if self.random.random() < 0.4 else "pass",
        ]
        if len(views) == 1:
            return options + [
                "c = GetLayout().SplitViewHorizontal(GetActiveView(), 0.5); l = GetLayout(); "
                "AssignViewToLayout(CreateView('RenderView'), l, c + 1)",
                f"AssignViewToLayout(CreateView('RenderView'), CreateLayout('Tab {self.count}'))",
            ]
        return options + [
            f"v = FindView('{views[1]}'); l = GetLayout(v); c = l.GetViewLocation(v); Delete(v); "
            f"l.Collapse(c) if c else RemoveLayout(l); SetActiveView(FindView('{views[0]}'))"
        ]

    def code(self, overview):
        pick = self.random.choice
        sources = overview["sources"]
        used = {name for source in sources for name in source.get("inputs", [])}
        leaves = [source["name"] for source in sources if source["name"] not in used]
        self.count += 1
        name, number = f"registrationName='s{self.count}'", round(self.random.uniform(0.2, 0.9), 3)
        options = self.about_views([view["name"] for view in overview["views"]])
        has_room = len(sources) < 5
        if has_room:
            options += [f"Show({pick(['Sphere', 'Cone', 'Cylinder'])}({name}, Radius={number}))"] * 2
            options += [
                f"Show(PointSource({name}, NumberOfPoints=1500, Radius={number}))",
                f"Show(XMLPolyDataReader({name}, FileName=[{self.file!r}]))",
            ]
        if sources:
            source, leaf = f"FindSource('{pick(sources)['name']}')", f"FindSource('{pick(leaves)}')"
            root = f"FindSource('{pick([s['name'] for s in sources if 'inputs' not in s])}')"
            options += [
                f"Delete({leaf})",
                f"Hide({source})",
                f"Show({source}).Opacity = {number}",
                f"if hasattr({root}, 'Radius'): {root}.Radius = {number}",
                f"RenameSource('s{self.count}', {source})",
                f"SetActiveSource({source})",
                f"s = {leaf}\nif hasattr(s, 'Input'): s.Input = {root}",
                f"d = Show({source}); "
                f"ColorBy(d, ('POINTS', 'Elevation')) if 'Elevation' in {source}.PointData.keys() else None",
            ]
            if has_room:
                options += [f"Show({pick(['Shrink', 'Elevation', 'Clip', 'RandomVectors'])}({source}, {name}))"] * 3
                options += [f"Show(Delaunay3D({root}, {name}))"]
                options += [
                    f"d = Show(Elevation({source}, {name})); ColorBy(d, ('POINTS', 'Elevation')); "
                    "d.SetScalarBarVisibility(GetActiveView(), True)"
                ] * 2
        return pick(options)


def test_random_work_always_restores_to_what_was_first_seen(paraview, wire, tmp_path):
    work = RandomWork(int(os.environ.get("PVMCP_SEED", 1)), str(tmp_path / "ball.vtp"))
    paraview.by_hand(f"s = Sphere(ThetaResolution=30, PhiResolution=30); SaveData({work.file!r}, s); Delete(s); del s")
    wire.call("reset_session")
    now = paraview.by_hand(SEE)
    seen, undoable, redoable = [(wire.call("checkpoint", name="start"), now)], [], []
    steps = []
    for _ in range(int(os.environ.get("PVMCP_OPERATIONS", 60))):
        action, expected = work.random.choice(["step"] * 6 + ["restore"] * 2 + ["undo", "redo"] + EDITS), None
        if action == "step":
            step = wire.run(work.code(wire.call("inspect_pipeline")))
            undoable, redoable = (undoable + [now], []) if step["changes"] else (undoable, redoable)
        elif action == "trial":
            step, expected = wire.run(work.code(wire.call("inspect_pipeline")), keep=False), now
            assert step["exact"], step
            steps.append(step["entry_id"])
        elif action in EDITS:
            line = [entry["id"] for entry in wire.history(preview=True)]
            fitting = [step for step in steps if (step in line) == (action == "revert_step")]
            result = wire.call(action, entry_id=work.random.choice(fitting[-6:])) if fitting else {"ok": False}
            assert result["exact"] != ("not_restored" in result) if result["ok"] else "entry_id" not in result, result
            undoable, redoable, expected = (undoable + [now], [], None) if result["ok"] else (undoable, redoable, now)
        elif action == "restore":
            entry, expected = work.random.choice(seen)
            result = wire.restore(entry, "after")
            assert result["exact"], result
            undoable, redoable = undoable + [now], []
        else:
            source, sink = (undoable, redoable) if action == "undo" else (redoable, undoable)
            result = wire.call(action)
            assert (result["ok"], result.get("exact", False)) == (bool(source), bool(source)), result
            if source:
                expected = source.pop()
                sink.append(now)
        now = paraview.by_hand(SEE)
        if action == "step":
            seen.append((step, now))
            steps.append(step["entry_id"])
        elif expected:
            assert_same((None, now), (None, expected))
        assert wire.call("verify_snapshot")["differences"] == []


def random_edits(generator, count):
    """Each line works whichever others have run, if the sources that it names are there."""
    pick, sources, lines = generator.choice, ["ball"], []
    while len(lines) < count:
        source = f"FindSource('{pick(sources)}')"
        display, array = f"Show({source})", pick(["Elevation", "T"])
        colors = f"GetColorTransferFunction('{array}')"
        lines.append(
            pick(
                [
                    f"FindSource('Sphere').Radius = {pick([0.5, 1, 2])}",
                    f"FindSource('Sphere').Center = [{pick([0, 1])}, 0, 0]",
                    f"{display}.Opacity = {pick([0.5, 0.7])}",
                    f"{display}.SetRepresentationType('{pick(['Surface', 'Wireframe'])}')",
                    f"Hide({source})",
                    f"ColorBy({display}, ('POINTS', '{array}'))",
                    f"{display}.SetScalarBarVisibility(GetActiveView(), {pick([True, True, False])})",
                    f"{colors}.ApplyPreset('{pick(['Jet', 'X Ray'])}', True)",
                    f"{colors}.RescaleTransferFunction(0.1, {pick([1, 5])})",
                    f"GetActiveView().CameraParallelProjection = {pick([0, 1])}",
                    "GetActiveCamera().Azimuth(40)",
                    f"Show({pick(['Shrink', 'Clip'])}({source}, registrationName='s{len(lines)}'))",
                ]
            )
        )
        sources += [f"s{len(lines) - 1}"] if "registrationName" in lines[-1] else []
    return lines


BALL = """s = Sphere(registrationName='Sphere'); e = Elevation(s, registrationName='high', LowPoint=[-3, 0, 0])
Show(Calculator(e, registrationName='ball', Function='coordsY + 3', ResultArrayName='T')); Render()"""


@pytest.mark.parametrize("seed", range(int(os.environ.get("PVMCP_SEQUENCES", 6))))
def test_revert_equals_the_other_steps_run_again_or_says_what_differs(paraview, wire, seed):
    lines = random_edits(random.Random(seed), 6)
    start = wire.run(BALL)
    steps = [wire.run(line) for line in lines]
    for index, step in enumerate(steps):
        wire.restore(steps[-1], "after")
        result = wire.call("revert_step", entry_id=step["entry_id"])
        if not result["ok"]:
            assert result["conflicts"] or "would change nothing" in result["error"]
            continue
        reverted = paraview.by_hand("oracle.look()")
        wire.restore(start, "after")
        for line in lines[:index] + lines[index + 1 :]:
            wire.run(line)
        rerun = paraview.by_hand("oracle.look()")
        differing = {name for name in reverted | rerun if reverted.get(name) != rerun.get(name)}
        said = " ".join(result.get("not_restored", []))
        unsaid = {name: (reverted.get(name), rerun.get(name)) for name in differing if name not in said}
        assert not unsaid and result["exact"] == (not said), "\n".join([f"without line {index}: {said}", *lines])
