"""Runs in a plain pvpython: what solvers write gives its right number by default, and so do its relatives."""

import gzip
import pathlib
import shutil

import numpy
import paraview_post as post
from numpy.testing import assert_allclose, assert_raises_regex
from PIL import Image
from paraview import simple

FILES = pathlib.Path(__file__).parents[1] / "fixtures/solver-files"


def measured(name, array, **question):
    return post.measure(post.open(FILES / name), array, **question)


def codes(answer):
    return [caveat["code"] for caveat in answer["caveats"]]


def expect(name, array, question, caveats=(), **expected):
    found = measured(name, array, **question)
    for key, value in expected.items():
        assert_allclose(found[key], value, rtol=1e-4, atol=1e-9, err_msg=f"{name}: {key}")
    assert codes(found) == list(caveats), found["hints"]
    return found


def columns_of(table):
    arrays = table.GetDataInformation().DataInformation.GetRowDataInformation()
    return {arrays.GetArrayInformation(at).GetName() for at in range(arrays.GetNumberOfArrays())}


def check_overset_covers_space_once():
    assert_allclose(expect("overset", "T", {})["volume"], 0.096, rtol=0.03)
    expect("overset", "T", {"point": [0.5, 0.36, 0.05]}, value=383.954)


def check_overset_holes_are_not_drawn():
    drawn = simple.servermanager.Fetch(simple.MergeBlocks(post.open(FILES / "overset")))
    assert drawn.GetCellData().GetArray("cellTypes").GetRange() == (0, 1)


def check_halo_cells_count_once():
    expect("halo_cells/step.vtm", "pressure", {}, integral=50.5)


def check_halo_cells_of_the_users_own_reader_count_once():
    found = post.measure(simple.OpenDataFile(str(FILES / "halo_cells/step.vtm")), "pressure")
    assert (found["integral"], codes(found)) == (50.5, ["masked"])


def check_halo_cells_that_nothing_marks_are_a_doubt():
    for joined in (lambda blocks: blocks, simple.MergeBlocks):
        reader = simple.XMLMultiBlockDataReader(
            FileName=[str(FILES / "halo_cells/step.vtm")], CellArrayStatus=["pressure"]
        )
        reader.CellArrayStatus = ["pressure"]
        assert codes(post.measure(joined(reader), "pressure")) == ["overlap"]


def check_thin_overlap_in_a_large_mesh_is_a_doubt():
    def joined(start):
        halves = [simple.Wavelet(WholeExtent=[*along, 0, 40, 0, 40]) for along in ((0, 21), (start, 40))]
        return post.measure(simple.AppendDatasets(Input=halves), "RTData")

    assert [codes(joined(20)), codes(joined(21))] == [["overlap"], []]


def check_slivers_of_a_clip_are_no_overlap():
    for offset in (1e-5, 1e-3, 0.3):
        clip = simple.Clip(simple.Wavelet())
        clip.ClipType.Origin, clip.ClipType.Normal = [offset, 0, 0], [1, 1e-4, 0]
        assert "overlap" not in codes(post.measure(clip, "RTData"))


def check_tecplot_zones_are_times():
    found = expect("tecplot_times/history.dat", "T", {"time": "first", "over_time": True}, mean=301)
    assert [(step["time"], step["mean"]) for step in found["over_time"]] == [(0, 301), (0.5, 351), (1, 401)]


def check_tecplot_times_in_the_users_own_reader_are_a_doubt():
    reader = simple.TecplotReader(FileNames=[str(FILES / "tecplot_times/history.dat")])
    assert codes(post.measure(reader, "T")) == codes(post.measure(reader, "T")) == ["reader_warning", "overlap"]


def check_seam_counts_once():
    assert_allclose(expect("seam_twice.nc", "T", {}, mean=0.25)["area"], 4 * numpy.pi * 6371e3**2, rtol=0.01)


def check_means_over_intervals_are_weighted_and_dated_by_those():
    found = measured("time_bounds/monthly.nc", "TS", over_time=True)
    assert_allclose(found["time_mean"]["mean"], 280.044, atol=1e-3)
    assert found["over_time"][0]["date"].startswith("1990-01-")
    assert_allclose(post.measure(post.time_mean("monthly.nc", "TS"), "TS")["mean"], 280.044, atol=1e-3)


def check_layers_have_the_files_bounds():
    expect("layer_bounds.nc", "T", {}, mean=1.4671)


def check_values_outside_the_valid_range_are_missing():
    expect("valid_range.nc", "T", {}, ["missing_values"], mean=280)


def check_valid_range_in_the_users_own_reader_is_a_doubt():
    reader = simple.NetCDFReader(FileName=[str(FILES / "valid_range.nc")], SphericalCoordinates=0)
    assert "uncorrected" in codes(post.measure(reader, "T"))


def check_wrf_time_is_time():
    found = expect("wrf/wrfout_d01_2021-06-01.nc", "T2", {"time": "first", "over_time": True}, mean=293.5)
    assert [step["date"][11:16] for step in found["over_time"]] == ["", "03:00", "06:00"]


def check_wrf_has_its_other_dimensions_too():
    properties = {"Dimensions": "(Time, bottom_top, south_north, west_east)"}
    assert post.values(
        post.open(FILES / "wrf/wrfout_d01_2021-06-01.nc", properties=properties), "T", time="all"
    ).shape == (3, 144)


def check_amrex_has_all_its_levels():
    expect("amrex/plt00010", "temp", {}, max=1136.438, volume=1)


def check_levels_that_the_users_own_reader_lacks_are_a_doubt():
    reader = simple.AMReXBoxLibGridReader(FileNames=[str(FILES / "amrex/plt00010")], CellArrayStatus=["temp"])
    assert codes(post.measure(reader, "temp")) == ["not_loaded"]


def check_amrex_in_r_and_z_is_revolved():
    expect("amrex_rz/plt00000", "density", {}, integral=4 * numpy.pi)
    expect("amrex_rz/plt00000", "density", {"axis": "none"}, integral=4)


def check_axisymmetric_su2_is_revolved_when_asked():
    question = {"plane": [0.150001, 0, 0, 1, 0, 0], "component": "x"}
    expect("su2_axisymmetric/vol_solution.vtu", "Velocity", question | {"axis": "x"}, mean=0.8716)
    assert "planar" in measured("su2_axisymmetric/vol_solution.vtu", "Velocity", **question)["basis"]


def check_extremes_cover_shells_and_beams():
    expect("solid_and_shell/frame.vtu", "von_mises", {}, ["left_out"], max=310, volume=2)
    expect("d3plot_shells/d3plot", "Stress", {}, ["left_out"], max=300)


def check_fluid_and_parcels_are_measured_apart():
    expect("spray", "U", {}, ["left_out"], mean=[0.1, 0, 0])
    expect("spray", "d", {"weight": "nParticle"}, mean=5.0485e-5, count=61)
    expect("spray", "rho", {"part": "kinematicCloud"}, mean=1000)


def check_parcels_that_are_not_loaded_are_named():
    reader = post.open(FILES / "spray", properties={"MeshRegions": ["internalMesh"]})
    assert "kinematicCloud" in post.measure(reader, "U")["hints"][0]


def check_fields_in_separate_blocks_are_joined():
    question = {"plane": [0.9, 0, 0, 1, 0, 0], "weight": "temperature", "time": "first"}
    expect("xdmf_split_fields/out.xdmf", "velocity", question, flux=3.61)
    assert_allclose(
        post.measure(simple.OpenDataFile(str(FILES / "xdmf_split_fields/out.xdmf")), "velocity", **question)["flux"],
        3.61,
    )


def check_two_fields_at_one_time_are_no_restart():
    expect("pvd_two_fields/out.pvd", "pressure", {}, mean=6, area=2)
    expect("pvd_two_fields/out.pvd", "temperature", {}, mean=2)


def check_later_run_counts_for_a_time_that_is_listed_twice():
    later = post.measure(post.open(FILES / "restart/b2.vtu"), "T")["mean"]
    assert later != post.measure(post.open(FILES / "restart/a2.vtu"), "T")["mean"]
    expect("restart/run.pvd", "T", {"time": 2}, mean=later)


def check_time_that_the_users_own_reader_has_twice_is_refused():
    reader = simple.PVDReader(FileName=str(FILES / "restart/run.pvd"))
    assert_raises_regex(ValueError, "time 2 twice", post.measure, reader, "T", time=2)
    assert post.measure(reader, "T", time=1)["hints"] == []


def check_reactions_are_summed_over_the_nodes():
    assert_allclose(measured("nodal_reactions/bar.vtu", "RF", plane=[0, 0, 0, 1, 0, 0])["sum"][2], 50)


def check_exodus_tensors_have_the_files_order():
    expect("tensor_nine.e", "stress", {"component": "von_mises"}, max=0)
    expect("tensor_split.e", "stress", {"component": "von_mises"}, max=94.868)


def check_plane_stresses_are_tensors():
    for array, value in {"CAUCHY_STRESS_VECTOR": 156.445, "sigma": 152.089, "stress": 156.445}.items():
        assert "flux" not in expect("plane_stress/slab.vtu", array, {}, ["tensor_assumed"], max=value)


def check_engineering_shear_is_halved():
    question = {"component": "max_principal"}
    expect("tensor_conventions/part.vtu", "LE", question, ["tensor_assumed"], max=0.0014017)
    expect("tensor_conventions/part.vtu", "LE", question | {"tensor": "strain"}, max=0.0020303)


def check_order_of_a_tensor_is_stated_until_it_is_given():
    question = {"component": "max_principal"}
    assert "xx yy zz xy yz xz" in measured("tensor_conventions/part.vtu", "stress", **question)["hints"][0]
    expect("tensor_conventions/part.vtu", "stress", question | {"order": "xx yy zz yz xz xy"}, max=140.17)


def check_von_mises_of_a_strain_is_the_equivalent_strain():
    expect("strain.vtu", "strain", {"component": "von_mises"}, ["tensor_assumed"], max=0.01)


def check_extra_nodes_are_left_out():
    expect("extra_nodes.vtk", "f", {}, ["mended_cells"], integral=8)


def check_damaged_mesh_gets_its_cause():
    text = (FILES / "extra_nodes.vtk").read_text()
    cell = "CELLS 1 21\n20 0 1 2 3 4 5 6 7 8 9 10 11 12 13 14 15 16 17 18 19"
    for damaged, cause in {
        "CELLS 1 6\n5 0 1 2 3 4": "only 5 nodes",
        "CELLS 1 9\n8 1 2 3 4 5 6 7 20": "names the point 20",
    }.items():
        pathlib.Path("damaged.vtk").write_text(text.replace(cell, damaged))
        assert_raises_regex(ValueError, cause, lambda: post.measure(post.open("damaged.vtk"), "f"))


def check_cgns_vector_in_2d_has_a_flux():
    expect("cgns_2d_vector/vol_solution.cgns", "Velocity", {"plane": [0.150001, 0, 0, 1, 0, 0]}, flux=0.058324)


def check_plot3d_finds_its_solution():
    expect("plot3d_pair/grid.xyz", "Density", {}, integral=19.2)


def check_uneven_dicom_slices_keep_their_places():
    expect("dicom_uneven", "DICOMImage", {}, volume=117)


def check_larger_dicom_series_is_opened_and_both_are_named():
    [hint] = expect("dicom_two_series", "DICOMImage", {}, ["left_out"], volume=81)["hints"]
    assert "'1.2.3' (10 slices), '1.2.1' (2 slices)" in hint
    assert len(post.points(post.open(FILES / "dicom_two_series", properties={"Series": "1.2.1"}))) == 32


def check_dicom_pixels_that_are_not_square_have_their_spacings():
    shutil.copytree(FILES / "dicom_ct", "scan")
    for file in pathlib.Path("scan").iterdir():
        file.write_bytes(file.read_bytes().replace(b"0.5\\0.5", b"0.5\\2.0"))  # Between rows, and between columns.
    steps = [numpy.diff(numpy.unique(along))[0] for along in post.points(post.open("scan")).T]
    assert_allclose(steps, [2, 0.5, 2.5])


def check_piv_header_names_its_columns():
    assert columns_of(post.open(FILES / "piv_header/frame01.vec")) == {"X mm", "Y mm", "U m/s", "V m/s", "CHC"}


def check_mean_over_time_on_a_moving_mesh_is_refused():
    reader = post.open(FILES / "moving_mesh")
    assert_raises_regex(ValueError, "moves over time", post.time_mean, reader, "p")
    each = post.values(reader, "p", time="all", association="cells")
    mean = post.values(post.time_mean(reader, "p", follow_mesh=True), "p", association="cells")
    assert_allclose(mean, [0.25, 0.5, 0.25] @ each, rtol=1e-6)


def check_d3plot_with_eight_points_is_refused():
    assert_raises_regex(ValueError, "eight points", post.open, FILES / "d3plot_8_points/d3plot")


def check_wrong_reader_by_name_fails_and_spoils_nothing():
    assert_raises_regex(
        ValueError, "another process|no reader", post.open, FILES / "vtkhdf.h5", reader="VisItChomboReader"
    )
    assert len(post.points(post.open(FILES / "vtkhdf.hdf")))


def check_nrrd_has_its_values_or_is_refused():
    values = numpy.arange(12 * 3 * 2, dtype="i2")
    forms = {
        "encoding: raw\nendian: little": values.tobytes(),
        "encoding: raw\nendian: big": values.byteswap().tobytes(),
        "encoding: gzip\nendian: little": gzip.compress(values.tobytes()),
        "encoding: gzip\nendian: big": gzip.compress(values.byteswap().tobytes()),
        "encoding: raw\nendian: little\nbyte skip: 4": bytes(4) + values.tobytes(),
        "encoding: ascii": " ".join(map(str, values)).encode(),
        "encoding: hex\nendian: little": values.tobytes().hex().encode(),
    }
    read = []
    for at, (form, data) in enumerate(forms.items()):
        header = f"NRRD0004\ntype: short\ndimension: 3\nsizes: 12 3 2\nspacings: 1 2 3\n{form}\n\n"
        pathlib.Path(f"{at}.nrrd").write_bytes(header.encode() + data)
        try:
            found = post.open(f"{at}.nrrd")
        except ValueError as error:
            assert "Save it" in str(error), error
            continue
        assert post.values(found, *found.PointData.keys()).tolist() == values.tolist() and post.points(found)[
            -1
        ].tolist() == [
            11,
            4,
            3,
        ], form
        read.append(at)
    assert {0, 1, 2} <= set(read)


def check_nrrd_that_the_users_own_reader_misreads_is_refused():
    assert_raises_regex(
        ValueError, "encoding ascii", post.measure, simple.NrrdReader(FileName=str(FILES / "ascii.nrrd"))
    )


def check_content_outranks_the_extension():
    for name in ("mesh.vtk", "mesh", "mesh.csv"):
        shutil.copy(FILES / "runA.vtu", name)
        assert post.open(name).GetXMLName() == "XMLUnstructuredGridReader"


def check_columns_are_a_table_unless_the_extension_is_a_formats():
    for name in ("forces.dat", "forces.xy", "forces"):
        pathlib.Path(name).write_text("1 2 3\n4 5 6\n7 8 9\n")
        assert post.open(name).GetXMLName() == "CSVReader"
    pathlib.Path("wing.obj").write_text("v 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n")
    assert post.open("wing.obj").GetXMLName() == "objreader"


def check_file_that_is_cut_short_is_refused():
    """Each of these crashes its reader, or is filled up with zeros."""
    ball = simple.Sphere()
    for name in ("ball.stl", "ball.ply"):
        simple.SaveData(name, ball)
    pages = [Image.new("L", (40, 40), shade) for shade in (1, 2, 3)]
    pages[0].save("stack.tif", save_all=True, append_images=pages[1:])
    rows = "".join(f"{x} {y} 1.5\n" for y in range(9) for x in range(9))
    pathlib.Path("zone.dat").write_text(f'VARIABLES = "X", "Y", "T"\nZONE I=9, J=9, F=POINT\n{rows}')
    assert post.points(post.open("stack.tif")).shape == (4800, 3) and post.values(post.open("zone.dat"), "T")[-1] == 1.5
    shutil.copy(FILES / "rotated.nrrd", ".")
    for name in ("amrex", "xdmf_split_fields", "wrf", "dicom_ct"):
        shutil.copytree(FILES / name, name)
    victims = {name: name for name in ("ball.stl", "ball.ply", "rotated.nrrd", "stack.tif", "zone.dat")}
    victims |= {name: name for name in ["wrf/wrfout_d01_2021-06-01.nc"]}
    victims |= {f"amrex/plt00010/{name}": "amrex" for name in ("Header", "Level_1/Cell_H", "Level_2/Cell_D_00000")}
    victims |= {"xdmf_split_fields/out.h5": "xdmf_split_fields", "dicom_ct/slice2.dcm": "dicom_ct"}
    for victim, path in victims.items():
        whole = pathlib.Path(victim).read_bytes()
        pathlib.Path(victim).write_bytes(whole[:-4] if victim.endswith(".dcm") else whole[: len(whole) // 2])
        assert_raises_regex(ValueError, "cut short", post.open, path)
        pathlib.Path(victim).write_bytes(whole)
