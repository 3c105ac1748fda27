import contextlib
import shutil

import cylinder
import harness
import pytest


def is_core(item):
    """`core("a", "b")` takes only the cases of a parametrized test that have one of these texts in their names."""
    marker = item.get_closest_marker("core")
    return marker and any(text in item.name.partition("[")[2] for text in marker.args or [""])


def pytest_collection_modifyitems(config, items):
    wants_all = config.option.keyword or config.option.file_or_dir
    left_out = [
        item
        for item in items
        if (harness.RANKS == 1 and item.get_closest_marker("mpi")) or not (wants_all or is_core(item))
    ]
    config.hook.pytest_deselected(items=left_out)
    items[:] = [item for item in items if item not in left_out]


@pytest.fixture(scope="session", autouse=True)
def desktop():
    with harness.desktop():
        yield


class Shared:
    """One ParaView for many tests. It is replaced when a test has taken it down, or it has grown slow."""

    # ParaView keeps observers of every display that it has ever had, and walks through them for each new one.
    TESTS_EACH = 50

    def __init__(self, folders):
        self.folders, self.paraview, self.empty, self.tests = folders, None, None, 0

    def start(self):
        self.paraview, self.tests = harness.ParaView(self.folders.mktemp("shared") / "home"), 0
        self.empty = self.paraview.by_hand("bridge.call('checkpoint', name='empty')")
        self.paraview.ui("test_model", harness.LIST)

    def stop(self):
        if self.paraview:
            self.paraview.__exit__()
        self.paraview = None

    def fresh(self):
        if not self.paraview or self.paraview.launcher.poll() is not None or self.tests == self.TESTS_EACH:
            self.stop()
            self.start()
        self.tests += 1
        with contextlib.suppress(LookupError):  # Those that a failed test left open would hold up all later ones.
            for _ in range(5):
                self.paraview.ui("invoke", "@dialog", slot="reject")
        self.paraview.ui("set", harness.PANEL + "/Tabs", name="currentIndex", value=0)
        result = self.paraview.by_hand(f"bridge.restore_snapshot({self.empty['entry_id']})")
        assert result["ok"], result["error"]
        self.paraview.by_hand("bridge.reset_session()")
        # Else a test could take the rows of the one before it for its own.
        harness.until(lambda: not self.paraview.get(harness.LIST, "visible") or self.paraview.rows() == [])
        return self.paraview


@pytest.fixture(scope="session")
def shared(desktop, tmp_path_factory):
    shared = Shared(tmp_path_factory)
    yield shared
    shared.stop()


@pytest.fixture
def paraview(shared):
    """With an empty scene, a new recording and a fresh namespace."""
    return shared.fresh()


@pytest.fixture
def wire(paraview, request):
    client = paraview.connect(client="tester", session=request.node.name[-60:])
    yield client
    client.close()


@pytest.fixture
def mcp(paraview):
    with harness.Mcp(paraview.home) as server:
        yield server


@pytest.fixture
def home(tmp_path):
    """For a ParaView of the test's own."""
    return tmp_path / "home"


@pytest.fixture(scope="session")
def all_runs(desktop, tmp_path_factory):
    """Shared by the tests, so none may change it."""
    return cylinder.write_all(tmp_path_factory.mktemp("cylinder") / "runs")


@pytest.fixture
def runs(all_runs, tmp_path):
    """The three sound ones, for a test to change."""
    for case in all_runs.glob("run_*"):
        shutil.copytree(case, tmp_path / "runs" / case.name)
    return tmp_path / "runs"
