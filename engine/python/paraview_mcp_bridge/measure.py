"""The distribution of an array. ParaView bins it where the data is; only the counts come here."""

import bisect
import itertools
from typing import Any

from paraview import servermanager

from . import compat, hints

PERCENTILES = (1, 5, 10, 25, 50, 75, 90, 95, 99)
FINE_BINS = 2000
ASSOCIATIONS = {"points": 0, "cells": 1, "rows": 6}


def count_in_bins(source: Any, array: str, association: str, component: int, bins: int) -> list[int]:
    histogram = servermanager.ProxyManager().NewProxy("filters", "ExtractHistogram")
    histogram.GetProperty("Input").AddInputConnection(source, 0)
    servermanager.vtkSMPropertyHelper(histogram, "SelectInputArray").SetInputArrayToProcess(
        ASSOCIATIONS[association], array
    )
    servermanager.vtkSMPropertyHelper(histogram, "Component").Set(component)
    servermanager.vtkSMPropertyHelper(histogram, "BinCount").Set(bins)
    histogram.UpdateVTKObjects()
    try:
        histogram.UpdatePipeline(servermanager.ParaViewPipelineController().FindTimeKeeper(source.GetSession()).Time)
        counts = servermanager.Fetch(compat.wrap(histogram), 0).GetColumnByName("bin_values")
        return [int(counts.GetTuple1(index)) for index in range(counts.GetNumberOfTuples())]
    finally:
        histogram.GetProperty("Input").RemoveAllProxies()


def statistics(
    source: int, arrays: dict[str, Any], array: str, association: str, component: int, bins: int
) -> dict[str, Any]:
    groups = [group for group in ASSOCIATIONS if association in ("any", group) and group in arrays]
    group = next((group for group in groups if array in arrays[group]), None)
    if group is None:
        raise ValueError(
            f"there is no array '{array}'." + hints.offer(array, (name for g in groups for name in arrays[g]))
        )
    proxy = servermanager.ActiveConnection.Session.GetRemoteObject(source)
    information = proxy.GetDataInformation().GetArrayInformation(array, ASSOCIATIONS[group])
    components = information.GetNumberOfComponents()
    if component >= components:
        raise ValueError(f"'{array}' has {components} components, counted from 0")
    component = 0 if components == 1 else component
    low, high = information.GetComponentFiniteRange(component)
    if low > high:
        raise ValueError(f"'{array}' holds no numbers")

    per_bin = FINE_BINS // bins
    counts = count_in_bins(proxy, array, group, components if component < 0 else component, per_bin * bins)
    cumulative = list(itertools.accumulate(counts))

    def value_at(fraction: float) -> float:
        return float(f"{low + (high - low) * fraction:.6g}")

    def percentile(percent: int) -> float:
        wanted = cumulative[-1] * percent / 100
        index = bisect.bisect_left(cumulative, wanted)
        return value_at((index + 1 - (cumulative[index] - wanted) / max(counts[index], 1)) / len(counts))

    return {
        "array": array,
        "association": group,
        "component": "magnitude" if component < 0 else component,
        "count": cumulative[-1],
        "range": [low, high],
        "percentiles": {f"{percent:02}": percentile(percent) for percent in PERCENTILES},
        "bin_edges": [value_at(index / bins) for index in range(bins + 1)],
        "bin_counts": [sum(counts[start : start + per_bin]) for start in range(0, len(counts), per_bin)],
    }


def percentiles(source: int, port: int, array: str, association: int, component: int) -> list[float]:
    proxy = servermanager.ActiveConnection.Session.GetRemoteObject(source)
    information = proxy.GetDataInformation(port).GetArrayInformation(array, association)
    low, high = information.GetComponentFiniteRange(component)
    column = information.GetNumberOfComponents() if component < 0 else component
    counts = list(itertools.accumulate(count_in_bins(proxy, array, list(ASSOCIATIONS)[association], column, 50_000)))
    return [low + (high - low) * (bisect.bisect_left(counts, counts[-1] * p / 100) + p / 100) / 50_000 for p in range(101)]
