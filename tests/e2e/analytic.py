"""Runs in a plain pvpython. Each check holds `paraview_post` against an analytic answer, on seeded random meshes.

The body is the box from 0 to (2, 3, 1), with f = 1 + x + 2y - z and U = (x, 2y, z). Its inner nodes are jittered. It is
then moved, turned and perhaps mirrored, renumbered, and perhaps split into blocks, none of which may change an answer.
"""

import doctest
import itertools

import numpy
import paraview_post as post
from numpy.testing import assert_allclose
from paraview import simple
from vtkmodules.util.numpy_support import numpy_to_vtk
from vtkmodules.vtkCommonCore import vtkIdList, vtkPoints
from vtkmodules.vtkCommonDataModel import vtkGenericCell, vtkMultiBlockDataSet, vtkUnstructuredGrid

SIZE = numpy.array([2.0, 3.0, 1.0])
HEXAHEDRON = [0, 1, 3, 2, 4, 5, 7, 6]
FACES = [[0, 2, 3, 1], [4, 5, 7, 6], [0, 1, 5, 4], [2, 6, 7, 3], [0, 4, 6, 2], [1, 3, 7, 5]]
TETRAHEDRA = [[0, a, a + b, 7] for a, b in itertools.permutations([1, 2, 4], 2)]  # Half of them are inverted.
# A type, and the cells of one cube by its corners, where 8 is its center.
KINDS = {
    "tetrahedra": (10, TETRAHEDRA),
    "hexahedra": (12, [HEXAHEDRON]),
    "wedges": (13, [[0, 1, 3, 4, 5, 7], [0, 3, 2, 4, 7, 6]]),
    "pyramids": (14, [face + [8] for face in FACES]),
    "polyhedra": (42, [list(range(8))]),
    "quadratic tetrahedra": (24, TETRAHEDRA),
    "quadratic hexahedra": (25, [HEXAHEDRON]),
}


def fields_at(xyz):
    x, y, z = xyz.T
    return {"f": 1 + x + 2 * y - z, "U": xyz * [1, 2, 1], "rho": 2 + x, "q": x * x}


class Body:
    def __init__(self, seed, is_moved=True):
        self.random = random = numpy.random.default_rng(seed)
        turn, shift = numpy.linalg.qr(random.normal(size=(3, 3)))[0] * [1, 1, (-1) ** seed], random.normal(0, 9, 3)
        self.turn, self.shift = (turn, shift) if is_moved else (numpy.eye(3), numpy.zeros(3))
        self.blocks = 1 + seed % 3

    def place(self, point):
        return (self.turn @ point + self.shift).tolist()

    def source(self, cell_type, points, cells, faces=None):
        order = self.random.permutation(len(points))
        numbers, blocks = order.argsort(), vtkMultiBlockDataSet()
        for block, own in enumerate(numpy.array_split(self.random.permutation(len(cells)), self.blocks)):
            grid, placed = vtkUnstructuredGrid(), vtkPoints()
            placed.SetData(numpy_to_vtk(points[order] @ self.turn.T + self.shift, deep=True))
            grid.SetPoints(placed)
            for index in own:
                nodes, ids = numbers[cells[index]].tolist(), vtkIdList()
                stream = (
                    [len(faces), *(n for face in faces for n in (len(face), *(nodes[at] for at in face)))]
                    if faces
                    else nodes
                )
                for number in stream:
                    ids.InsertNextId(number)
                grid.InsertNextCell(cell_type, ids)
            for name, values in fields_at(points[order]).items():
                array = numpy_to_vtk(values @ self.turn.T if name == "U" else values, deep=True)
                array.SetName(name)
                grid.GetPointData().AddArray(array)
            blocks.SetBlock(block, grid)
        made = simple.TrivialProducer()
        made.GetClientSideObject().SetOutput(blocks if self.blocks > 1 else grid)
        return made

    def cubes(self, jitter):
        steps = numpy.array(list(itertools.product(range(4), repeat=3)))[:, ::-1]
        points = (steps + self.random.uniform(-jitter, jitter, steps.shape) * (steps % 3 != 0)) * SIZE / 3
        firsts = [x + 4 * y + 16 * z for x, y, z in itertools.product(range(3), repeat=3)]
        return points, numpy.add.outer(firsts, [x + 4 * y + 16 * z for z, y, x in itertools.product((0, 1), repeat=3)])

    def volume(self, kind, jitter=0.2):
        (cell_type, parts), (points, cubes) = KINDS[kind], self.cubes(jitter)
        cubes = numpy.column_stack([cubes, len(points) + numpy.arange(len(cubes))])
        points = numpy.concatenate([points, points[cubes[:, :8]].mean(axis=1)])
        cells = cubes[:, parts].reshape(-1, len(parts[0]))
        if "quadratic" in kind:
            edges = edges_of(cell_type, cells.shape[1])
            middles = len(points) + numpy.arange(len(cells) * len(edges)).reshape(len(cells), -1)
            points = numpy.concatenate([points, points[cells[:, edges]].mean(axis=2).reshape(-1, 3)])
            cells = numpy.column_stack([cells, middles])
        return self.source(cell_type, points, cells, FACES if cell_type == 42 else None)

    def wall(self):
        """The box's surface, with each face wound at random."""
        points, cubes = self.cubes(0.2)
        quads = cubes[:, FACES].reshape(-1, 4)
        is_outer = [
            any(numpy.ptp(points[quad], axis=0) < 1e-12)
            and (numpy.sort(quads) == numpy.sort(quad)).all(axis=1).sum() == 1
            for quad in quads
        ]
        return self.source(9, points, numpy.array([quad[:: self.random.choice([1, -1])] for quad in quads[is_outer]]))

    def outline(self):
        """The rectangle at the box's bottom, as lines in any direction."""
        points = numpy.array([[0, 0, 0], [1, 0, 0], [2, 0, 0], [2, 3, 0], [0.5, 3, 0], [0, 3, 0]], float)
        return self.source(
            3, points, numpy.array([[at, (at + 1) % 6][:: self.random.choice([1, -1])] for at in range(6)])
        )


def edges_of(cell_type, corners):
    """The two corners of each node that is in the middle of an edge."""
    cell = vtkGenericCell()
    cell.SetCellType(cell_type)
    places = numpy.reshape(cell.GetParametricCoords(), (-1, 3))
    pairs = list(itertools.combinations(range(corners), 2))
    return [
        next(pair for pair in pairs if numpy.allclose(places[list(pair)].mean(axis=0), place))
        for place in places[corners:]
    ]


def close(found, expected):
    assert_allclose(found, expected, rtol=1e-7, atol=1e-7)


def bodies(jitter=0.2, is_moved=True):
    for seed, kind in enumerate(list(KINDS) * 2):
        body = Body(seed, is_moved)
        yield body, body.volume(kind, jitter)


def check_integral_and_extremes():
    for body, source in bodies():
        found = post.measure(source, "f")
        close([found["volume"], found["integral"], found["min"], found["max"]], [6, 27, 0, 9])
        close([found["min_at"], found["max_at"]], [body.place([0, 0, 1]), body.place([2, 3, 0])])
        assert found["hints"] == []


def check_rms():
    for _, source in bodies(jitter=0):
        close(post.measure(source, "f")["rms"] ** 2, 4.5**2 + (4 + 36 + 1) / 12)


def check_basis_tells_the_mean_of_a_vector_from_that_of_its_magnitude():
    _, source = next(bodies())
    assert "component='magnitude' gives" in post.measure(source, "U")["basis"]


def check_magnitude_is_that_of_the_interpolated_vector():
    for body, source in bodies(jitter=0):
        close(post.measure(source, "U", component="magnitude")["rms"] ** 2, (4 + 36 + 1) / 3)
        found = post.measure(source, "U", component="magnitude", point=body.place([0.3, 0.2, 0.12]))
        close(found["value"], numpy.linalg.norm([0.3, 0.4, 0.12]))


def check_quadratic_field():
    for seed, kind in enumerate(["quadratic tetrahedra", "quadratic hexahedra"] * 2):
        close(post.measure(Body(seed).volume(kind, 0.2 * ("tet" in kind)), "q")["integral"], 8)


def check_flux_out_of_a_volume():
    for _, source in bodies(jitter=0):
        close([post.measure(source, "U")["flux"], post.measure(source, "U", weight="rho")["flux"]], [24, 4 * 18 + 6])


def check_flux_of_cell_data():
    for seed, kind in enumerate(["tetrahedra", "hexahedra", "wedges"]):
        body = Body(3 * seed + 1)
        cells = simple.PointDatatoCellData(body.volume(kind, 0))
        # Each outer face has its cell's value, which is that a half or a quarter of a cell further in.
        close(post.measure(cells, "U")["flux"], {"hexahedra": 16, "tetrahedra": 20, "wedges": 18}[kind])


def check_flux_out_of_a_surface():
    for seed in range(6):
        found = post.measure(Body(seed).wall(), "U")
        close(found["flux"], 24)
        assert found["closed"]


def check_plane():
    for body, source in bodies():
        found = post.measure(source, ["f", "U"], plane=[body.place([0.9, 0, 0]), body.turn[:, 0]])
        close([found["area"], found["arrays"]["f"]["mean"], found["arrays"]["U"]["flux"]], [3, 4.4, 2.7])


def check_plane_through_faces():
    for (body, source), x in zip(bodies(jitter=0), itertools.cycle([0, 2 / 3, 2])):
        close(post.measure(source, "f", plane=[body.place([x, 0, 0]), body.turn[:, 0]])["area"], 3)


def check_condition_cuts_cells():
    for _, source in bodies(jitter=0):
        found = post.measure(source, "f", where="2.3 < rho <= 3.1")
        close([found["volume"], found["mean"], found["max"]], [2.4, 4.2, 8.1])


def check_box_cuts_cells():
    for _, source in bodies(jitter=0, is_moved=False):
        found = post.measure(source, "f", box=[0.3, 1.1, -5, 2.5, 0.25, 0.75], where="y > 0.5")
        close([found["volume"], found["mean"]], [0.8, 4.2])


def check_extreme_of_cell_data_along_a_line_lies_in_the_middle_of_its_cell():
    cells = simple.PointDatatoCellData(simple.Calculator(simple.Wavelet(), Function="coordsX", ResultArrayName="f"))
    found = post.measure(cells, "f", line=[-10, 0.5, 0.5, 10, 0.5, 0.5])
    assert_allclose([found["min_at"][0], found["max_at"][0]], [-9.5, 9.5], atol=0.02)
    assert "CellDatatoPointData" in found["basis"]


def check_crossing():
    for body, source in bodies(jitter=0):
        found = post.measure(source, "f", line=[body.place([-1, 1.1, 0.4]), body.place([3, 1.1, 0.4])], crossing=3.57)
        assert_allclose(found["crossings"], [body.place([0.77, 1.1, 0.4])], atol=1e-5)


def check_both_crossings_of_a_thin_layer_are_found_on_a_long_line():
    ridge = simple.Calculator(simple.Wavelet(), Function="abs(coordsX - 3)", ResultArrayName="f")
    for source in (ridge, simple.Tetrahedralize(ridge)):
        found = post.measure(source, "f", line=[-9000, 0.3, 0.4, 9000, 0.3, 0.4], crossing=0.25)
        assert_allclose([point[0] for point in found["crossings"]], [2.75, 3.25], atol=1e-3)


def check_force_and_moment():
    """By Gauss's theorem, the force is minus the volume times the gradient, and acts at the centroid."""
    for seed in range(6):
        body = Body(seed)
        found = post.measure(body.wall(), "f", force=True, about=body.place([0, 0, 0]))
        force = body.turn @ [-6, -12, 6]
        close([found["force"], found["moment"]], [force, numpy.cross(body.turn @ SIZE / 2, force)])


def check_shear_adds_to_the_force():
    body = Body(1)
    found = post.measure(body.wall(), "f", force=True, shear="U")
    close(found["force"], body.turn @ (numpy.array([-6, -12, 6]) + 22 * SIZE / 2 * [1, 2, 1]))


def check_force_on_a_2d_wall():
    for seed in range(6):
        body = Body(seed)
        close(post.measure(body.outline(), "f", force=True)["force"], body.turn @ [-6, -12, 0])


def check_force_of_a_fluid_on_its_boundary():
    body = Body(2)
    close(post.measure(body.volume("hexahedra"), "f", force=True)["force"], body.turn @ [6, 12, -6])


def check_open_wall_has_its_fluid_on_the_convex_side():
    for is_reversed in (0, 1):
        ball = simple.Calculator(
            simple.Sphere(Radius=1, ThetaResolution=200, PhiResolution=99), Function="1", ResultArrayName="p"
        )
        half = simple.Transform(simple.Clip(ball))
        half.Transform.Scale = [1, 1, -1 if is_reversed else 1]
        found = post.measure(half, "p", force=True)
        assert_allclose(found["force"], [numpy.pi, 0, 0], atol=2e-3)
        assert not found["closed"] and "convex" in found["basis"] and "open" in found["hints"][0]


def check_difference_from_another_mesh():
    for seed, (ours, theirs) in enumerate(zip(KINDS, ["hexahedra", "polyhedra", "wedges"] * 3)):
        a, b = Body(seed, False).volume(ours, 0), Body(seed + 1, False).volume(theirs, 0)
        doubled = simple.Calculator(b, Function="f + 2", ResultArrayName="f")
        for found in (post.measure(a, "f", minus=doubled), post.measure(post.difference(a, doubled, "f"), "f")):
            assert_allclose([found["min"], found["max"], found["volume"]], [-2, -2, 6], atol=1e-5)


def check_difference_leaves_out_what_the_other_lacks():
    whole, half = simple.Wavelet(WholeExtent=[0, 4] * 3), simple.Wavelet(WholeExtent=[0, 2, 0, 4, 0, 4])
    found = post.measure(whole, "RTData", minus=half)
    assert (found["unmatched"], found["volume_without_values"]) == (50, 32) and "outside the other" in found["hints"][0]


def check_difference_does_not_round_whole_numbers():
    script = "import numpy; output.PointData.append(numpy.arange(8, dtype='uint8') % 2, 'n')"
    coarse = simple.ProgrammableFilter(simple.Wavelet(WholeExtent=[0, 1] * 3), Script=script)
    fine = simple.Plane(Origin=[0, 0, 0.5], Point1=[1, 0, 0.5], Point2=[0, 1, 0.5], XResolution=4)
    found = post.measure(simple.Calculator(fine, Function="coordsX", ResultArrayName="n"), "n", minus=coarse)
    assert_allclose([found["min"], found["max"]], [0, 0], atol=1e-6)


def check_difference_keeps_no_namesake_that_was_not_subtracted():
    both = simple.PointDatatoCellData(simple.Wavelet(WholeExtent=[0, 2] * 3), PassPointData=1)
    difference = post.difference(both, both, "RTData")
    assert (difference.PointData["RTData"].GetRange(), difference.CellData.keys()) == ((0, 0), [])


def check_block_that_lacks_the_array_gets_a_hint():
    blocks = simple.GroupDatasets(
        Input=[simple.Wavelet(WholeExtent=[0, 2] * 3), simple.Tetrahedralize(simple.TimeSource())]
    )
    found = post.measure(blocks, "RTData")
    assert found["volume"] == 8 and "lack an array" in found["hints"][0], found


def check_empty_region_counts_as_zero_in_the_mean_over_time():
    found = post.measure(simple.TimeSource(), "Point Value", where="mag(Point Value) > 0.9", over_time=True)
    times, volumes = zip(*((step["time"], step.get("volume", 0)) for step in found["over_time"]))
    assert 0 in volumes and max(volumes) > 0
    expected = numpy.sum(numpy.diff(times) * numpy.add(volumes[1:], volumes[:-1]) / 2) / (times[-1] - times[0])
    assert_allclose(found["time_mean"]["volume"], expected, rtol=1e-6)


def check_tensor_has_its_principal_values():
    turn = Body(4).turn
    tensor = turn @ numpy.diag([5.0, -1.0, 2.0]) @ turn.T
    entries = [tensor[at] for at in ((0, 0), (1, 1), (2, 2), (0, 1), (1, 2), (0, 2))]
    script = (
        f"import numpy; output.PointData.append(numpy.tile({[float(entry) for entry in entries]}, (50, 1)), 'stress')"
    )
    source = simple.ProgrammableFilter(simple.Sphere(), Script=script)
    names = ["max_principal", "mid_principal", "min_principal", "von_mises"]
    close([post.measure(source, "stress", component=name)["max"] for name in names], [5, 2, -1, 27**0.5])


def check_image_agrees_with_its_unstructured_copy():
    image = simple.Wavelet(WholeExtent=[0, 70, 0, 70, 0, 60])
    for source in (image, simple.PointDatatoCellData(image)):
        quick, slow = (post.measure(one, "RTData") for one in (source, simple.AppendDatasets(source)))
        close(*([found[key] for key in ("integral", "rms", "min", "max")] + found["max_at"] for found in (quick, slow)))


def check_integral_agrees_with_paraviews_on_tetrahedra():
    mesh = simple.Tetrahedralize(simple.Wavelet())
    close(post.measure(mesh, "RTData")["integral"], post.values(simple.IntegrateVariables(mesh), "RTData")[0])


def check_nan_and_runaway_values_get_hints():
    script = (
        "v = inputs[0].PointData['RTData'].astype(float); v[9] = 1e9; v[99] = float('nan'); "
        "output.PointData.append(v, 'p')"
    )
    hints = post.measure(simple.ProgrammableFilter(simple.Wavelet(), Script=script), "p")["hints"]
    assert "NaN" in hints[0] and "diverged" in hints[1]


def check_values_match_their_points():
    body = Body(2)
    source = body.volume("hexahedra")
    close(post.values(source, "f"), fields_at((post.points(source) - body.shift) @ body.turn)["f"])


def check_compound_filter_is_measured():
    assert post.points(simple.PlotOnIntersectionCurves(simple.Sphere())).shape[1] == 3


def check_chart_of_blocks_is_redrawn():
    chart = simple.CreateView("XYChartView")
    display = simple.Show(simple.PlotOnSortedLines(simple.Slice(simple.Elevation(simple.Sphere()))), chart)
    display.SeriesVisibility = [name for name in display.GetProperty("SeriesVisibility").Available if "Elev" in name]
    assert len(post.figure("chart.svg", chart).axes[0].lines) == 1


def check_vector_may_be_stored_as_scalars():
    body = Body(0, is_moved=False)
    wall = simple.Calculator(body.outline(), Function="2", ResultArrayName="tau_X")
    wall = simple.Calculator(wall, Function="0", ResultArrayName="tau_Y")
    close(post.measure(wall, "f", force=True, shear="tau")["shear_force"], [20, 0, 0])


def check_docstrings_examples():
    simple.SetActiveView(simple.CreateView("RenderView"))
    for name in (name for name in post.__all__ if name != "corrections"):
        [test] = doctest.DocTestFinder().find(getattr(post, name), name, globs=vars(simple) | {"post": post})
        report = []
        assert doctest.DocTestRunner().run(test, out=report.append).failed == 0 and test.examples, report
