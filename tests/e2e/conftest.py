import contextlib

import harness
import pytest


def pytest_collection_modifyitems(config, items):
    if harness.RANKS == 1:
        config.hook.pytest_deselected(items=[item for item in items if item.get_closest_marker("mpi")])
        items[:] = [item for item in items if not item.get_closest_marker("mpi")]


@pytest.fixture(scope="session", autouse=True)
def desktop():
    with harness.desktop():
        yield


class Shared:
    """One ParaView for most tests. It is started again if a test has taken it down."""

    def __init__(self, home):
        self.home, self.paraview, self.empty = home, None, None

    def fresh(self):
        if not self.paraview or self.paraview.launcher.poll() is not None:
            self.paraview = harness.ParaView(self.home)
            self.empty = self.paraview.by_hand("bridge.call('checkpoint', name='empty')")
            self.paraview.ui("test_model", harness.LIST)
        with contextlib.suppress(LookupError):  # Those that a failed test left open would hold up all later ones.
            for _ in range(5):
                self.paraview.ui("invoke", "@dialog", slot="reject")
        result = self.paraview.by_hand(f"bridge.restore_snapshot({self.empty['entry_id']})")
        assert result["ok"], result["error"]
        self.paraview.by_hand("bridge.reset_session()")
        # Else a test could take the rows of the one before it for its own.
        harness.until(lambda: not self.paraview.get(harness.LIST, "visible") or self.paraview.rows() == [])
        return self.paraview


@pytest.fixture(scope="session")
def shared(desktop, tmp_path_factory):
    shared = Shared(tmp_path_factory.mktemp("shared") / "home")
    yield shared
    if shared.paraview:
        shared.paraview.__exit__()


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
