"""Judges how an OpenFOAM run has ended, from the end of its log, or else from its table of residuals."""

import math
import pathlib
import re
from typing import Any, NamedTuple

from . import files, foam_histories
from .foam_dictionary import NUMBER, entry, matching, quantity_in

STEP = re.compile(r"^(?:Time =|Iteration:) ([-+.\de]+)s?\s*$", re.MULTILINE)
SOLVE = re.compile(r"Solving for ([^\s,]+), Initial residual = (\([^)]*\)|[^\s,]+)")
REGION = re.compile(r"^Solving for \w+ region (\S+)", re.MULTILINE)
CONTINUITY = re.compile(r"continuity errors.*?sum local = ([^\s,]+)")
CRASH = re.compile(r"sigFpe::sigHandler|Floating point exception(?! trapping)|Negative initial temperature")
# A residual is good enough below the first, whatever the case asks for. The second holds where it asks for nothing.
ALWAYS_ENOUGH, USUAL_TARGET = 1e-6, 1e-4
LARGEST_CONTINUITY_ERROR = 1e6


class LastStep(NamedTuple):
    time: float
    residuals: dict[str, float]  # By equation, that of the step's first solve.
    file: str
    says_converged: bool = False
    trouble: str = ""


@files.remembered
def last_step_in(log: pathlib.Path) -> LastStep | None:
    text = files.tail(log)
    times, blocks = (pieces := STEP.split(text))[1::2], pieces[2::2]
    steps = [(float(time), block) for time, block in zip(times, blocks) if SOLVE.search(block)]
    finished = [step for step in steps if "ExecutionTime" in step[1]]
    if not steps:
        return None
    time, block = (finished or steps)[-1]
    residuals: dict[str, float] = {}
    for of_region in REGION.split(block)[::2]:
        for name, values in dict(SOLVE.findall(of_region)[::-1]).items():
            for axis, value in zip("xyz" if values[0] == "(" else [""], foam_histories.numbers_in(values)):
                residuals[name + axis] = max(value, residuals.get(name + axis, 0))
    errors = [float(error) for error in CONTINUITY.findall(block) if NUMBER.fullmatch(error)]
    ending = text[text.rfind(block) :]
    trouble = (
        f"the solver crashed after the time {time:g}"
        if CRASH.search(ending)
        else f"the continuity error is {errors[-1]:.2g} at the time {time:g}"
        if errors and not errors[-1] < LARGEST_CONTINUITY_ERROR
        else ""
    )
    return LastStep(time, residuals, log.name, " solution converged in " in ending, trouble)


def last_step_in_table(case: pathlib.Path) -> LastStep | None:
    for name, parts in foam_histories.parts_by_name(case).items():
        if name.endswith(("/solverInfo", "/residuals")) and len((table := foam_histories.joined(parts)).times):
            columns = list(table.columns.items())[1:]
            initial = {key.removesuffix("_initial"): values for key, values in columns if key.endswith("_initial")}
            residuals = {key: float(values[-1]) for key, values in (initial or dict(columns)).items()}
            return LastStep(float(table.times[-1]), residuals, str(table.file.relative_to(case)))
    return None


def unmet(residuals: dict[str, float], targets: Any, is_wedge: bool) -> dict[str, tuple[float, float]]:
    """By equation, the residual and its target. A wedge's velocity around the axis is noise, and never settles."""
    if is_wedge and {"Ux", "Uy", "Uz"} <= residuals.keys():
        around = max(("Ux", "Uy", "Uz"), key=residuals.__getitem__)
        residuals = {name: value for name, value in residuals.items() if name != around}
    found = {}
    for name, residual in residuals.items():
        target = matching(targets, name) or matching(targets, re.sub("[xyz]+$", "", name))
        target = quantity_in(entry(target, "tolerance") or target)
        target = target if isinstance(target, float) else math.inf if targets else USUAL_TARGET
        if residual > max(target, ALWAYS_ENOUGH):
            found[name] = residual, target
    return found


def last_step_of(case: pathlib.Path, last_time: float) -> LastStep | None:
    """Only a log or a table that reaches the last written time tells of this run."""
    steps = (step for step in map(last_step_in, files.logs_in(case)) if step and step.time >= last_time * (1 - 1e-5))
    step = next(steps, None) or last_step_in_table(case)
    return step if step and step.time >= last_time * (1 - 1e-5) else None


def judge(
    step: LastStep | None, is_steady: bool | None, last_time: float, targets: Any, is_wedge: bool
) -> tuple[str, str]:
    """Gives the verdict and its reason. `targets` are the case's residualControl."""
    if step and (broken := [name for name, value in step.residuals.items() if not math.isfinite(value)]):
        return "diverged", f"the residual of {broken[0]} is no number at the time {step.time:g} ({step.file})"
    if step and step.trouble:
        return "diverged", f"{step.trouble} ({step.file})"
    if is_steady is False:
        return "transient", f"it is written up to the time {last_time:g}"
    if step and step.says_converged:
        return "converged", f"it met its residual targets in {step.time:g} iterations ({step.file})"
    if not step or is_steady is None:
        reason = (
            "fvSchemes does not tell whether it is steady"
            if step
            else "no log or table of residuals reaches its last time"
        )
        return "unknown", reason
    if open_ones := unmet(step.residuals, targets, is_wedge):
        name, (residual, target) = max(open_ones.items(), key=lambda one: one[1][0] / max(one[1][1], ALWAYS_ENOUGH))
        asked = "its target is" if targets else "the usual target is"
        return (
            "not_converged",
            f"at iteration {step.time:g}, {name} has the residual {residual:.2g}; {asked} {target:g} ({step.file})",
        )
    return "converged", f"its residuals are within their targets at iteration {step.time:g} ({step.file})"
