"""`run_cases` and `paraview-mcp cases`, on a study whose answers are known."""

import contextlib
import csv
import json
import os
import shutil
import signal
import subprocess

import cylinder
import pytest
import slurm
from harness import PANEL, SERVER, SOURCE, WireError, cli, environment, until
from PIL import Image

SOUND = ["run_1", "run_2", "run_10"]


def run_cases(wire, runs, **params):
    result = wire.call("run_cases", **{"cases": f"{runs}/*", "output": f"{runs.parent}/study"} | params)
    assert result["ok"], result["error"]
    return {case["case"]: case for case in result["cases"]}


def lifts_in(study):
    with open(study / "table.csv", encoding="utf-8-sig") as file:
        return {row["case"]: float(row["lift [N/m]"] or "nan") for row in csv.DictReader(file)}


def known_lifts(names):
    return pytest.approx({name: cylinder.lift_of(name) for name in names}, rel=1e-3)


@pytest.fixture(scope="module")
def study(shared, all_runs, tmp_path_factory):
    """The reply for all runs, the troubled ones too, with the folder of the study and the task's figure."""
    wire, folder = shared.fresh().connect(), tmp_path_factory.mktemp("study")
    wire.run(f"Show(Cone()); SaveScreenshot('{folder}/earlier.png')")
    cylinder.measure_lift(wire, all_runs / "run_1")
    cylinder.draw_pressure(wire, all_runs / "run_1", folder / "p.png")
    figure = (folder / "p.png").read_bytes()
    reply = wire.call(
        "run_cases", cases=f"{all_runs}/*", output=str(folder / "study"), rename={"p": "pressure"}, time="last"
    )
    assert reply["ok"], reply["error"]
    columns = wire.value("sorted(cases)")
    return reply | {
        "by_name": {case["case"]: case for case in reply["cases"]},
        "folder": folder,
        "figure": figure,
        "columns": columns,
    }


@pytest.mark.core
@pytest.mark.parametrize("name", [*SOUND, "renamed", "series"])
def test_lift_is_rho_u_gamma(study, name):
    case = study["by_name"][name]
    assert case["status"] == "ok", case
    assert case["results"]["lift"] == pytest.approx(cylinder.lift_of(name), rel=1e-3)
    assert case["results"]["Gamma"] == pytest.approx(cylinder.RUNS[name][1], rel=1e-3)  # With its own U.


@pytest.mark.core
@pytest.mark.parametrize("name, cause", [("truncated", "wall.vtu"), ("diverged", "not finite")])
def test_bad_case_fails_alone_with_its_cause(study, name, cause):
    case = study["by_name"][name]
    assert (
        (case["status"], case["results"]) == ("failed", {}) and cause in case["error"] and "crash" not in case["error"]
    )


def test_file_that_is_cut_short_is_named_whichever_way_it_was_opened(wire, runs, tmp_path):
    file = runs / "run_2/flow.vtu"
    file.write_bytes(file.read_bytes()[: file.stat().st_size // 2])
    readers = "\n".join(
        f"{name} = XMLUnstructuredGridReader(FileName='{runs}/run_1/{name}.vtu')" for name in ("flow", "wall")
    )
    wire.run(
        f"{readers}\npost.result('p', post.measure(wall, 'p')['min'] - post.measure(flow, 'p')['min'])", fresh=True
    )
    result = wire.call("run_cases", cases=[str(file.parent)], like=f"{runs}/run_1", output=str(tmp_path / "study"))
    assert result["cases"][-1]["error"].startswith("flow.vtu could not be read.")


def test_table_has_units_and_is_a_variable(study):
    with open(study["table"], encoding="utf-8-sig") as file:
        rows = list(csv.reader(file))
    assert rows[0] == ["case", "cells", "lift [N/m]", "Gamma [m²/s]", "status", "note"]
    assert [row[0] for row in rows[1:]] == ["diverged", "renamed", *SOUND, "series", "truncated"]
    assert study["columns"] == "['Gamma', 'case', 'cells', 'lift', 'note', 'status']"


@pytest.mark.core
def test_figures_share_their_range_and_make_one_sheet(study):
    good = [case for case in study["cases"] if case["status"] == "ok"]
    records = [json.loads((study["folder"] / "study/cases" / case["case"] / "case.json").read_text()) for case in good]
    own = [record["own_ranges"]["0 p"] for record in records]
    drawn = [[*record["own_ranges"]["0 p"], *record["ranges"].get("0 p", [])] for record in records]
    assert {(min(ends), max(ends)) for ends in drawn} == {(min(map(min, own)), max(map(max, own)))}
    assert all(Image.open(case["results"]["p.png"]).size == (240, 180) for case in good)
    assert [image["path"] for image in study["images"]] == [f"{study['folder']}/study/sheets/p.png"]


def test_cases_write_over_nothing(study, all_runs):
    assert (study["folder"] / "p.png").read_bytes() == study["figure"]
    assert {file.suffix for file in all_runs.glob("*/*")} == {".vtu", ".json"}


def test_task_is_readable_and_has_only_its_own_steps(study, all_runs):
    task = (study["folder"] / "study/task.py").read_text()
    assert f'CASE = Path("{all_runs}/run_1")' in task.splitlines()[:3] and task.count(str(all_runs)) == 1
    assert "Cone" not in task and len(task.splitlines()) < 45


def test_second_run_does_only_what_changed_and_says_what_moved(wire, runs):
    cylinder.measure_lift(wire, runs / "run_1")
    run_cases(wire, runs)
    assert all(case["cached"] for case in run_cases(wire, runs).values())
    (runs / "run_2/inflow.json").write_text('{"U": 10, "rho": 1.2}')
    cases = run_cases(wire, runs)
    assert [name for name, case in cases.items() if not case["cached"]] == ["run_2"]
    assert [text.split()[0] for text in cases["run_2"]["moved"]] == ["Gamma"]
    wire.run("post.result('lift', 2 * lift, 'N/m')")
    assert not any(case["cached"] for case in run_cases(wire, runs).values())


def test_study_goes_on_and_says_so_when_the_originals_data_has_changed(wire, runs):
    cylinder.measure_lift(wire, runs / "run_1")
    shutil.copy(runs / "run_10/wall.vtu", runs / "run_1")
    result = wire.call("run_cases", cases=f"{runs}/*", output=f"{runs.parent}/study")
    assert result["ok"] and "its data has changed" in result["hints"][0] and "lift 119.9" in result["hints"][0]


def test_control_that_gives_other_results_leaves_the_last_good_table(wire, runs):
    cylinder.measure_lift(wire, runs / "run_1")
    run_cases(wire, runs)
    wire.run("post.result('process', __import__('os').getpid())")
    result = wire.call("run_cases", cases=f"{runs}/*", output=f"{runs.parent}/study")
    assert not result["ok"] and "process" in result["error"] and lifts_in(runs.parent / "study") == known_lifts(SOUND)


def test_file_that_the_control_also_read_must_be_shared(wire, runs):
    (runs.parent / "chord.txt").write_text("2")
    cylinder.measure_lift(wire, runs / "run_1")
    wire.run(f"post.result('per chord', lift / float(open('{runs.parent}/chord.txt').read()))")
    case = run_cases(wire, runs)["run_2"]
    assert case["status"] == "unchecked" and f"{runs.parent}/chord.txt" in case["error"]
    assert run_cases(wire, runs, shared=[f"{runs.parent}/chord.txt"])["run_2"]["status"] == "ok"


def test_path_that_is_put_together_in_code_fails_the_case(wire, runs):
    wire.run(
        f"wall = OpenDataFile('{runs}/run' + '_%d/wall.vtu' % 1); post.result('p', post.measure(wall, 'p')['min'])"
    )
    case = run_cases(wire, runs)["run_2"]
    assert case["status"] == "failed" and f"{runs}/run_1/wall.vtu" in case["error"]


def test_typed_position_is_named_where_the_bounds_differ(wire, runs):
    wire.call("open_data", path=f"{runs}/run_1/flow.vtu", show=False)
    wire.call("measure", array="p", point=[0, 1.5, 0], name="probe")
    cases = run_cases(wire, runs)
    assert "[0, 1.5, 0]" in str(cases["run_10"]["hints"]) and cases["run_2"]["hints"] == []


def test_edit_by_hand_is_part_of_the_task(paraview, wire, runs):
    wire.run(f"scaled = Calculator(OpenDataFile('{runs}/run_1/wall.vtu'), ResultArrayName='q', Function='p')")
    paraview.by_hand("FindSource('Calculator1').Function = '3 * p'")
    wire.call("measure", source="Calculator1", array="q", force=True, name="force")
    assert run_cases(wire, runs)["run_10"]["results"]["force"][1] == pytest.approx(
        3 * cylinder.lift_of("run_10"), rel=1e-3
    )


def test_from_step_leaves_earlier_work_out(wire, runs):
    wire.run("post.result('earlier', 1)")
    first = wire.run(f"wall = OpenDataFile('{runs}/run_1/wall.vtu'); post.result('p', post.measure(wall, 'p')['max'])")
    assert list(run_cases(wire, runs, from_step=first["entry_id"])["run_2"]["results"]) == ["p"]


def test_crash_and_timeout_fail_their_case_alone(wire, runs):
    cylinder.measure_lift(wire, runs / "run_1")
    wire.run(
        "import ctypes, time\nif inflow['U'] == 20: ctypes.string_at(0)\n"
        "if inflow['U'] == 5: time.sleep(600)\npost.result('end', 1)"
    )
    cases = run_cases(wire, runs, timeout_s=12)
    assert [case["status"] for case in cases.values()][1:] == ["failed", "failed"] and cases["run_1"]["results"][
        "end"
    ] == 1
    assert "crashed" in cases["run_2"]["error"] and "timed out" in cases["run_10"]["error"]


def test_task_that_runs_a_program_is_refused(wire, runs):
    cylinder.measure_lift(wire, runs / "run_1")
    wire.run("import os; post.result('code', os.system('true'))")
    with pytest.raises(WireError, match="ran true.*allow_effects"):
        run_cases(wire, runs)


def test_more_than_ten_thousand_cases_are_refused(wire, runs):
    cylinder.measure_lift(wire, runs / "run_1")
    with pytest.raises(WireError, match="at most 10000"):
        run_cases(wire, runs, cases=[f"{runs}/{number}" for number in range(10_001)])


def test_study_awaits_approval(paraview, wire, runs):
    cylinder.measure_lift(wire, runs / "run_1")
    paraview.ui("set", PANEL + "/Agents", name="currentText", value="ask before outside effects")
    request = wire.send("run_cases", cases=f"{runs}/*", output=f"{runs.parent}/study")
    asked = until(
        lambda: paraview.get(PANEL + "/Approval", "visible") and paraview.get(PANEL + "/What is asked", "plainText")
    )
    paraview.click(PANEL + "/Decline")
    with pytest.raises(WireError, match="declined"):
        wire.result(request)
    paraview.ui("set", PANEL + "/Agents", name="currentText", value="run steps")
    assert "3 cases" in asked and not (runs.parent / "study").exists()


@pytest.fixture
def gate(wire, runs):
    """The task of a study in which run_2 waits until this file is there."""
    cylinder.measure_lift(wire, runs / "run_1")
    wire.run(
        f"import os, time\nwhile inflow['U'] == 20 and not os.path.exists('{runs.parent}/gate'): time.sleep(0.05)\n"
        "post.result('end', 1)"
    )
    return runs.parent / "gate"


def test_paraview_stays_usable_and_a_stopped_study_resumes(paraview, wire, runs, gate):
    request = wire.send("run_cases", cases=f"{runs}/*", output=f"{runs.parent}/study")
    until(lambda: "3 of 4 runs" in paraview.get(PANEL + "/Status"), 120)
    assert paraview.connect(client="other").value("1 + 1") == "2"
    paraview.click(PANEL + "/ParaViewMCPStopStep")
    assert "stopped by the analyst" in wire.result(request)["error"]
    gate.touch()
    assert [name for name, case in run_cases(wire, runs).items() if not case["cached"]] == ["run_2"]


def test_killed_study_resumes(wire, runs, gate, home):
    run_cases(wire, runs, cases=[f"{runs}/run_1"])
    command = [SERVER, "cases", runs.parent / "study", runs / "run_2", runs / "run_10"]
    with subprocess.Popen(command, env=environment(home), stderr=subprocess.PIPE, text=True) as first:
        assert any("1 of 2 runs: run_10" in line for line in first.stderr)
        first.kill()
    gate.touch()
    assert "2 unchanged" in cli(home, "cases", runs.parent / "study").stdout
    assert lifts_in(runs.parent / "study") == known_lifts(SOUND)


@pytest.mark.core
def test_copied_study_runs_with_no_agent_and_no_history(wire, runs, tmp_path_factory):
    cylinder.measure_lift(wire, runs / "run_1")
    run_cases(wire, runs, cases=[f"{runs}/run_1"])
    elsewhere = tmp_path_factory.mktemp("elsewhere") / "a copy"
    shutil.move(runs.parent, elsewhere)
    done = cli(elsewhere / "home", "cases", elsewhere / "study", elsewhere / "runs/run_*", "--jobs", 1)
    assert done.returncode == 0 and "[########################] 2 of 2 runs" in done.stderr, done.stdout + done.stderr
    assert lifts_in(elsewhere / "study") == known_lifts(SOUND)


def test_slurm_runs_the_cases_and_a_killed_task_is_reported(wire, runs, gate, home):
    run_cases(wire, runs, cases=[f"{runs}/run_1"])
    study = runs.parent / "study"
    command = [SERVER, "cases", study, runs / "run_2", runs / "run_10", "--slurm", "--time=10 --partition=all"]
    with slurm.cluster() as variables:
        with subprocess.Popen(
            command, env=environment(home, **variables), stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True
        ) as first:
            assert any("1 of 2 runs: run_10" in line for line in first.stderr)
            subprocess.run(["scancel", "--name=paraview-cases"], env=os.environ | variables, check=True)
            assert "run_2: failed: Slurm's task" in (report := first.stdout.read()) and "CANCELLED" in report
        assert first.returncode == 1
        gate.touch()
        assert cli(home, "cases", study, "--slurm", **variables).returncode == 0
    assert lifts_in(study) == known_lifts(SOUND)


def test_agent_reads_the_table_and_what_needs_attention(mcp, wire, runs):
    cylinder.measure_lift(wire, runs / "run_1")
    (runs / "run_2/inflow.json").unlink()
    text = mcp.text("run_cases", cases=f"{runs}/*")
    assert text.startswith(
        "3 cases: 2 ok, 1 failed.\ncase | cells | run | Gamma [m²/s] | lift [N/m] | status\nrun_1 | 120"
    )
    assert "Needs attention: run_2: failed: FileNotFoundError" in text


@pytest.mark.parametrize("content", ['{"format": 1, "title": "mine"}', "[1, 2]", "notes"])
def test_output_with_someone_elses_study_json_is_refused_untouched(wire, runs, content):
    output = runs.parent / "study"
    (output / "cases/run_2").mkdir(parents=True)
    theirs = {output / "study.json": content, output / "cases/run_2/data.txt": "data"}
    for file, text in theirs.items():
        file.write_text(text)
    cylinder.measure_lift(wire, runs / "run_1")
    with pytest.raises(WireError, match="study.json"):
        run_cases(wire, runs)
    assert {file: file.read_text() for file in output.rglob("*") if file.is_file()} == theirs


def test_data_inside_the_studys_own_folders_is_refused_untouched(wire, runs, home):
    cylinder.measure_lift(wire, runs / "run_1")
    run_cases(wire, runs)
    data = shutil.copytree(runs / "run_2", runs.parent / "study/cases/run9")
    outcome = cli(home, "cases", runs.parent / "study", data)
    assert outcome.returncode != 0 and "among the data" in outcome.stderr
    assert sorted(os.listdir(data)) == sorted(os.listdir(runs / "run_2"))


@pytest.mark.parametrize("is_from_first_release", [False, True])
def test_study_that_runs_again_keeps_what_others_put_into_its_folders(wire, runs, is_from_first_release):
    study = runs.parent / "study"
    cylinder.measure_lift(wire, runs / "run_1")
    cylinder.draw_pressure(wire, runs / "run_1", runs.parent / "p.png")
    run_cases(wire, runs)
    for made in study.rglob(".made.json") if is_from_first_release else ():
        made.unlink()
    notes = [study / folder / "notes.txt" for folder in ("cases/run_2", "control", "sheets")]
    for note in notes:
        note.write_text("mine")
    wire.run("post.result('twice', 2 * lift)")
    assert {case["status"] for case in run_cases(wire, runs).values()} == {"ok"}
    assert [note.read_text() for note in notes] == ["mine"] * 3


def test_case_fails_rather_than_overwrite_a_file_that_the_study_did_not_make(wire, runs):
    cylinder.measure_lift(wire, runs / "run_1")
    run_cases(wire, runs)
    (theirs := runs.parent / "study/cases/run_2/p.png").write_text("mine")
    cylinder.draw_pressure(wire, runs / "run_1", runs.parent / "p.png")
    case = run_cases(wire, runs)["run_2"]
    assert case["status"] == "failed" and str(theirs) in case["error"] and theirs.read_text() == "mine"


@pytest.mark.core
def test_task_is_a_plain_program(wire, runs, home):
    cylinder.measure_lift(wire, runs / "run_1")
    run_cases(wire, runs, cases=[f"{runs}/run_1"])
    command = ["pvpython", "--dr", "--no-mpi", runs.parent / "study/task.py", runs / "run_10"]
    printed = subprocess.check_output(command, env=environment(home, PYTHONPATH=""), text=True)
    assert float(printed.split("lift = ")[1].split()[0]) == pytest.approx(cylinder.lift_of("run_10"), rel=1e-3)


@pytest.mark.parametrize("through", [[], ["--slurm"]], ids=["here", "Slurm"])
def test_study_runs_with_the_systems_own_paraview(wire, runs, home, tmp_path, through):
    """With `scripts/conda`, that is another version than the one that we were built for."""
    cylinder.measure_lift(wire, runs / "run_1")
    cylinder.draw_pressure(wire, runs / "run_1", tmp_path / "p.png")
    run_cases(wire, runs, cases=[f"{runs}/run_1"])
    program = tmp_path / "pvpython"
    program.write_text(
        '#!/bin/sh\nunset LD_LIBRARY_PATH PYTHONPATH PYTHONHOME\nPATH=/usr/bin:/bin exec pvpython "$@"\n'
    )
    program.chmod(0o700)
    with slurm.cluster() if through else contextlib.nullcontext({}) as variables:
        done = cli(home, "cases", runs.parent / "study", f"{runs}/*", "--pvpython", program, *through, **variables)
    assert "3 cases: 3 ok" in done.stdout and "unchanged" not in done.stdout, done.stdout + done.stderr
    assert lifts_in(runs.parent / "study") == known_lifts(SOUND)


def test_study_of_format_1_is_migrated_with_its_edits(runs, home):
    (study := runs.parent / "study").mkdir()
    for file in (SOURCE / "tests/fixtures/study-1").iterdir():
        (study / file.name.replace(".txt", ".py")).write_text(file.read_text().replace("/data", str(runs.parent)))
    (study / "task.py").write_text((study / "task.py").read_text() + "post.result('mine', 7)\n")
    done = cli(home, "cases", study)
    assert "3 cases: 3 ok" in done.stdout and "mine" in done.stdout, done.stdout + done.stderr
    assert lifts_in(study) == known_lifts(SOUND) and json.loads((study / "study.json").read_text())["format"] == 2


def test_key_that_names_the_original_is_not_replaced_and_is_a_doubt(wire, runs):
    cylinder.measure_lift(wire, runs / "run_2")
    wire.run("speeds = {'run_1': 10, 'run_2': 20}; post.result('speed', speeds['run_2'])")
    cases = run_cases(wire, runs)
    assert [cases[name]["status"] for name in SOUND] == ["unchecked", "ok", "unchecked"]
    assert "speeds['run_2']" in (runs.parent / "study/task.py").read_text() and "'run_2'" in cases["run_1"]["error"]


def test_case_that_reads_from_another_fails(wire, runs):
    cylinder.measure_lift(wire, runs / "run_1")
    wire.run(f"post.result('other', len(open('{runs}/run_2/inflow.json').read()))")
    case = run_cases(wire, runs, like=f"{runs}/run_1")["run_10"]
    assert case["status"] == "failed" and "run_2's" in case["error"]


def test_case_that_imports_the_originals_settings_fails(wire, runs):
    for name in SOUND:
        (runs.parent / f"cfg_{name}.py").write_text("U = 1")
    cylinder.measure_lift(wire, runs / "run_1")
    wire.run(
        f"import sys; sys.path.append('{runs.parent}'); from cfg_run_1 import U; sys.path.pop(); post.result('U', U)"
    )
    assert [case["status"] for case in run_cases(wire, runs).values()] == ["ok", "failed", "failed"]


def test_cases_share_no_state(wire, runs):
    cylinder.measure_lift(wire, runs / "run_1")
    wire.run(
        "import os; os.environ['SEEN'] = os.environ.get('SEEN', '') + 'x'; post.result('seen', os.environ['SEEN'])"
    )
    wire.run("del os.environ['SEEN']")
    assert {case["results"]["seen"] for case in run_cases(wire, runs, jobs=1).values()} == {"x"}


def test_any_file_of_the_case_and_the_views_are_in_the_key(wire, runs, home):
    cylinder.measure_lift(wire, runs / "run_1")
    (runs / "run_2/deep").mkdir()
    (runs / "run_2/deep/notes").write_text("a")
    run_cases(wire, runs)
    (runs / "run_2/deep/notes").write_text("bb")
    assert "2 unchanged" in cli(home, "cases", runs.parent / "study").stdout
    with open(runs.parent / "study/views.py", "a") as file:
        file.write("mine = 1\n")
    assert "unchanged" not in cli(home, "cases", runs.parent / "study").stdout


def test_edits_to_the_task_and_the_views_are_never_lost(wire, runs):
    cylinder.measure_lift(wire, runs / "run_1")
    study = runs.parent / "study"
    for turn in range(3):
        run_cases(wire, runs, cases=[f"{runs}/run_1"])
        for name in ("task.py", "views.py"):
            (study / name).write_text((study / name).read_text() + f"# Edit {turn} of {name}\n")
    kept = "".join(file.read_text() for file in study.glob("*.py"))
    assert kept.count("# Edit ") == 6


def test_another_unit_fails_the_case(wire, runs):
    cylinder.measure_lift(wire, runs / "run_1")
    wire.run("post.result('U', 1, 'km/h' if inflow['U'] == 20 else 'm/s')")
    assert "km/h" in run_cases(wire, runs)["run_2"]["error"]


def test_last_time_is_each_cases_own_and_another_must_be_there(wire, tmp_path):
    for name, times in {"a": (1, 2, 3), "b": (1, 2, 3, 4), "c": (1, 5)}.items():
        (tmp_path / "runs" / name).mkdir(parents=True)
        shutil.copy(SOURCE / "tests/fixtures/solver-files/runA.vtu", tmp_path / "runs" / name)
        steps = "".join(f'<DataSet timestep="{time}" file="runA.vtu"/>' for time in times)
        (tmp_path / "runs" / name / "run.pvd").write_text(
            f'<VTKFile type="Collection"><Collection>{steps}</Collection></VTKFile>'
        )
    found = []
    for time in (3, 2):
        wire.run(
            f"data = post.open('{tmp_path}/runs/a/run.pvd'); GetAnimationScene().AnimationTime = {time}", fresh=True
        )
        wire.run("post.result('time', post.measure(data)['time'])")
        found.append([case["results"].get("time") for case in run_cases(wire, tmp_path / "runs").values()])
    assert found == [[3, 4, 5], [2, 2, None]]


def test_no_writer_or_program_writes_outside_the_cases_folder(wire, runs):
    cylinder.measure_lift(wire, runs / "run_1")
    wire.run(f"""import os; from vtkmodules.vtkIOXML import vtkXMLUnstructuredGridWriter
if inflow['U'] == 20:
    os.system('touch {runs.parent}/by_program')
    writer = vtkXMLUnstructuredGridWriter(); writer.SetFileName('{runs.parent}/by_writer.vtu')
    writer.SetInputData(servermanager.Fetch(reader)); writer.Write()
post.result('end', 1)""")
    assert run_cases(wire, runs, allow_effects=True)["run_2"]["status"] == "failed" and not list(
        runs.parent.glob("by_*")
    )


def test_file_among_the_cases_is_named_when_it_is_left_out(wire, runs):
    cylinder.measure_lift(wire, runs / "run_1")
    (runs / "run_3.tar").touch()
    assert "run_3.tar" in wire.call("run_cases", cases=f"{runs}/*", output=f"{runs.parent}/study")["hints"][0]


def test_own_array_is_refused(wire, runs, home):
    cylinder.measure_lift(wire, runs / "run_1")
    run_cases(wire, runs, cases=[f"{runs}/run_1"])
    assert "its own array" in cli(home, "cases", runs.parent / "study", "--slurm", "--time=5 --array=0-9").stderr


def test_study_outlasts_a_hangup_under_nohup_and_a_squeue_that_fails_or_lists_nothing(wire, runs, gate, home, tmp_path):
    run_cases(wire, runs, cases=[f"{runs}/run_1"])
    (tmp_path / "bin").mkdir()
    (tmp_path / "bin/squeue").write_text(
        f"#!/bin/sh\necho >>{tmp_path}/asked\nexit $(($(wc -l <{tmp_path}/asked) % 3 == 0))\n"
    )
    (tmp_path / "bin/squeue").chmod(0o700)
    command = ["nohup", SERVER, "cases", runs.parent / "study", f"{runs}/*", "--jobs", "1", "--slurm"]
    with slurm.cluster() as variables:
        variables = environment(home, **variables) | {"PATH": f"{tmp_path}/bin:{os.environ['PATH']}"}
        with subprocess.Popen(command, env=variables, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL) as study:
            until(lambda: (tmp_path / "asked").exists() and (tmp_path / "asked").stat().st_size > 8, 60)
            assert b"ArrayTaskThrottle=1" in subprocess.check_output(["scontrol", "show", "job"], env=variables)
            study.send_signal(signal.SIGHUP)
            gate.touch()
            assert b"3 cases: 3 ok" in study.stdout.read()


def test_study_in_a_hidden_partition_outlasts_a_controller_that_restarts(wire, runs, gate, home):
    run_cases(wire, runs, cases=[f"{runs}/run_1"])
    command = [SERVER, "cases", runs.parent / "study", f"{runs}/*", "--slurm", "--partition=hidden"]
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}
    with slurm.cluster() as variables:
        with subprocess.Popen(command, env=environment(home, SQUEUE_PARTITION="all", **variables), **pipes) as study:
            assert any("1 of 2 runs: run_10" in line for line in study.stderr)
            with slurm.restarted_controller(os.environ | variables, seconds_away=15):
                gate.touch()
                assert "3 cases: 3 ok" in study.stdout.read()
