"""What a trial leaves behind is compared, and then put back or named."""

import pytest
from harness import ParaView, image, pvserver, until

OWN_CLASS = "class Box:\n  count = 0\n  def bump(self): Box.count += 1; self.items.append(1)\nx = Box(); x.items = []"
CLOSURE = "def make():\n  n = 0\n  def f(by=0):\n    nonlocal n; n += by; return n\n  return f\nx = make()"
CHANGES_INSIDE = {
    "array": ("import numpy; x = numpy.arange(3.)", "x *= 2", "x.tolist()"),
    "view of an array": ("import numpy; base = numpy.zeros(4); x = base[1:]", "x[0] = 1", "base.tolist()"),
    "dictionary": ("x = {'k': 1}", "x['k'] = 2", "x"),
    "list": ("x = [1, 2]", "x[0] = 9", "x"),
    "nested": ("x = ({'a': [1, {2}]},)", "x[0]['a'][1].add(3)", "x"),
    "through a function": ("x = []\ndef add(): x.append(1)", "add()", "x"),
    "through globals": ("x = [1]", "globals()['x'].clear()", "x"),
    "object and its class": (OWN_CLASS, "x.bump(); x.new = 1", "vars(x), Box.count"),
    "closure": (CLOSURE, "x(5)", "x()"),
    "working folder": ("import os", "os.chdir('/')", "os.getcwd()"),
    "environment": ("import os", "os.environ['TRIED'] = '1'", "os.environ.get('TRIED', '')"),
}


@pytest.mark.parametrize("name", CHANGES_INSIDE)
def test_change_inside_a_variable_is_put_back(wire, name):
    setup, change, look = CHANGES_INSIDE[name]
    wire.run(setup)
    before = wire.value(look)
    trial = wire.run(f"{change}\n{look}", keep=False, screenshot=False)
    assert trial["value"] != before and trial["exact"] and wire.value(look) == before


@pytest.mark.parametrize(
    "setup, change",
    [
        ("import random; x = random.Random(1)", "x.random()"),
        ("x = (n for n in range(9))", "next(x)"),
        ("import numpy; x = numpy.zeros(10_000_000)", "x[-1] = 1"),
        ("x = servermanager.Fetch(Sphere())", "x.SetPoints(None)"),
    ],
)
def test_change_that_cannot_be_put_back_is_named(wire, setup, change):
    wire.run(setup)
    trial = wire.run(change, keep=False, screenshot=False)
    assert trial["exact"] is False and "inside x" in trial["not_restored"][0]


def test_trial_that_only_reads_its_variables_is_exact(wire):
    wire.run("import numpy, pathlib, re; s = Sphere(); d = Show(s); camera = GetActiveCamera(); a = numpy.ones(9)")
    wire.run("data = servermanager.Fetch(s); path = pathlib.Path('a'); word = re.compile('a'); rows = [{'a': a}]")
    code = "d.Opacity = 0.5; camera.Azimuth(9); data.GetBounds(), str(path), word.match('a'), rows[0]['a'].sum()"
    trial = wire.run(code, keep=False)
    assert trial["exact"], trial["not_restored"]


def test_adopting_a_trial_names_what_it_changed_inside_variables(wire):
    wire.run("x = [1]")
    result = wire.call("apply_step", entry_id=wire.run("x[0] = 2; Sphere()", keep=False)["entry_id"])
    assert result["exact"] is False and "inside x" in result["not_restored"][0]


@pytest.mark.core
def test_file_that_a_trial_leaves_open_is_not_written_after_the_rollback(wire, tmp_path):
    (file := tmp_path / "keep.txt").write_text("the analyst's")
    assert wire.run(f"f = open({str(file)!r}, 'w'); f.write('trial')", keep=False)["exact"]
    wire.run("import gc; gc.collect()")
    assert file.read_text() == "the analyst's"


def test_text_written_through_an_older_handle_is_taken_back(wire, tmp_path):
    wire.run(f"log = open({str(tmp_path / 'log')!r}, 'w'); log.write('one ')")
    assert wire.run("log.write('a long trial ')", keep=False)["exact"]
    wire.run("log.write('two'); log.close()")
    assert (tmp_path / "log").read_text() == "one two"


def test_undo_names_text_written_through_an_older_handle(wire, tmp_path):
    wire.run(f"log = open({str(tmp_path / 'log')!r}, 'w')")
    result = wire.restore(wire.run("log.write('x')"), files=True)
    assert result["exact"] is False and "open already" in result["not_restored"][0]


def test_restore_after_a_kill_takes_back_the_trials_files_and_names_its_programs(home, tmp_path):
    (kept := tmp_path / "kept").write_text("precious")
    with ParaView(home, "--headless") as paraview:
        wire = paraview.connect()
        start = wire.run("Sphere()")
        code = "import os; os.system('true'); open('kept', 'w').close(); open('new', 'w').close()\nwhile True: pass"
        wire.send("execute_python", code=code, keep=False)
        until((tmp_path / "new").exists)
        paraview.kill()
    with ParaView(home, "--headless") as paraview:
        result = paraview.connect().restore(start, "after", files=True)
    assert kept.read_text() == "precious" and not (tmp_path / "new").exists()
    assert result["exact"] is False and "ran true" in result["not_restored"][0]


def test_file_that_a_trial_writes_on_a_server_is_named(home, tmp_path):
    with pvserver(home, prefix="") as (port, _), ParaView(home, "--headless") as paraview:
        wire = paraview.connect()
        wire.run(f"Connect('127.0.0.1', {port})")
        trial = wire.run(f"SaveData({str(tmp_path / 'a.vtp')!r}, Sphere())", keep=False, screenshot=False)
    assert trial["exact"] is False and "a.vtp on the server" in trial["not_restored"][0]


def test_variant_says_that_its_file_was_removed(mcp, tmp_path):
    code = f"Show(Sphere()); SaveScreenshot({str(tmp_path)!r} + '/' + name)"
    assert f"removed {tmp_path}/a.png" in mcp.text("try_variants", code=code, variable="name", values=["a.png"])


def test_each_variant_has_its_own_time_limit(wire):
    result = wire.call(
        "try_variants", code="import time; time.sleep(t)", variable="t", values=[60, 0.3, 0], timeout_s=2
    )
    assert [variant["ok"] for variant in result["variants"]] == [False, True, True]


@pytest.fixture
def shown_reader(wire, tmp_path):
    wire.run(f"folder = {str(tmp_path)!r}; SaveData(folder + '/ball.vtp', Sphere()); Delete()")
    wire.run("SaveData(folder + '/cone.vtp', Cone()); Delete(); open(folder + '/cut.vtp', 'w').write('<VTKFile')")
    wire.run("r = XMLPolyDataReader(FileName=[folder + '/ball.vtp']); Show(Calculator(r)); ResetCamera()")


@pytest.mark.parametrize("bad", ["missing", "cut"])
@pytest.mark.core
def test_variant_whose_reader_fails_has_failed_and_the_view_recovers(wire, shown_reader, bad):
    def picture():
        return image(wire.call("capture_screenshot", width=200, height=150)).tobytes()

    ball = picture()
    code = (
        "r.FileName = [f'{folder}/{name}.vtp']; Render(); "
        "print(GetActiveSource().GetDataInformation().GetNumberOfPoints())"
    )
    result = wire.call("try_variants", code=code, variable="name", values=["ball", bad, "cone"])
    assert [variant["ok"] for variant in result["variants"]] == [True, False, True] and result["exact"]
    assert result["variants"][2]["stdout"] == "7\n" and picture() == ball
    wire.run("r.FileName = [folder + '/cone.vtp']")
    assert picture() != ball
