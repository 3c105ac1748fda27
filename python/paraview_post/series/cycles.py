"""Fits a periodic signal by least squares, which takes uneven times as they are."""

from typing import Any

import numpy

HARMONICS, PADDING = 4, 8
LEAST_CYCLES = 2.5
PROMINENCE = 50  # Of a peak over the spectrum around it. Noise alone hardly ever reaches that.


class Wave:
    def __init__(self, times: Any, values: Any, frequency: float) -> None:
        self.times, self.frequency = times, frequency
        # A harmonic beyond the sampling's limit could pass for a constant.
        count = int(numpy.clip(0.45 * (len(times) - 1) / (frequency * (times[-1] - times[0])), 1, HARMONICS))
        self.orders = numpy.arange(1, count + 1)
        terms = self.terms(times)
        self.factors = numpy.linalg.lstsq(terms.T @ terms, terms.T @ values, rcond=None)[0]
        self.residuals = values - terms @ self.factors
        self.mean = float(self.factors[0])

    def terms(self, times: Any) -> Any:
        phases = 2 * numpy.pi * self.frequency * numpy.outer(times - self.times[0], self.orders)
        return numpy.column_stack([numpy.ones(len(times)), numpy.cos(phases), numpy.sin(phases)])

    @property
    def amplitude(self) -> float:
        """Half of the distance from trough to crest."""
        return float(numpy.ptp(self.terms(numpy.linspace(0, 1, 721) / self.frequency) @ self.factors) / 2)


def best_wave(times: Any, values: Any, guess: float) -> Wave:
    """Narrows the frequency down from within half a cycle of the whole."""
    low, high = (guess + sign * 0.3 / (times[-1] - times[0]) for sign in (-1, 1))
    for _ in range(28):
        left, right = high - 0.618 * (high - low), low + 0.618 * (high - low)
        is_left = Wave(times, values, left).residuals.var() < Wave(times, values, right).residuals.var()
        low, high = (low, right) if is_left else (left, high)
    return Wave(times, values, (low + high) / 2)


def dominant_frequency(samples: Any, step: float) -> float | None:
    """Of evenly spaced samples, if one stands out."""
    places = numpy.linspace(-1, 1, len(samples))
    deviations = samples - samples.mean() - places * (places * samples).sum() / (places**2).sum()
    power = abs(numpy.fft.rfft(deviations * numpy.hanning(len(samples)), PADDING * len(samples))) ** 2
    peak = int(power.argmax())
    frequency = peak / (PADDING * len(samples) * step)
    if peak < LEAST_CYCLES * PADDING:
        return None
    reach = min(peak, 20 * PADDING)
    is_prominent = peak >= 8 * PADDING and power[peak] > PROMINENCE * numpy.median(power[peak - reach : peak + reach])
    explained = 1 - Wave(step * numpy.arange(len(samples)), deviations, frequency).residuals.var() / deviations.var()
    return frequency if is_prominent or explained > 0.85 else None
