"""What lets a person check a number: its evidence and the answer, in the report and in the panel."""

import base64
import html
import re
import shutil
import time

import numpy
import pytest
import scenes
from harness import PANEL, SOURCE, ParaView, cli, in_browser, until
from PIL import Image

RUNS = SOURCE / "tests/fixtures/runs"
RESULTS = PANEL + "/Results"
FLOW = "case = post.open('{}')\nunused = 7\nflow = post.measure(case, 'U', part='inlet')['flux']\n"
FLOW += "post.result('Q', -flow, 'm^3/s')"


def report_of(wire, folder):
    wire.call("export", format="html", path=str(folder / "report.html"))
    return (folder / "report.html").read_text()


def evidence_of(report, name):
    return re.search(f'<summary><span class="name">{re.escape(name)}</span>.*?</details>', report, re.S)[0]


def words_of(markup):
    return html.unescape(re.sub("<[^>]*>", "", markup))


def pictures_in(markup):
    return [base64.b64decode(data).decode() for data in re.findall('svg\\+xml;base64,(.*?)"', markup)]


def marked_shares(picture):
    """The left, right, bottom and top of the marks, as shares of the model's outline."""
    model, *marks = (
        numpy.array(re.findall(r"[ML](-?[\d.]+) (-?[\d.]+)", path), float) * [1, -1]
        for path in re.findall('<path stroke[^>]* d="(.*?)"', picture)
    )
    shares = (numpy.concatenate(marks) - model.min(axis=0)) / numpy.ptp(model, axis=0)
    return numpy.column_stack([shares.min(axis=0), shares.max(axis=0)]).ravel().tolist()


@pytest.mark.core("plane")
@pytest.mark.parametrize(
    "place, shares",
    [
        ("plane=[5, 0, 0, 1, 0, 0]", [0.75, 0.75, 0, 1]),
        ("plane=[5, 0, 0, 1, 0, 0], where='y < 0'", [0.75, 0.75, 0, 0.5]),
        ("box=[-10, 0, 0, 5, -1, 1]", [0, 0.5, 0.5, 0.75]),
        ("line=[-10, -5, 0, 0, 10, 0]", [0, 0.5, 0.25, 1]),
        ("point=[-5, 5, 0]", [0.25, 0.25, 0.75, 0.75]),
        ("", [0, 1, 0, 1]),
    ],
)
def test_picture_marks_what_was_measured_within_the_whole(wire, tmp_path, place, shares):
    wire.run(f"post.measure(Wavelet(WholeExtent=[-10, 10, -10, 10, 0, 0]), 'RTData', name='n', {place})")
    picture = pictures_in(evidence_of(report_of(wire, tmp_path), "n"))[0]
    assert marked_shares(picture) == pytest.approx(shares, abs=0.01)


def test_each_place_of_a_moving_slice_keeps_its_own_picture(wire, tmp_path):
    wire.run("""cut = Slice(Wavelet(WholeExtent=[-10, 10, -10, 10, 0, 0]))
for x in (-5, 5):
    cut.SliceType.Origin = [x, 0, 0]
    post.result(f'at {x}', post.measure(cut, 'RTData')['mean'])""")
    wire.run("Delete(cut)")
    report = report_of(wire, tmp_path)
    found = [marked_shares(pictures_in(evidence_of(report, name))[0])[0] for name in ("at -5", "at 5")]
    assert found == pytest.approx([0.25, 0.75], abs=0.01)


@pytest.mark.core
def test_evidence_has_the_case_the_solvers_value_the_run_and_the_code(wire, tmp_path):
    wire.run(FLOW.format(RUNS / "step"))
    words = words_of(evidence_of(report_of(wire, tmp_path), "Q"))
    for part in ("step: inlet, ", "t = 107 (last)", "The solver's own: flux", "Run: converged", "flow = post.measure("):
        assert part in words
    assert "case = post.open(" in words and "unused" not in words


def test_evidence_outlives_the_data_and_travels_in_a_bundle(wire, home, tmp_path):
    shutil.copytree(RUNS / "step", tmp_path / "step")
    wire.run(FLOW.format(tmp_path / "step") + "\npost.answer('It is {Q}.')")
    wire.call("export", format="bundle", path=str(tmp_path / "a.bundle"))
    shutil.rmtree(tmp_path / "step")
    assert cli(home, "import", tmp_path / "a.bundle").returncode == 0
    report = cli(home, "export", "--format", "html", "--output", "-").stdout
    assert marked_shares(pictures_in(evidence_of(report, "Q"))[0])[:2] == [0, 0]
    assert re.search(r"It is [\d.e-]+ m\^3/s ⚠ data changed", words_of(report))


def test_deleting_a_step_keeps_the_evidence_of_others(paraview, wire, tmp_path):
    first, _ = (wire.run(f"post.measure({source}(), 'Normals', name='{source}')") for source in ("Sphere", "Cylinder"))
    before = evidence_of(report_of(wire, tmp_path), "Cylinder")
    paraview.by_hand(f"bridge.call('delete_history', entry_id={first['entry_id']})")
    assert evidence_of(report_of(wire, tmp_path), "Cylinder") == before


@pytest.mark.parametrize(
    "value, unit, is_doubted",
    [("p", "Pa", True), ("p - outlet", "kPa", True), ("1000 * p", "Pa", False), ("p", "m^2/s^2", False)],
)
def test_kinematic_number_in_pascals_is_doubted(wire, value, unit, is_doubted):
    code = f"""case = post.open('{RUNS}/step')
p, outlet = (post.measure(case, 'p', part=part)['mean'] for part in ('inlet', 'outlet'))
post.result('p', {value}, '{unit}')"""
    assert ("lacks_density" in str(wire.run(code)["results"][0]["caveats"])) == is_doubted


def test_needs_a_look_has_the_doubts_and_the_changed_data_and_nothing_else(wire, tmp_path):
    scenes.six_mistakes_among_six_right(wire, tmp_path)
    (tmp_path / "mine.txt").write_text("mine")
    wire.attempt("Cone(); 1 / 0")
    for _ in range(2):
        wire.run(f"Show(Sphere(), Opacity=0); SaveScreenshot('{tmp_path}/draft.png')")
    wire.run(f"open('{tmp_path}/mine.txt', 'w').close()")
    box = re.search("<aside>(.*)</aside>", report_of(wire, tmp_path), re.S)[1]
    assert [re.sub(r"#\d+", "N", words_of(line).partition(":")[0]) for line in re.findall("<li>(.*?)</li>", box)] == [
        "inlet pressure",
        "Cd",
        "p in U0.3",
        "p in rerun",  # Its data has changed,
        "p in rerun",  # and its run had not converged.
        "Step N",
    ]


@pytest.mark.core
@pytest.mark.parametrize(
    "markdown, words",
    [
        ("Lift is **{lift}**.", "Lift is 120 N."),
        ("{lift:.2f}, {force[1]}, {p[max]:.1%} {{x}}", "119.99 N, 2.5 N, 25.0% {x}"),
        ("{mean} and {a_b*c*}", "5.57 ± 0.03 and 1"),
    ],
)
def test_answer_takes_its_numbers_from_results(wire, markdown, words):
    wire.run("post.result('lift', 119.9863, 'N'); post.result('force', [1, 2.5], 'N'); post.result('a_b*c*', 1)")
    code = (
        f"post.result('p', dict(max=0.25)); post.result('mean', 5.5712, uncertainty=0.031); post.answer({markdown!r})"
    )
    assert wire.run(code)["answer"] == words


@pytest.mark.parametrize(
    "markdown, complaint",
    [("{lfit}", "Did you mean 'lift'"), ("{lift[3]}", "no part '3'"), ("![](a.png)", "no figure"), ("{old}", "'old'")],
)
def test_unknown_reference_is_an_error(wire, markdown, complaint):
    wire.run("post.result('old', 1)")
    assert complaint in wire.attempt(f"post.result('lift', 1); post.answer({markdown!r})", fresh=True)["error"]


def test_html_in_an_answer_stays_text_and_loads_nothing(wire, tmp_path):
    markdown = """<script>document.title = 'owned'</script>

<img src=x onerror="document.title = 'owned'"> {<i>} [a](javascript:alert(1) "{<i>}") ![b][far]

[far]: http://127.0.0.1:9/b.png"""
    wire.run(f"post.result('<i>', '\"><img src=y>'); post.answer({markdown!r})", request="Ask")
    script = (
        "return [document.title, all('.answer :is(img, script, i, [href^=java])').length, all('.answer')[0].innerText]"
    )
    title, count, text = in_browser(report_of(wire, tmp_path), tmp_path, script)
    assert (title, count) == ("Ask", 0) and "<script>document.title" in text and '"><img src=y>' in text


def test_report_shows_figures_tables_and_movies_by_itself(wire, tmp_path):
    wire.run(f"""Show(Cone()); ResetCamera(); view = GetActiveView()
for name in ('a.png', 'b.pdf'): post.figure('{tmp_path}/' + name, view, width_mm=170)
post.movie('{tmp_path}/c.mp4', view, orbit=True, frames=3)
open('{tmp_path}/d.csv', 'w').write('x,"y, ""z"" "\\n1,0.123456789012\\n')
post.result('profile', dict(x=[1, 2], u=[3, 4]))
post.answer('See ![The cone](a.png) and\\n\\n| a | b |\\n|---|---|\\n| 1 | 2 |')""")
    report = report_of(wire, tmp_path)
    script = """return [all('figure > img').map(i => [i.naturalWidth > 1000, i.width > 600]),
      all('video').map(v => v.videoWidth), all('td, th').map(cell => cell.innerText), all('#steps')[0].open]"""
    images, videos, cells, is_appendix_open = in_browser(report, tmp_path, script)
    assert images == [[True, True]] * 2 and videos == [1280] and not is_appendix_open
    assert set(cells) >= {"a", 'y, "z"', "0.1234568", "u", "4"} and "file:" not in report


def test_answer_follows_a_refresh_with_its_evidence_and_no_agent(home, tmp_path):
    shutil.copytree(RUNS / "lasttime", case := tmp_path / "case", ignore=shutil.ignore_patterns("129"))
    code = f"""force = post.measure(post.open('{case}'), 'p', part='cylinder', force=True, shear=True)
post.result('Cd', force['coefficients']['Cd']); post.answer('Cd is {{Cd}}.')"""
    with ParaView(home, "--headless") as paraview:
        assert paraview.connect().run(code, fresh=True, request="The drag")["answer"] == "Cd is 5.754 (doubtful)."
    shutil.copytree(RUNS / "lasttime/129", case / "129")
    done = cli(home, "export", "--refresh", "--format", "html", "--output", "-")
    words = words_of(done.stdout.partition('id="steps"')[0])
    assert "Cd is 5.478." in words and "t = 129 (last)" in words and "it was 5.75" in done.stderr
    assert "Needs a look" not in words and "Computed again since" in words


@pytest.fixture
def shown(paraview, wire):
    """The Results tab is open on the evidence of a force at an early time."""
    until(lambda: paraview.get(RESULTS, "windowTitle") == "Results")  # The last test's rows have gone.
    wire.run(
        f"""case = post.open('{RUNS}/lasttime', show=True)
post.measure(case, 'p', part='cylinder', force=True, time=9, name='force'); post.answer('It is {{force[0]}}.')""",
        request="The drag",
    )
    paraview.ui("set", PANEL + "/Tabs", name="currentIndex", value=1)
    paraview.click(RESULTS + "/force/Evidence")
    until(lambda: paraview.get(RESULTS + "/force/ShowInView", "visible"))


@pytest.mark.core
def test_panel_has_the_answer_the_place_the_doubt_and_the_picture(paraview, shown, tmp_path):
    assert re.search(r"The drag.*It is [\d.e-]+ N ⚠ doubtful", words_of(paraview.get(RESULTS + "/Answer")), re.S)
    line = words_of(paraview.get(RESULTS + "/force/ResultText"))
    assert "lasttime: cylinder" in line and "t = 9 (the last is 129)" in line and "iteration 9" in line
    assert marked_pixels(paraview, RESULTS + "/force/Picture", tmp_path) > 30


def marked_pixels(paraview, widget, folder):
    paraview.ui("grab", widget, file=str(folder / "grabbed.png"))
    red, green, blue = numpy.asarray(Image.open(folder / "grabbed.png").convert("RGB"), int).T
    return int(((red > 200) & (green < 60) & (abs(blue - 135) < 25)).sum())


@pytest.mark.core
def test_show_in_view_marks_the_place_at_its_time_and_leaves_nothing(paraview, wire, shown, tmp_path):
    steps, view = len(wire.history()), "pqQVTKWidget"
    paraview.click(RESULTS + "/force/ShowInView")
    until(lambda: marked_pixels(paraview, view, tmp_path) > 100)
    assert paraview.by_hand("GetActiveView().ViewTime") == 9
    time.sleep(1)  # An edit would be recorded by now.
    assert len(wire.history()) == steps and wire.value("len(GetSources()), GetActiveView().ViewTime") == "(1, 129.0)"
    until(lambda: marked_pixels(paraview, view, tmp_path) == 0)
    until(lambda: not paraview.get(RESULTS + "/force/ShowInView", "checked"))


def test_doubt_names_its_case_and_spares_what_only_shares_a_container(wire):
    wire.run(f"runs = {{name: post.open(f'{RUNS}/sweep/{{name}}') for name in ('U0.2', 'U0.3')}}")
    step = wire.run(
        """means = [post.measure(run, 'p', part='inlet')['mean'] for run in runs.values()]
post.result('both', sum(means))
post.result('sound', post.measure(runs['U0.2'], 'p', part='inlet')['mean'])"""
    )
    both, sound = (result["caveats"] for result in step["results"])
    assert both[0]["text"].startswith("In U0.3: ") and not sound


def test_series_that_begins_with_the_initial_condition_is_no_doubt(wire):
    code = f"""case = post.open({str(RUNS / "step")!r}, properties={{'SkipZeroTime': 0}})
post.result('series', [post.measure(case, 'p', time=time)['mean'] for time in (0, 107)])
post.result('start', post.measure(case, 'p', time=0)['mean'])"""
    doubts = {one["name"]: [own["code"] for own in one.get("caveats", [])] for one in wire.run(code)["results"]}
    assert doubts == {"series": [], "start": ["initial_condition"]}
