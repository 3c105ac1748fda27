"""What solvers write gives the right number, or a word about why not. The right numbers are analytic."""

import pytest
from harness import SOURCE

FILES = SOURCE / "tests/fixtures/solver-files"
CUBES = """tets_inverted.vtu tets_half_inverted.vtu axis_descending.vtr hexes_mirrored.vtu image_mirrored.vti wedges.vtu
polyhedron_mixed_faces.vtu""".split()
PACKED = {"count": 10, "missing": 2, "range": [10, 19], "mean": 14.5, "array_unit": "m"}

# A file, the question, what the answer must hold, and a text that its hints must have if there are to be any.
MEASURED = [
    *((name, {"array": "U"}, {"flux": 24, "volume": 8}) for name in CUBES),
    ("winding_mixed.vtp", {"array": "U"}, {"flux": 12}, "winding is mixed"),
    ("hex_in_voxel_order.vtu", {"array": "T"}, {"integral": 8, "mean": 1, "volume": 8}, "node order"),
    ("tet10.vtu", {"array": "f"}, {"integral": 1 / 60}),
    ("hex20.vtu", {"array": "f"}, {"integral": 40 / 3, "max": 2.25}),
    ("quad8_curved.vtu", {"array": "one"}, {"area": 3}),
    ("mhd_rotated/rotated.mhd", {"array": "MetaImage", "point": [9, 3, 1]}, {"value": 3}),
    ("rotated.nrrd", {"array": "ImageFile", "point": [9, 3, 1]}, {"value": 3}),
    ("qform.nii", {"array": "NIFTI", "point": [96, 56, -17]}, {"value": 123}),
    ("dicom_ct", {"array": "DICOMImage"}, {"volume": 15, "mean": -696, "min": -1000, "max": -392}),
    ("stress_alphabetical.e", {"array": "stress"}, {"max": 152.970585, "component": "von_mises"}),
    ("displaced.e", {"array": "temp", "point": [1.5, 0.5, 0.5]}, {"value": 100}, "displaced"),
    ("latlon.nc", {"array": "tas"}, {"mean": 255 + 15 * 3**0.5, "array_unit": "K"}),
    ("latlon.nc", {"array": "tas", "point": [90, 45, 0]}, {"value": 270}),
    ("latlon.nc", {"array": "tas", "box": [-90, 90, 0, 30, 0, 0]}, {"mean": 300}, "Few cells"),
    ("latlon_4d.nc", {"array": "ta", "point": [90, 45, 500]}, {"value": 255, "date": "2001-02-01"}),
    ("vector_2d.vtu", {"array": "U", "plane": [0.5, 0, 0, 1, 0, 0]}, {"flux": 6}),
    ("foam_no_system", {"array": "p"}, {"volume": 4, "integral": 10, "source": "foam_no_system"}),
    ("two_blocks.vtm", {"array": "U", "plane": [2, 0, 0, 1, 0, 0]}, {"area": 4, "flux": 12}),
    ("tree.htg", {"array": "rho"}, {"integral": 12.5}),
    (
        "body.vtp",
        {"array": "p", "force": True, "about": [1, 1, 1]},
        {"force": [40, 0, 0], "moment": [0, 0, 0], "closed": True},
    ),
]
COUNTED = [
    ("packed_fill.nc", {"array": "depth"}, PACKED),
    ("packed_missing.nc", {"array": "depth"}, PACKED),
    ("hex20.vtu", {"array": "f"}, {"range": [0, 2]}, "that of the nodes"),
    ("stress_alphabetical.e", {"array": "stress_xy"}, {"mean": 40}),
    ("stress_magnitude.e", {"array": "stress"}, {"mean": 152.970585, "component": "von_mises"}),
    ("stress_magnitude.e", {"array": "stress", "component": "norm"}, {"mean": 16800**0.5}),
    ("component_names.vtu", {"array": "saturation", "component": "oil"}, {"range": [0.2, 0.6], "mean": 0.4}),
    ("latlon_4d.nc", {"array": "ta"}, {"weighted_mean": 267}),
    ("xdmf_entity.xmf", {"array": "T"}, {"range": [1, 8]}),
    ("xdmf_reference.xmf", {"array": "T"}, {"range": [1, 8]}),
    ("mhd_space/scan.mhd", {"array": "MetaImage"}, {"range": [1, 8]}),
    ("tree.htg", {"array": "rho"}, {"count": 5, "range": [1, 10], "mean": 4, "weighted_mean": 6.25}),
]


def opened(wire, name, **params):
    result = wire.call("open_data", path=str(FILES / name), **params)
    assert result["ok"], result["error"]
    return result


@pytest.mark.parametrize(
    "command, row",
    [
        pytest.param(command, row, id=f"{command} {row[0]}")
        for command, rows in (("measure", MEASURED), ("array_statistics", COUNTED))
        for row in rows
    ],
)
@pytest.mark.core(
    "polyhedron", "hex20", "nii", "nrrd", "latlon_4d", "packed_fill", "tree", "foam", "dicom", "alphabetical", "entity"
)
def test_file_gives_its_right_number(wire, command, row):
    name, question, expected, *doubts = row
    opened(wire, name, show=False)
    found = wire.call(command, **question)
    assert {key: found.get(key) for key in expected} == {
        key: pytest.approx(value, rel=1e-6, abs=1e-9) for key, value in expected.items()
    }
    assert len(found["hints"]) == len(doubts) and all(map(str.__contains__, found["hints"], doubts)), found["hints"]


@pytest.mark.parametrize(
    "name, fact, value",
    [
        ("latlon_4d.nc", "dates", ["2001-01-01", "2001-02-01"]),
        ("packed_fill.nc", "units", {"depth": "m"}),
        ("packed_fill.nc", "missing", {"depth": 2}),
        ("dicom_ct", "spacing", [0.5, 0.5, 2.5]),
        ("mhd_rotated/rotated.mhd", "bounds", [8, 10, 0, 4, 0, 2]),
        ("stress_alphabetical.e", "tensors", ["stress"]),
    ],
)
def test_summary_tells_what_the_header_means(wire, name, fact, value):
    assert opened(wire, name, show=False)["source"]["outputs"][0][fact] == value


def test_summary_has_the_names_of_components(wire):
    arrays = opened(wire, "component_names.vtu")["source"]["outputs"][0]["arrays"]
    assert arrays["cells"]["saturation"]["names"] == ["gas", "oil", "water"]


def test_fractions_have_no_flux(wire):
    opened(wire, "component_names.vtu")
    assert "flux" not in wire.call("measure", array="saturation")


def test_series_takes_its_times_from_a_field_array(wire):
    opened(wire, "series_time")
    assert [step["time"] for step in wire.call("measure", array="T", over_time=True)["over_time"]] == [0.5, 0.75, 2]


def test_pattern_over_folders_opens_their_files_in_order(wire):
    result = opened(wire, "sweep/*/result.vtu")
    assert [path.split("/")[-2] for path in result["source"]["properties"]["FileName"]] == ["Re20", "Re100", "Re400"]


def test_collated_results_are_said_to_need_reconstructing(wire):
    assert "collated" in " ".join(opened(wire, "foam_collated")["hints"])


def test_file_that_its_reader_would_misread_fails_with_the_cause(wire):
    result = wire.call("open_data", path=str(FILES / "ascii.nrrd"))
    assert "encoding ascii" in result["error"] and wire.sources() == []


def test_stream_lines_of_a_two_component_vector_are_straight(wire):
    opened(wire, "vector_2d.vtu")
    code = """s = StreamTracer(reader, Vectors=['POINTS', 'U'], MaximumStreamlineLength=9)
s.SeedType.Point1, s.SeedType.Point2 = [0.1, 0.2, 0], [0.1, 0.4, 0]
xyz = post.points(s); bool(xyz[:, 0].max() > 1.8), float(abs(xyz[:, 2]).max())"""
    assert wire.value(code) == "(True, 0.0)"


@pytest.mark.core
def test_corrected_source_is_restored_and_keeps_the_readers_properties(wire):
    step = opened(wire, "latlon_4d.nc")
    wire.call("undo")
    assert wire.restore(step, "after")["exact"] and "lat" in wire.value("str(reader.Dimensions)")
    assert wire.call("measure", array="ta", point=[90, 45, 500])["value"] == 255


def test_cgns_file_opens_with_its_fields(wire):
    assert "RTData" in opened(wire, "wavelet.cgns")["source"]["outputs"][0]["arrays"]["points"]


MISLEADING = {
    "uneven_time_steps": ("uneven/run.pvd", "TemporalStatistics(reader)"),
    "points_differ": ("runA.vtu", f"AppendAttributes(Input=[reader, OpenDataFile('{FILES}/runB.vtu')])"),
    "displaced_twice": ("displaced.e", "WarpByVector(reader, Vectors=['POINTS', 'disp'])"),
    "two_components": (
        "runA.vtu",
        f"r = OpenDataFile('{FILES}/vector_2d.vtu'); StreamTracer(r, Vectors=['POINTS', 'U'])",
    ),
    "invalid_points": ("resampled_masked.vti", "ColorBy(Show(reader), ('POINTS', 'T')); ResetCamera()"),
}


@pytest.mark.parametrize("rule", MISLEADING)
def test_filter_that_would_mislead_gets_a_finding(wire, rule):
    name, code = MISLEADING[rule]
    opened(wire, name, show=False)
    assert [finding["rule"] for finding in wire.run(code)["finding_details"]] == [rule]


def test_filters_on_inputs_that_suit_them_get_no_finding(wire):
    assert (
        wire.run("w = Wavelet(); AppendAttributes(Input=[w, Elevation(w)]); TemporalStatistics(TimeSource())")["hints"]
        == []
    )


@pytest.mark.core
@pytest.mark.parametrize(
    "name, representation", [("dicom_ct", "Slice"), ("axis_descending.vtr", "Surface"), ("latlon.nc", "Surface")]
)
def test_first_picture_shows_values_with_a_legend(wire, name, representation):
    result = opened(wire, name)
    assert result["source"]["representation"]["type"] == representation and result["hints"] == []
    assert wire.call("inspect_pipeline")["views"][0]["legends"]


def test_flat_data_is_first_seen_face_on(wire, tmp_path):
    code = "s = Slice(Wavelet()); SaveData(path, s); Delete(s); Delete(FindSource('Wavelet1'))"
    wire.run(code, arguments={"path": str(tmp_path / "a.vtp")})
    opened(wire, tmp_path / "a.vtp")
    assert wire.value("abs(GetActiveCamera().GetDirectionOfProjection()[0])") == "1.0"


def test_second_file_leaves_the_cameras_direction_and_a_fixed_range(wire):
    opened(wire, "runA.vtu")
    look = "GetActiveCamera().GetViewUp(), list(lut.RGBPoints)"
    wire.run("lut = GetColorTransferFunction('T'); lut.AutomaticRescaleRangeMode = 'Never'; GetActiveCamera().Roll(9)")
    before = wire.value("lut.RescaleTransferFunction(1, 9); Render(); " + look)
    opened(wire, "runB.vtu")
    assert wire.value(look) == before


def test_reloading_a_corrected_source_reloads_its_reader(wire, tmp_path):
    file = tmp_path / "map.nc"
    file.write_bytes((FILES / "latlon_4d.nc").read_bytes())
    wire.call("open_data", path=str(file))
    file.write_bytes(file.read_bytes() + bytes(4))
    assert any("changed" in hint for hint in wire.call("measure", array="ta")["hints"])
    wire.run("ReloadFiles(reader)")
    assert wire.call("measure", array="ta")["hints"] == []
