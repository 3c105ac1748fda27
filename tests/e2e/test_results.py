"""Named results, their states, and tasks."""

import os
import random
import shutil
import tempfile

import cylinder
import pytest
from harness import SOURCE, ParaView, cli

SLICE = "w = Wavelet(); s = Slice(w); d = Show(s); ColorBy(d, ('POINTS', 'RTData')); ResetCamera()"


def results(wire, **params):
    return {one["name"]: one for one in wire.call("get_results", **params)["results"]}


def states(wire):
    return {name: one["state"] for name, one in results(wire).items()}


@pytest.fixture
def measured(wire, tmp_path):
    """A measurement, a value that Python computed, and a figure."""
    wire.run(SLICE)
    wire.call("measure", source="Slice1", array="RTData", name="mean", quantity="mean")
    wire.run("post.result('twice', 2 * post.measure(s, 'RTData')['mean'], 'K')")
    wire.run(f"SaveScreenshot('{tmp_path}/slice.png', ImageResolution=[200, 150])")


@pytest.mark.core
def test_values_figures_and_tables_are_results_of_their_step(wire, tmp_path):
    wire.run(SLICE)
    step = wire.run(
        f"post.result('size', [1, 2.5], 'm'); SaveScreenshot('{tmp_path}/a.png'); SaveData('{tmp_path}/a.csv', s)"
    )
    listed = results(wire)
    assert list(listed.values()) == step["results"] and set(states(wire).values()) == {"current"}
    assert (listed["size"]["value"], listed["size"]["unit"], listed["size"]["entry_id"]) == (
        [1, 2.5],
        "m",
        step["entry_id"],
    )
    assert [listed[name]["path"] for name in ("a.png", "a.csv")] == [f"{tmp_path}/a.png", f"{tmp_path}/a.csv"]


def test_later_result_replaces_the_earlier_until_it_is_undone(wire):
    for value in (1, 2):
        wire.run(f"post.result('x', {value})")
    assert results(wire)["x"]["value"] == 2
    wire.call("undo")
    assert results(wire)["x"]["value"] == 1


@pytest.mark.parametrize(
    "edit, outdated",
    [
        ("GetActiveCamera().Azimuth(30); Render()", set()),
        ("GetColorTransferFunction('RTData').ApplyPreset('Jet', True)", set()),
        ("s.SliceType.Origin = [3, 0, 0]", {"mean", "twice"}),
        ("w.Maximum = 100", {"mean", "twice"}),
        ("Sphere()", set()),
        ("Delete(s); Delete(w)", set()),
    ],
    ids=["camera", "color", "filter", "upstream", "unrelated", "deleted"],
)
@pytest.mark.core("camera", "filter", "deleted")
def test_only_an_edit_of_a_measured_filter_outdates(wire, measured, edit, outdated):
    wire.run(edit)
    assert states(wire) == {name: "scene_changed" if name in outdated else "current" for name in states(wire)}


PANELS = """import matplotlib.pyplot as plt
display = Show(Slice(Wavelet(), SliceType='Plane'))
ColorBy(display, ('POINTS', 'RTData'))
GetActiveView().ResetActiveCameraToPositiveX(); ResetCamera()
figure, sides = plt.subplots(1, 2, layout='constrained')
post.draw(GetActiveView(), sides[0])
GetColorTransferFunction('RTData').ApplyPreset('Jet', True)
post.draw(GetActiveView(), sides[1])
figure.savefig({path!r})
"""


def test_figure_of_one_view_in_two_states_is_current(wire, tmp_path):
    wire.run(PANELS.format(path=str(tmp_path / "two.png")))
    assert [result["state"] for result in wire.call("get_results")["results"]] == ["current"]


def test_view_that_is_cleared_after_its_figure_is_no_fault(wire, tmp_path):
    assert "shows nothing" not in str(wire.run(PANELS.format(path=str(tmp_path / "two.png")) + "Hide()"))


def test_value_stays_current_when_an_unrelated_source_is_edited(wire):
    wire.run("ball = Sphere(); w = Wavelet(); w.UpdatePipeline(); post.result('top', w.PointData[0].GetRange()[1])")
    wire.run("post.result('mean', post.measure(w, 'RTData')['mean'])")
    wire.run("ball.Radius = 3")
    assert set(states(wire).values()) == {"current"}


def test_results_keep_their_own_time_when_the_clock_moves_on(wire, all_runs, tmp_path):
    wire.call("open_data", path=f"{all_runs}/series/wall_*.vtu")
    wire.call("measure", array="p", name="min p", quantity="min")
    wire.run(f"""for time in reader.TimestepValues:
    GetAnimationScene().AnimationTime = time
    post.result(f'at {{time}}', post.measure(reader, 'p')['min'])
    SaveScreenshot(f'{tmp_path}/{{time}}.png', ImageResolution=[80, 60])""")
    wire.run("GetAnimationScene().GoToFirst()")
    assert set(states(wire).values()) == {"current"} and len(states(wire)) > 4


def test_temporary_frames_are_no_input(wire, tmp_path):
    wire.run(f"""import os; Show(Sphere()); SaveScreenshot('{tmp_path}/frame.png', ImageResolution=[80, 60])
post.result('bytes', len(open('{tmp_path}/frame.png', 'rb').read())); os.remove('{tmp_path}/frame.png')""")
    assert states(wire) == {"bytes": "current"}


def test_name_belongs_to_its_task(wire):
    for value in (1, 2):
        wire.run(f"post.result('Cd', {value})", fresh=True)
    assert [one["value"] for one in wire.call("get_results")["results"]] == [1, 2]


def test_fetched_array_is_a_copy(wire):
    wire.run("w = Wavelet(); before = post.measure(w, 'RTData')['mean']")
    wire.run("from vtkmodules.util.numpy_support import vtk_to_numpy")
    wire.run("p = vtk_to_numpy(servermanager.Fetch(w).GetPointData().GetScalars()); p -= 100")
    assert wire.value("post.measure(w, 'RTData')['mean'] == before") == "True"


def rewrite_keeping_size_and_time(file):
    status = file.stat()
    file.write_text(file.read_text().replace("1", "7"))
    os.utime(file, ns=(status.st_atime_ns, status.st_mtime_ns))


def point_latest_elsewhere(folder):
    (folder / "latest").unlink()
    (folder / "latest").symlink_to("b")


SUM_OF = "post.values(post.open('{folder}/%s'), 'x', time='last').sum()"
CHANGES_ON_DISK = {
    "glob": ("len(__import__('glob').glob('{folder}/a/*.csv'))", lambda folder: (folder / "a/t_2.csv").touch()),
    "listdir": ("len(__import__('os').listdir('{folder}/a'))", lambda folder: (folder / "a/new").touch()),
    "rglob": ("len(list(__import__('pathlib').Path('{folder}').rglob('*.csv')))", lambda at: (at / "b/u.csv").touch()),
    "exists": ("int(__import__('os').path.exists('{folder}/flag'))", lambda folder: (folder / "flag").touch()),
    "helper": (
        "__import__('sys').path.append('{folder}') or __import__('helper').U",
        lambda folder: (folder / "helper.py").write_text("U = 20"),
    ),
    "pattern": (SUM_OF % "a/t_*.csv", lambda folder: (folder / "a/t_2.csv").write_text("x\n5\n")),
    "link": (SUM_OF % "latest/t_1.csv", point_latest_elsewhere),
    "same size and time": (SUM_OF % "a/t_1.csv", lambda folder: rewrite_keeping_size_and_time(folder / "a/t_1.csv")),
}


@pytest.mark.core("glob", "link")
@pytest.mark.parametrize("name", CHANGES_ON_DISK)
def test_change_on_disk_outdates_and_refresh_recomputes(wire, tmp_path, name):
    for file, text in {
        "a/t_0.csv": "x\n0\n",
        "a/t_1.csv": "x\n1\n",
        "b/t_1.csv": "x\n2\n",
        "helper.py": "U = 1",
    }.items():
        (tmp_path / file).parent.mkdir(exist_ok=True)
        (tmp_path / file).write_text(text)
        os.utime(tmp_path / file, (1e9, 1e9))
    (tmp_path / "latest").symlink_to("a")
    code = f"post.result('x', {CHANGES_ON_DISK[name][0].format(folder=tmp_path)})"
    old = wire.run(code, fresh=True)["results"][0]
    (tmp_path / "unrelated.txt").touch()
    assert states(wire) == {"x": "current"}
    CHANGES_ON_DISK[name][1](tmp_path)
    assert states(wire) == {"x": "data_changed"}
    renewed = results(wire, refresh=True)["x"]
    assert (renewed["state"], renewed["old_value"]) == ("current", old["value"])
    assert old["value"] != renewed["value"] == wire.run(code, fresh=True)["results"][0]["value"]
    wire.run(f"import sys; sys.path[:] = [one for one in sys.path if one != '{tmp_path}']")


def test_case_that_gains_a_time_is_outdated(wire, tmp_path):
    case = shutil.copytree(SOURCE / "tests/fixtures/runs/lasttime", tmp_path / "case")
    wire.run(f"post.measure(post.open('{case}'), 'p', name='p', quantity='mean')", fresh=True)
    shutil.copytree(case / "9", case / "200")
    assert states(wire) == {"p": "data_changed"} and "t = 200 (last)" in results(wire, refresh=True)["p"]["measured"]


@pytest.mark.parametrize("name, later", [("qform.nii", "qform.nii"), ("displaced.e", "displaced.e-s002")])
def test_file_of_a_scripted_reader_and_a_restart_are_watched(wire, tmp_path, name, later):
    file = shutil.copy(SOURCE / "tests/fixtures/solver-files" / name, tmp_path)
    wire.run(f"post.result('size', post.points(post.open('{file}')).max())")
    (tmp_path / later).write_bytes((tmp_path / name).read_bytes() + bytes(8))
    assert states(wire) == {"size": "data_changed"}


def test_file_in_shared_memory_is_watched(wire):
    with tempfile.NamedTemporaryFile("w", dir="/dev/shm", buffering=1) as file:
        wire.run(f"post.result('size', len(open('{file.name}').read()))")
        file.write("more\n")
        assert states(wire) == {"size": "data_changed"}


def test_vtk_reader_inside_a_helper_is_unknown(wire, tmp_path):
    (tmp_path / "reading.py").write_text("from vtkmodules import vtkIOXML\nreader = vtkIOXML.vtkXMLPolyDataReader()\n")
    wire.run(f"import sys; sys.path.append('{tmp_path}'); import reading; post.result('x', 1); sys.path.pop()")
    assert states(wire) == {"x": "unknown"}


@pytest.mark.parametrize(
    "code", ["import subprocess; x = len(subprocess.check_output('date'))", "import random; x = random.random()"]
)
def test_value_from_an_input_that_cannot_be_seen_is_unknown(wire, code):
    wire.run(code)
    assert wire.run("post.result('x', x)")["results"][0]["state"] == "unknown"


@pytest.mark.core
@pytest.mark.parametrize("file", ["wall.vtu", "inflow.json"])
def test_agent_is_told_once_of_a_changed_file(wire, runs, file):
    cylinder.measure_lift(wire, runs / "run_1")
    shutil.copy(runs / "run_2" / file, runs / "run_1")
    first, second = (str(wire.run("1")["notices"]) for _ in range(2))
    assert "Gamma" in first and file in first and "Gamma" not in second
    assert states(wire)["Gamma"] == "data_changed"


def test_file_that_is_only_touched_has_not_changed(wire, runs):
    cylinder.measure_lift(wire, runs / "run_1")
    (runs / "run_1/wall.vtu").touch()
    assert set(states(wire).values()) == {"current"}


@pytest.mark.core
def test_refresh_recomputes_values_and_figures_in_one_step_that_can_be_undone(wire, runs, tmp_path):
    cylinder.measure_lift(wire, runs / "run_1")
    cylinder.draw_pressure(wire, runs / "run_1", figure := tmp_path / "p.png")
    picture = figure.read_bytes()
    wire.run("post.result('lift', 1)", fresh=True)
    shutil.copytree(runs / "run_10", runs / "run_1", dirs_exist_ok=True)
    listed = wire.call("get_results", refresh=True)["results"]
    [lift] = [one for one in listed if one["name"] == "lift" and "old_value" in one]
    assert [lift["old_value"], lift["value"]] == pytest.approx(list(map(cylinder.lift_of, ("run_1", "run_10"))), 1e-3)
    assert [one["state"] for one in listed] == ["current"] * 4 and figure.read_bytes() != picture
    wire.call("undo", files=True)
    assert figure.read_bytes() == picture and states(wire)["Gamma"] == "data_changed"


def test_refresh_reloads_the_live_reader(wire, runs):
    cylinder.measure_lift(wire, runs / "run_1")
    shutil.copy(runs / "run_10/wall.vtu", runs / "run_1")
    renewed = results(wire, refresh=True)["lift"]["value"]
    assert float(wire.value("post.measure(reader, 'p', force=True)['force'][1]")) == renewed


@pytest.mark.parametrize("seed", [1, 3])
def test_state_is_right_in_both_directions(wire, tmp_path, seed):
    """The oracle keeps its own books: the text that each number was read from, and the filter that it was taken of."""
    chance, table = random.Random(seed), tmp_path / "table.csv"
    table.write_text("x\n1\n2\n")
    wire.run(
        f"ball = Sphere(); t = CSVReader(FileName='{table}'); t.UpdatePipeline()\n"
        "c = Calculator(t, AttributeType='Row Data', ResultArrayName='y', Function='x * 1')"
    )
    loaded, factor, books, seen = table.read_text(), 1, {}, set()
    for turn in range(60):
        action = chance.choice(["edit", "write", "reload", "name", "name", "unrelated"])
        if action == "edit":
            wire.run(f"c.Function = 'x * {(factor := chance.randint(1, 3))}'")
        elif action == "write":
            table.write_text(f"x\n1\n{chance.randint(2, 4)}\n")
        elif action == "reload":
            wire.run("ReloadFiles(t); t.UpdatePipeline()")
            loaded = table.read_text()
        elif action == "name":
            wire.run(f"post.result('{(name := chance.choice('abc'))}', post.values(c, 'y').sum())")
            books[name] = loaded, factor
        else:
            wire.run(f"ball.Radius = {turn + 1}; GetActiveCamera().Azimuth(10)")
        for name, one in results(wire).items():
            text, then = books[name]
            state = "data_changed" if text != table.read_text() else "scene_changed" if then != factor else "current"
            assert (one["state"], one["value"]) == (state, then * sum(map(int, text.split()[1:]))), (turn, action)
            seen.add(state)
    assert seen == {"current", "scene_changed", "data_changed"}


def test_results_outlive_a_crash_and_travel_in_a_bundle(home, runs, tmp_path):
    with ParaView(home, "--headless") as first:
        step = cylinder.measure_lift(first.connect(), runs / "run_1")
        first.kill()
    assert cli(home, "export", "--format", "bundle", "--data-megabytes", 9, "--output", tmp_path / "b").returncode == 0
    assert cli(tmp_path / "other", "import", tmp_path / "b").returncode == 0
    with ParaView(tmp_path / "other", "--headless") as second:
        wire = second.connect()
        wire.restore({"entry_id": wire.history(scope="all")[-1]["id"]}, "after")
        assert results(wire)["lift"] == step["results"][0]


@pytest.mark.core
def test_fresh_empties_the_scene_and_the_variables_until_undone(wire):
    wire.run("mine = 7; Show(Sphere())")
    assert wire.run("Cone(); 'mine' in dir()", fresh=True)["value"] == "False" and wire.sources() == ["Cone1"]
    wire.call("undo")
    assert wire.sources() == ["Sphere1"] and wire.value("mine") == "7"


def test_new_task_leaves_earlier_results_current(wire, measured):
    wire.run("Show(Cone()); ResetCamera()", fresh=True)
    assert set(states(wire).values()) == {"current"}


@pytest.mark.parametrize("format", ["py", "script"])
def test_export_begins_at_the_task(wire, measured, tmp_path, format):
    wire.run("Show(Cone()); ResetCamera()", fresh=True)
    wire.call("export", format=format, path=str(tmp_path / "task.py"), verify=False)
    text = (tmp_path / "task.py").read_text()
    assert "Cone" in text and "slice.png" not in text and "Wavelet" not in text


@pytest.fixture
def recipe(paraview, wire):
    """It has code, an edit by hand, and a step that finds its source by name."""
    first = wire.run("Show(Slice(Wavelet()))")
    paraview.by_hand("FindSource('Slice1').SliceType.Origin = [5, 0, 0]")
    last = wire.run("post.result('x', post.points(FindSource('Slice1'))[0, 0])")
    for step in range(first["entry_id"], last["entry_id"] + 1):
        paraview.click_step({"entry_id": step}, add=True)
    paraview.step_menu("Save as Recipe")
    paraview.answer("Save", "Cut")
    yield "Cut"
    paraview.by_hand("bridge.call('delete_recipe', name='Cut')")


@pytest.mark.core
def test_recipe_with_an_edit_by_hand_acts_on_its_own_sources(wire, recipe):
    wire.run("FindSource('Slice1').SliceType.Origin = [-2, 0, 0]")
    assert [wire.call("run_recipe", name=recipe)["results"][0]["value"] for _ in range(2)] == [5, 5]
    assert wire.value("[FindSource(f'Slice{n}').SliceType.Origin[0] for n in (1, 2, 3)]") == "[-2.0, 5.0, 5.0]"


def test_recipe_with_an_edit_by_hand_is_readable_and_runs_in_a_new_paraview(paraview, wire, recipe):
    [code] = [one["code"] for one in wire.call("list_recipes")["recipes"] if one["name"] == recipe]
    assert ".SliceType.Origin = [5" in code and len(code.splitlines()) < 15
    with ParaView(paraview.home, "--headless") as other:
        assert other.connect().call("run_recipe", name=recipe)["results"][0]["value"] == 5


def test_quantity_chooses_what_a_measurement_keeps_and_its_name_does_not(wire):
    wire.run("Wavelet()")
    answer = wire.call("measure", array="RTData", name="volume-averaged p", quantity="mean")
    wire.call("measure", array="RTData", name="max of it")
    listed = results(wire)
    assert (
        listed["volume-averaged p"]["value"] == answer["mean"] and listed["max of it"]["value"]["min"] == answer["min"]
    )


def test_refresh_repeats_each_measurement_of_a_loop_at_its_own_time(wire):
    wire.call("open_data", path=str(SOURCE / "tests/fixtures/solver-files/uneven/run.pvd"))
    wire.run(
        "for t in reader.TimestepValues[1:4]:\n"
        "    GetAnimationScene().AnimationTime = t; post.measure(reader, 'T', name=f'at {t}', quantity='max')"
    )
    before = [one["value"] for one in results(wire).values()]
    after = sorted(one["value"] for one in results(wire, refresh=True).values())
    assert len(set(before)) == 3 and after == sorted(before) and set(states(wire).values()) == {"current"}


def test_refresh_leaves_the_measurements_that_a_loop_took_from_one_moving_filter(wire):
    wire.run(
        f"{SLICE}\nfor x in (-5, 0, 5):\n"
        "    s.SliceType.Origin = [x, 0, 0]; post.measure(s, 'RTData', name=f'at {x}', quantity='max')"
    )
    before = {name: one["value"] for name, one in results(wire).items()}
    wire.run("s.SliceType.Origin = [9, 0, 0]")
    assert {name: one["value"] for name, one in results(wire, refresh=True).items()} == before


STOPPED_RUN = SOURCE / "tests/fixtures/runs/sweep/U0.3"


def doubts(result):
    return [one["code"] for one in result["caveats"] if one["severity"] == "doubt"]


@pytest.mark.core
def test_scaled_number_keeps_the_doubts_and_the_place_of_its_own_measurement(wire):
    wire.run(f"""stopped, good = post.open('{STOPPED_RUN}'), post.open('{STOPPED_RUN.with_name("U0.2")}')
early = post.measure(stopped, 'p', part='inlet', time='last')['mean']
late = post.measure(good, 'p', part='inlet', time='last')['mean']""")
    wire.run("post.result('early', 1000 * early); post.result('late', 1000 * late)")
    found = results(wire)
    assert (doubts(found["early"]), doubts(found["late"])) == (["not_converged"], [])
    assert found["late"]["measured"] == "inlet, 3 faces, t = 99 (last)"


def test_each_result_of_a_loop_has_its_own_place(wire):
    wire.run(f"""case = post.open('{STOPPED_RUN}')
for part in ('inlet', 'outlet'):
    mean = post.measure(case, 'p', part=part)['mean']
    post.result(part, 2 * mean)""")
    assert [one["measured"].split(",")[0] for one in results(wire).values()] == ["inlet", "outlet"]
    assert not any(";" in one["measured"] for one in results(wire).values())


def test_doubts_travel_in_a_bundle(wire, tmp_path):
    wire.call("open_data", path=str(STOPPED_RUN))
    wire.run("post.measure(reader, 'p', part='inlet', name='inlet', quantity='mean')")
    wire.call("export", format="bundle", path=str(tmp_path / "work.pvmcp"))
    with ParaView(tmp_path / "other", "--headless") as other:
        theirs = other.connect()
        theirs.call("import", path=str(tmp_path / "work.pvmcp"))
        theirs.restore({"entry_id": theirs.history(scope="all")[-1]["id"]}, "after")
        kept = theirs.call("get_results")["results"]
    assert doubts(kept[0]) == ["not_converged"] and kept[0]["unit"] == "m^2/s^2"


def test_fields_that_are_written_again_outdate_a_case_that_was_opened_as_a_folder(wire, tmp_path):
    case = shutil.copytree(STOPPED_RUN.parents[1] / "rerun", tmp_path / "rerun")
    wire.call("open_data", path=str(case))
    wire.call("measure", array="p", part="inlet", name="inlet", quantity="mean")
    shutil.copytree(case / "second_run_100", case / "100", dirs_exist_ok=True)
    assert states(wire) == {"inlet": "data_changed"}
    assert wire.call("get_results", refresh=True)["results"][0]["value"] == pytest.approx(1.530414)


def test_agent_and_report_show_the_doubt_with_its_number(mcp, wire, tmp_path):
    code = f"post.result('p', 2 * post.measure(post.open('{STOPPED_RUN}'), 'p', part='inlet')['mean'])"
    assert "Doubt: The run has not converged" in mcp.text("execute_paraview_code", code=code, fresh=True)
    wire.call("export", format="html", path=str(tmp_path / "report.html"))
    report = (tmp_path / "report.html").read_text()
    assert "inlet, 3 faces, t = 8 (last)" in report and 'class="doubt">⚠ The run has not converged' in report


def test_value_that_python_computed_ignores_a_source_that_it_did_not_use(wire, runs):
    wire.run(f"""first, second = post.open('{runs}/run_1/wall.vtu'), post.open('{runs}/run_2/wall.vtu')
lift = post.measure(first, 'p', force=True)['force'][1]
post.result('own', 2 * lift)
post.result('by both', lift / second.GetDataInformation().GetNumberOfCells())""")
    shutil.copy(runs / "run_10/wall.vtu", runs / "run_2")
    assert states(wire) == {"own": "current", "by both": "data_changed"}


def test_refresh_runs_a_tasks_program_again_but_lets_it_delete_nothing(wire, tmp_path):
    wire.run(f"import os; os.system('rm -f {tmp_path}/notes'); post.result('x', 1)", fresh=True)
    (tmp_path / "notes").write_text("mine")
    assert results(wire, refresh=True)["x"]["old_value"] == 1 and (tmp_path / "notes").exists()
