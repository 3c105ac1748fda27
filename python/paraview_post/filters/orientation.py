"""Turns an image as its header says. The MetaImage and NRRD readers leave that out."""

from typing import Any

import numpy


def run(algorithm: Any, axes: list[list[float]]) -> None:
    """`axes` has the direction of each of the image's axes."""
    output = algorithm.GetOutputDataObject(0)
    output.ShallowCopy(algorithm.GetInputDataObject(0, 0))
    output.SetSpacing(numpy.abs(output.GetSpacing()))
    output.SetDirectionMatrix((numpy.transpose(axes) / numpy.linalg.norm(axes, axis=1)).ravel().tolist())
