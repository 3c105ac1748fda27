"""Reads a NIfTI image with VTK's reader, which ParaView does not offer, and applies its scaling and its matrix."""

from typing import Any

import numpy
from vtkmodules.util.numpy_support import numpy_to_vtk, vtk_to_numpy
from vtkmodules.vtkCommonExecutionModel import vtkStreamingDemandDrivenPipeline as Pipeline
from vtkmodules.vtkIOImage import vtkNIFTIImageReader

from .own_reader import files_of, is_first_piece


def reader_of(algorithm: Any) -> Any:
    reader, path = vtkNIFTIImageReader(), files_of(algorithm)[0]
    if not reader.CanReadFile(path):
        raise ValueError(f"{path} is missing, or is no NIfTI file")
    reader.SetFileName(path)
    reader.SetTimeAsVector(True)
    reader.UpdateInformation()
    return reader


def describe(algorithm: Any) -> None:
    algorithm.GetOutputInformation(0).Set(Pipeline.WHOLE_EXTENT(), reader_of(algorithm).GetDataExtent(), 6)


def run(algorithm: Any) -> None:
    reader, output = reader_of(algorithm), algorithm.GetOutputDataObject(0)
    if not is_first_piece(algorithm):
        return
    reader.Update()
    output.ShallowCopy(reader.GetOutput())
    if reader.GetRescaleSlope() and (reader.GetRescaleSlope(), reader.GetRescaleIntercept()) != (1, 0):
        stored = output.GetPointData().GetScalars()
        scaled = numpy_to_vtk(vtk_to_numpy(stored) * reader.GetRescaleSlope() + reader.GetRescaleIntercept(), deep=True)
        scaled.SetName(stored.GetName())
        output.GetPointData().SetScalars(scaled)
    if placing := reader.GetSFormMatrix() or reader.GetQFormMatrix():
        matrix = numpy.array([[placing.GetElement(row, column) for column in range(4)] for row in range(3)])
        matrix[abs(matrix) < 1e-6] = 0  # The header's quaternion has only seven digits.
        output.SetOrigin(matrix @ [*output.GetOrigin(), 1])
        output.SetDirectionMatrix(matrix[:, :3].ravel().tolist())
