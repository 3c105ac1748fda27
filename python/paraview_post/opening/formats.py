"""One record for each format: how to recognise it, its readers, its companion files, and its corrections."""

import dataclasses
import re
from typing import Callable

from . import companions, dicom, foam, images, meshes, netcdf, sizes, texts
from .plan import Facts, Head, Plan
from .tables.layout import looks_like_table

Test = Callable[[Head], bool]


@dataclasses.dataclass(frozen=True)
class Format:
    name: str
    recognises: Test
    # The readers that are known to take it, by their names in `paraview.simple`. Any other reader is first tried in
    # a process of its own, since a wrong one can crash ParaView.
    readers: str = ""
    is_fragile: bool = False  # Its own readers crash on a damaged file, so they are tried in that way too.
    companions: Callable[[Head], list[str]] = lambda head: []
    least_size: Callable[[Head], int] = lambda head: 0
    may_be_ahead: bool = False  # The index of a run that goes on may name files that are not there yet.
    prepare: Callable[[Plan, Head], None] = lambda plan, head: None
    # What a file says that its reader does not pass on. It also serves a reader that the user has made.
    describe: Callable[[list[Head]], Facts] | None = None
    advice: str = ""  # What to do if no reader takes it. {file}, {folder} and {stem} stand for paths in Python.
    is_data: bool = True  # If it is not, it is refused with the advice, whatever reader would take it.


def starts(*marks: bytes) -> Test:
    return lambda head: head.start.startswith(marks)


def holds(*marks: bytes) -> Test:
    return lambda head: any(mark in head.start for mark in marks)


def named(extensions: str) -> Test:
    return lambda head: head.has_extension(extensions)


def both(a: Test, b: Test) -> Test:
    return lambda head: a(head) and b(head)


def vtk_xml(kind: str, reader: str, **more: object) -> Format:
    pattern = re.compile(rf"""<VTKFile[^>]* type=["']{kind}["']""".encode())
    record = Format(f"VTK {kind}", lambda head: bool(pattern.search(head.start)), reader, prepare=texts.prepare_vtk_xml)
    return dataclasses.replace(record, **more)


def vtk_index(kind: str, reader: str, **more: object) -> Format:
    return vtk_xml(kind, reader, companions=companions.of_vtk_index, **more)


def compressed(mark: bytes, module: str) -> Format:
    code = f"import {module}, shutil; shutil.copyfileobj({module}.open({{file}}), open({{stem}}, 'wb'))"
    return Format(module, starts(mark), advice=f"it is compressed. Unpack it with `{code}`, and open what that gives")


def foreign(name: str, recognises: Test, advice: str) -> Format:
    return Format(name, recognises, advice=f"it is {name}{advice}", is_data=False)


def is_tecplot_text(head: Head) -> bool:
    return bool(re.search(rb"^\s*zone\b.*=", head.start, re.I | re.M))


def is_table(head: Head) -> bool:
    """Text with the extension of a format, such as .obj, can look much like a table, so this comes last."""
    is_meant = head.has_extension(".dat .out .log .plt .xy") and looks_like_table(head.text)
    return is_meant or head.has_extension(".csv .tsv .txt .tab")


IS_TIFF = starts(b"II*\0", b"MM\0*")
IS_NETCDF = starts(b"CDF\x01", b"CDF\x02", b"CDF\x05")
IS_NETCDF_OR_HDF5 = starts(b"CDF\x01", b"CDF\x02", b"CDF\x05", b"\x89HDF")
HDF5_ADVICE = "it is NetCDF or HDF5. Try the reader NetCDFReader, or describe its arrays in an XDMF file"
EXODUS_NAME = re.compile(r"\.(e|g|gen|exo|ex2|ex2v2|exii|exoii)(-s\.?\d+)?(\.\d+\.\d+)?$", re.I)

# The first that recognises a file counts. Content comes before extensions.
FORMATS = [
    Format(
        "OpenFOAM",
        lambda head: bool(foam.case_of(head.path)),
        "OpenFOAMReader",
        prepare=foam.prepare,
        describe=foam.describe,
    ),
    Format(
        "AMReX",
        meshes.is_amrex_folder,
        "AMReXBoxLibGridReader",
        prepare=meshes.prepare_amr,
        describe=meshes.describe_amrex,
        least_size=sizes.of_amrex,
    ),
    Format("DICOM", dicom.is_dicom_folder, "DICOMReaderdirectory", prepare=dicom.prepare, describe=dicom.describe),
    Format(
        "NIfTI",
        lambda head: head.path.name.lower().endswith((".nii", ".nii.gz")),
        "NIfTI",
        prepare=images.prepare_nifti,
    ),
    Format("legacy VTK", starts(b"# vtk DataFile"), "LegacyVTKReader", prepare=texts.prepare_legacy_vtk),
    *(
        vtk_xml(kind, f"XML{kind}Reader")
        for kind in ("UnstructuredGrid", "PolyData", "ImageData", "RectilinearGrid", "StructuredGrid", "Table")
    ),
    *(
        vtk_index(f"P{kind}", f"XMLPartitioned{kind.replace('PolyData', 'Polydata')}Reader")
        for kind in ("UnstructuredGrid", "PolyData", "ImageData", "RectilinearGrid", "StructuredGrid", "Table")
    ),
    vtk_xml("HyperTreeGrid", "HyperTreeGridReader"),
    vtk_index("vtkMultiBlockDataSet", "XMLMultiBlockDataReader"),
    vtk_index("vtkPartitionedDataSet", "XMLPartitionedDatasetReader"),
    vtk_index("vtkPartitionedDataSetCollection", "XMLPartitionedDatasetCollectionReader"),
    vtk_index("vtk(Non)?OverlappingAMR", "XMLUniformGridAMRReader", prepare=meshes.prepare_amr),
    vtk_index(
        "Collection",
        "PVDReader",
        may_be_ahead=True,
        prepare=texts.prepare_collection,
        describe=texts.describe_collection,
    ),
    # The newer reader takes a reference to binary data for the name of a file.
    Format(
        "XDMF with references",
        both(holds(b"<Xdmf"), both(holds(b"Reference="), holds(b'"Binary"'))),
        "XDMFReader",
        companions=companions.of_xdmf,
    ),
    Format("XDMF", holds(b"<Xdmf"), "Xdmf3ReaderS", companions=companions.of_xdmf),
    Format("VTKHDF", both(starts(b"\x89HDF"), holds(b"VTKHDF")), "VTKHDFReader", least_size=sizes.of_hdf5),
    Format("CGNS", named(".cgns"), "CGNSSeriesReader", prepare=meshes.prepare_cgns),
    Format(
        "Exodus",
        both(IS_NETCDF_OR_HDF5, lambda head: bool(EXODUS_NAME.search(head.path.name))),
        "IOSSReader ExodusIIReader",
        describe=meshes.describe_exodus,
        least_size=sizes.of_netcdf,
    ),
    # The readers for special grids say that they take any NetCDF file, so they come first only for those grids.
    Format("NetCDF on a special grid", both(IS_NETCDF_OR_HDF5, holds(b"ncol", b"UGRID")), advice=HDF5_ADVICE),
    Format(
        "NetCDF",
        lambda head: IS_NETCDF(head) or both(IS_NETCDF_OR_HDF5, named(".nc .nc4 .ncdf .cdf"))(head),
        "NetCDFReader",
        prepare=netcdf.prepare,
        describe=netcdf.describe,
        least_size=sizes.of_netcdf,
    ),
    Format("HDF5", IS_NETCDF_OR_HDF5, least_size=sizes.of_hdf5, advice=HDF5_ADVICE),
    Format(
        "NRRD",
        starts(b"NRRD"),
        "NrrdReader",
        companions=companions.of_header,
        least_size=sizes.of_nrrd,
        prepare=images.prepare_nrrd,
        describe=images.describe_nrrd,
    ),
    Format(
        "MetaImage",
        named(".mhd .mha"),
        "MetaFileSeriesReader",
        companions=companions.of_header,
        prepare=images.prepare_meta_image,
    ),
    Format("raw volume", named(".raw"), "ImageReader", prepare=images.prepare_raw_volume),
    Format("PNG", starts(b"\x89PNG"), "PNGSeriesReader"),
    Format("JPEG", starts(b"\xff\xd8\xff"), "JPEGSeriesReader"),
    # GDAL's reader knows where a GeoTIFF lies, but reads only one page of any other TIFF.
    Format(
        "GeoTIFF",
        both(IS_TIFF, holds(b"\xaf\x87\x03\x00", b"\x87\xaf\x00\x03")),
        "GDALRasterReader TIFFSeriesReader",
        least_size=sizes.of_tiff,
    ),
    Format("TIFF", IS_TIFF, "TIFFSeriesReader", least_size=sizes.of_tiff),
    Format("PLY", starts(b"ply\n", b"ply\r"), "PLYReader", is_fragile=True),
    Format("STL", named(".stl"), "STLReader", least_size=sizes.of_stl),
    Format("OBJ", named(".obj"), "WavefrontOBJReader"),
    Format("EnSight", named(".case .encas"), "EnSightReader", is_fragile=True, companions=companions.of_header),
    Format("Enzo", named(".hierarchy .boundary"), "EnzoReader", is_fragile=True, prepare=meshes.prepare_amr),
    Format("FLASH", named(".flash"), "FlashReader", is_fragile=True, prepare=meshes.prepare_amr),
    Format("PLOT3D", meshes.is_plot3d, "PLOT3DReader", is_fragile=True, prepare=meshes.prepare_plot3d),
    Format(
        "LS-DYNA",
        lambda head: head.path.name.endswith("d3plot"),
        "LSDynaReader",
        is_fragile=True,
        describe=meshes.describe_d3plot,
    ),
    Format("binary Tecplot", starts(b"#!TDV"), "VisItTecplotBinaryReader", is_fragile=True),
    compressed(b"\x1f\x8b", "gzip"),
    compressed(b"BZh9", "bz2"),
    compressed(b"\xfd7zXZ", "lzma"),
    foreign(
        "a spreadsheet or another office document",
        both(starts(b"PK\x03\x04"), holds(b"[Content_Types].xml", b"opendocument")),
        "; save it as CSV",
    ),
    Format(
        "zip",
        starts(b"PK\x03\x04"),
        advice="it is compressed. Unpack it with `import shutil; shutil.unpack_archive({file}, {folder}, 'zip')`, and "
        "open what that gives",
    ),
    foreign(
        "a ParaView state",
        lambda head: b"<ServerManagerState" in head.start or head.has_extension(".pvsm"),
        ", not data. Run `LoadState({file})`, which adds its sources and replaces the views",
    ),
    foreign(
        "a Gmsh mesh",
        starts(b"$MeshFormat"),
        ". Run `LoadDistributedPlugin('GmshIO')` if this ParaView has that plugin, and open it with the reader "
        "GmshReader; else save it from Gmsh as .vtk",
    ),
    foreign("a CalculiX result", named(".frd"), ", which ParaView cannot read. Convert it to .vtu with ccx2paraview"),
    Format("Tecplot", is_tecplot_text, "TecplotReader", prepare=texts.prepare_tecplot),
    Format("table", is_table, "CSVReader", prepare=texts.prepare_table),
    Format("unknown", lambda head: True),
]
SERIES = Format("series", named(".series"), companions=companions.of_series, may_be_ahead=True)
BY_NAME = {record.name: record for record in FORMATS}


def recognise(head: Head) -> Format:
    return next(record for record in FORMATS if record.recognises(head))


def of_reader(reader: str, recognised: Format | None = None) -> Format:
    """The record that knows this reader, and so has its corrections."""
    records = [recognised, *FORMATS] if recognised else FORMATS
    return next((record for record in records if reader in record.readers.split()), BY_NAME["unknown"])
