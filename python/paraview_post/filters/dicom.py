"""Reads DICOM slices one by one, and puts each at its own height."""

from typing import Any

import numpy
from vtkmodules.util.numpy_support import vtk_to_numpy
from vtkmodules.vtkCommonExecutionModel import vtkStreamingDemandDrivenPipeline as Pipeline
from vtkmodules.vtkIOImage import vtkDICOMImageReader

from .blocks import set_numbers
from .own_reader import files_of, is_first_piece, set_axes


def image_in(file: str) -> Any:
    reader = vtkDICOMImageReader()
    reader.SetFileName(file)
    reader.Update()
    return reader.GetOutput()


def describe(algorithm: Any, heights: list[float], spacing: list[float]) -> None:
    extent = [*image_in(files_of(algorithm)[0]).GetExtent()[:4], 0, len(heights) - 1]
    algorithm.GetOutputInformation(0).Set(Pipeline.WHOLE_EXTENT(), extent, 6)


def run(algorithm: Any, heights: list[float], spacing: list[float]) -> None:
    if is_first_piece(algorithm):
        images, output = list(map(image_in, files_of(algorithm))), algorithm.GetOutputDataObject(0)
        set_axes(
            output, [*(step * numpy.arange(count) for step, count in zip(spacing, images[0].GetDimensions())), heights]
        )
        values = numpy.concatenate([vtk_to_numpy(image.GetPointData().GetScalars()) for image in images])
        set_numbers(output.GetPointData(), "DICOMImage", values)
        output.GetPointData().SetActiveScalars("DICOMImage")
