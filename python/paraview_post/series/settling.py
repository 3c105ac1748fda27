"""Judges whether a signal has settled."""

from typing import Any

import numpy

from .. import caveats
from ..caveats import Caveat, caveat
from ..errors import require
from . import intervals
from .cycles import LEAST_CYCLES, Wave, best_wave, dominant_frequency

Answer = dict[str, Any]
FIELDS = "verdict start mean uncertainty frequency frequency_uncertainty amplitude cycles".split()
LEAST_SAMPLES, LEAST_INDEPENDENT, LEAST_IN_A_CYCLE = 12, 8, 4
MOST_SAMPLES = 200_000
# A change by less than these shares counts as none: of a steady value, and of a wave's amplitude.
OF_A_VALUE, OF_A_WAVE = 1e-4, 0.01


def evenly(times: Any, values: Any) -> tuple[Any, Any]:
    even = numpy.linspace(times[0], times[-1], min(len(times), MOST_SAMPLES))
    return even, numpy.interp(even, times, values)


def drifting(change: float, start: float, what: str = "It") -> tuple[Answer, list[Caveat]]:
    return {"verdict": "drifting"}, [
        caveat("drifting", f"{what} still changes, by {change:.3g} since the time {start:.4g}, so it has no mean yet.")
    ]


def too_short(reason: str) -> tuple[Answer, list[Caveat]]:
    return {"verdict": "too_short"}, [caveat("too_short", f"The signal is too short for an error bar: {reason}.")]


def without_period(times: Any, values: Any) -> tuple[Answer, list[Caveat]]:
    times, values = evenly(times, values)
    end = values[-max(len(values) // 5, 3) :]
    if (spread := float(numpy.ptp(end))) <= OF_A_VALUE * max(abs(end.mean()), numpy.ptp(values)) and (
        numpy.diff(end) * (end[-1] - end[0]) >= 0
    ).all():
        first = numpy.flatnonzero(numpy.append(True, abs(values - end[-1]) > spread))[-1]
        return {"verdict": "settled", "start": times[first], "mean": end[-1], "uncertainty": 2 * spread}, []
    first = intervals.end_of_start_up(values)
    # The rule stops as soon as the start-up's tail is lost in the noise, while that still shifts the mean.
    first = min(first + first // 2, max(first, len(values) // 2))
    if change := intervals.drift(values[first:]):
        return drifting(change, times[first])
    if len(values) - first < LEAST_SAMPLES:
        return too_short(f"after its start-up it has only {len(values) - first} times")
    if (count := intervals.independent_samples(values[first:])) < LEAST_INDEPENDENT:
        return too_short(f"after its start-up it has only {count:.0f} independent samples")
    return {
        "verdict": "settled",
        "start": times[first],
        "mean": values[first:].mean(),
        "uncertainty": intervals.half_width(values[first:]),
    }, []


def settled_cycles(times: Any, values: Any, wave: Wave) -> tuple[int, tuple[Answer, list[Caveat]] | None]:
    """How many cycles at the end are alike in their mean and their size, or else why the signal still drifts."""
    count = int((times[-1] - times[0]) * wave.frequency)
    places = times[-1] - numpy.arange(32 * count)[::-1] / (32 * wave.frequency)
    shape = wave.terms(places) @ wave.factors - wave.mean
    # Against the fitted wave, sparse samples do not make cycles look different.
    rest = numpy.interp(places, times, values - wave.terms(times) @ wave.factors)
    sizes = numpy.sqrt(((shape + rest).reshape(count, 32)).var(axis=1) * 2)
    alike = count
    for what, by_cycle in (("Its mean", rest.reshape(count, 32).mean(axis=1)), ("Its amplitude", sizes)):
        late = by_cycle[-max(count // 3, 3) :]
        is_steady_change = abs(numpy.sign(numpy.diff(late)).sum()) == len(late) - 1
        change = intervals.drift(late) if len(late) > 5 else (late[-1] - late[0]) * is_steady_change
        if abs(change) > 5 * OF_A_WAVE * wave.amplitude:
            return 0, drifting(change, times[-1] - len(late) / wave.frequency, what)
        noise = float(numpy.median(abs(numpy.diff(by_cycle[count // 3 :]))))
        is_other = abs(by_cycle - numpy.median(late))[: -len(late)] > max(4 * noise, OF_A_WAVE * wave.amplitude)
        # The start-up is a run of such cycles from the beginning, and no single one later on.
        early = numpy.flatnonzero(is_other & (is_other.cumsum() > 0.5 * numpy.arange(1, len(is_other) + 1)))
        alike = min(alike, count - 1 - early[-1]) if len(early) else alike
    return int(alike), None


def with_period(times: Any, values: Any, late: Any, guess: float) -> tuple[Answer, list[Caveat]]:
    wave = best_wave(times[late], values[late], guess)
    cycles, verdict = settled_cycles(times, values, wave)
    if verdict or cycles < LEAST_CYCLES:
        return verdict or too_short(f"it has only {cycles} cycles that are alike")
    kept = times >= (start := times[-1] - cycles / wave.frequency)
    times, values = times[kept], values[kept]
    wave = best_wave(times, values, wave.frequency)
    error = intervals.half_width(evenly(times, wave.residuals)[1])
    found = {"verdict": "settled", "start": start, "mean": wave.mean, "uncertainty": error}
    if (in_a_cycle := len(times) / cycles) < LEAST_IN_A_CYCLE:
        text = f"The output is too sparse for a frequency: with {in_a_cycle:.2g} samples in a cycle, "
        return found, [caveat("too_sparse", text + f"{wave.frequency:.3g} may be an alias of a higher one.")]
    halves = [
        best_wave(times[part], values[part], wave.frequency).frequency
        for part in numpy.array_split(numpy.arange(len(times)), 2)
    ]
    by_noise = (
        24**0.5 * 2 * wave.residuals.std() / (2 * numpy.pi * wave.amplitude * (times[-1] - start) * len(times) ** 0.5)
    )
    spread = max(by_noise, abs(halves[1] - halves[0]) / 2, 1e-6 * wave.frequency)
    return found | {
        "frequency": wave.frequency,
        "frequency_uncertainty": spread,
        "amplitude": wave.amplitude,
        "cycles": cycles,
    }, []


def judge(given_times: Any, given_values: Any) -> Answer:
    times, values = numpy.asarray(given_times, float), numpy.asarray(given_values, float)
    require(
        times.ndim == 1 and times.shape == values.shape,
        f"a signal has one number for each time, and not {values.shape} for {times.shape}",
    )
    require(numpy.isfinite(times).all() and numpy.isfinite(values).all(), "a signal's times and values must be finite")
    times, lasts = numpy.unique(times[::-1], return_index=True)  # Of a time that comes twice, the later run counts.
    values = values[::-1][lasts]
    if len(times) < LEAST_SAMPLES:
        found, doubts = too_short(f"it has only {len(times)} times")
    else:
        # The frequency is sought where the start-up is most likely over, and then in all of a short signal.
        for share in (0.5, 1):
            late = times >= times[-1] - share * (times[-1] - times[0])
            even, samples = evenly(times[late], values[late])
            varies = len(even) >= LEAST_SAMPLES and numpy.ptp(samples) > 1e-12 * abs(samples).max()
            if guess := varies and dominant_frequency(samples, even[1] - even[0]):
                break
        found, doubts = with_period(times, values, late, guess) if guess else without_period(times, values)
    plain = {key: value if isinstance(value, (str, int)) else float(value) for key, value in found.items()}
    return dict.fromkeys(FIELDS) | plain | caveats.as_fields(doubts)
