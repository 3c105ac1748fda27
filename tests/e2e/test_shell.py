"""`exec`, `call` and `stop`, and the skill and the pages that teach them."""

import json
import os
import re
import subprocess
import time

import cylinder
import pytest
import reference
from harness import PATIENCE, SERVER, SOURCE, ParaView, cli, environment, until
from PIL import Image

SKILL = (SOURCE / "skills/paraview/SKILL.md").read_text()


@pytest.fixture
def run(paraview, tmp_path):
    def run(code, *options):
        (tmp_path / "step.py").write_text(code)
        return cli(paraview.home, "exec", tmp_path / "step.py", *options)

    return run


def test_variables_carry_over_and_a_failure_has_the_exit_code_1(run):
    outcomes = [run(code) for code in ("x = 20", "x + 1", "x / 0")]
    assert [outcome.returncode for outcome in outcomes] == [0, 0, 1]
    assert "Value: 21" in outcomes[1].stdout and "ZeroDivisionError" in outcomes[2].stdout


def test_name_and_notices_carry_over(paraview, wire, run):
    run("Sphere()", "--client", "scribe", "--request", "A ball")
    paraview.by_hand("FindSource('Sphere1').Radius = 3")
    assert ["Sphere1.Radius 0.5 → 3" in run("1").stdout for _ in range(2)] == [True, False]
    assert [(step["client"], step.get("request")) for step in wire.history()][-2:] == [("scribe", "A ball")] * 2


def test_call_prints_the_paths_of_pictures(paraview):
    text = cli(paraview.home, "call", "get_screenshot", '{"width": 80, "height": 60}').stdout
    assert Image.open(re.search("Picture: (.*)", text)[1]).size == (80, 60)


def test_json_is_the_result_of_the_wire(paraview, wire):
    wire.run("post.result('x', 1.5, 'm')")
    assert (
        json.loads(cli(paraview.home, "call", "get_results", "--json").stdout)["results"]
        == wire.call("get_results")["results"]
    )


def test_each_tool_has_help_with_all_its_arguments(mcp, home):
    for tool in mcp.request("tools/list")["tools"]:
        text = cli(home, "call", tool["name"], "--help").stdout
        assert all(name in text for name in tool["inputSchema"]["properties"]), tool["name"]


@pytest.mark.parametrize(
    "arguments, words",
    [
        (["nope"], "there is no tool 'nope'"),
        (["measure", "{"], "parse"),
        (["measure", "[]"], "JSON object"),
        (["measure"], "--start-headless"),
    ],
)
def test_bad_call_says_what_is_wrong(home, arguments, words):
    outcome = cli(home, "call", *arguments)
    assert outcome.returncode == 1 and words in outcome.stderr


def test_paraview_starts_straight_after_a_crash(home, tmp_path):
    (tmp_path / "crash.py").write_text("import os; os.kill(os.getpid(), 9)")
    (tmp_path / "sum.py").write_text("print(1 + 1)")
    try:
        assert cli(home, "exec", tmp_path / "crash.py", "--start-headless").returncode == 1
        assert "Output:\n2" in cli(home, "exec", tmp_path / "sum.py", "--start-headless").stdout
    finally:
        cli(home, "stop")


def test_paraview_that_a_command_started_ends_when_it_is_left_idle(home, tmp_path):
    (tmp_path / "sum.py").write_text("print(1 + 1)")
    try:
        assert cli(home, "exec", tmp_path / "sum.py", "--start-headless", PARAVIEW_MCP_IDLE_SECONDS="2").returncode == 0
        until(lambda: not list((home / "instances").glob("*.json")))
        until(lambda: cli(home, "call", "get_results").returncode == 1)
    finally:
        cli(home, "stop")


def test_paraview_with_a_client_is_not_idle(home):
    with ParaView(home, "--headless", PARAVIEW_MCP_IDLE_SECONDS="3") as paraview:
        wire = paraview.connect()
        time.sleep(4)
        assert wire.value("1 + 1") == "2"


def test_headless_paraview_refuses_to_interact(home):
    with ParaView(home, "--headless") as paraview:
        assert "never return" in paraview.connect().attempt("Show(Sphere()); Render(); Interact()")["error"]


def test_stop_leaves_the_analysts_paraview_alone(paraview, wire):
    assert "left alone" in cli(paraview.home, "stop").stdout and wire.value("1") == "1"


def follow(page, home, folder):
    """Runs the page's shell commands on the demo's data, until one fails."""
    cylinder.write(folder / "runs", "write_runs(runs)")
    variables = environment(home, PATH=os.path.dirname(SERVER) + os.pathsep + os.environ["PATH"])
    script = "".join(re.findall(r"```sh\n(.*?)```", page, re.S))
    script = re.sub(r"(call run_cases .*runs/.*)", r"\1 || [ $? = 1 ]", script)  # One of those runs is cut short.
    try:
        done = subprocess.run(
            ["bash", "-ec", script], cwd=folder, env=variables, capture_output=True, text=True, timeout=2 * PATIENCE
        )
    finally:
        cli(home, "stop")
    assert "Hint" not in done.stdout, done.stdout + done.stderr
    return done


@pytest.mark.core
def test_examples_of_the_skill_do_their_job(home, tmp_path):
    done = follow(SKILL, home, tmp_path)
    assert done.returncode == 0, done.stdout + done.stderr
    assert "5 cases: 4 ok, 1 failed" in done.stdout and "| 479.9" in done.stdout and (tmp_path / "lift.png").exists()


def test_tutorial_gives_what_it_says(home, tmp_path):
    done = follow((SOURCE / "docs/tutorial.md").read_text(), home, tmp_path)
    for words in (
        "lift = 119.9863 N/m",
        "5 cases: 4 ok, 1 failed",
        "at the order 1.85, towards 120.005; the finest has the error ± 0.075",
        "data_changed",
        "6 cases: 5 ok",
        "239.9726 → 359.9589",
    ):
        assert words in done.stdout, done.stdout + done.stderr
    before_appendix = (tmp_path / "report.html").read_text().partition('id="steps"')[0]
    assert done.returncode == 1 and "Needs a look" in before_appendix and "at the order 1.85" in before_appendix


@pytest.mark.core
def test_reference_is_that_of_the_code(mcp):
    file, page = SOURCE / "docs/reference.md", reference.page(mcp.request("tools/list")["tools"])
    if "PVMCP_WRITE_REFERENCE" in os.environ:
        file.write_text(page)
    assert file.read_text() == page, "run this test with PVMCP_WRITE_REFERENCE=1"


def test_skill_keeps_to_its_format():
    fields = dict(line.split(": ", 1) for line in SKILL.split("---\n")[1].splitlines())
    assert fields["name"] == "paraview" and len(fields["description"]) <= 1024 and len(SKILL.splitlines()) < 300
