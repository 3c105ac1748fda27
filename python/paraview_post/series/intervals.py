"""How far the mean of evenly spaced, correlated samples may be from the true one."""

from typing import Any

import numpy

BATCHES, STUDENTS_T = 10, 2.262  # The second is the factor for 95% with that many.
MOST_LAGS = 20


def long_run_variance(samples: Any) -> float:
    """The variance of the mean times the count, by the autoregressive model that Akaike's criterion prefers."""
    count, deviations = len(samples), samples - samples.mean()
    lags = range(min(MOST_LAGS, count // 8) + 1)
    covariances = numpy.array([(deviations[lag:] * deviations[: count - lag]).sum() / count for lag in lags])
    factors, variance = numpy.zeros(0), float(covariances[0])
    candidates = []
    for lag in lags:  # This is Levinson's recursion.
        if lag:
            last = (covariances[lag] - factors @ covariances[lag - 1 : 0 : -1]) / variance
            factors, variance = numpy.append(factors - last * factors[::-1], last), variance * (1 - last**2)
        if not variance > 0:
            break
        candidates.append((count * numpy.log(variance) + 2 * lag, variance / (1 - factors.sum()) ** 2))
    return float(min(candidates, default=(0, 0))[1])


def independent_samples(samples: Any) -> float:
    variance = long_run_variance(samples)
    return float(len(samples) * samples.var() / variance) if variance else len(samples)


def half_width(samples: Any) -> float:
    """Of the 95% interval. Batches are too sure of a slow signal, and the model of one with several time scales."""
    means = [batch.mean() for batch in numpy.array_split(samples, min(BATCHES, len(samples)))]
    by_batches = STUDENTS_T * numpy.std(means, ddof=1) / len(means) ** 0.5
    by_model = (1.96 + 5 / max(independent_samples(samples), 2)) * (long_run_variance(samples) / len(samples)) ** 0.5
    return float(max(by_batches, by_model))


def end_of_start_up(samples: Any) -> int:
    """The index from which the mean has its least error, by White's marginal standard error rule."""
    backwards = (samples - samples[len(samples) // 2 :].mean())[::-1]
    counts = numpy.arange(1, len(samples) + 1)
    errors = ((backwards**2).cumsum() / counts - (backwards.cumsum() / counts) ** 2) / counts
    return int(errors[::-1][: 3 * len(samples) // 5].argmin())


def drift(samples: Any) -> float:
    """The change of a fitted line over all samples if chance does not explain it, else 0."""
    places = numpy.linspace(-0.5, 0.5, len(samples))
    slope = float((places * samples).sum() / (places**2).sum())
    return slope if abs(slope) > 1.8 * 12**0.5 * half_width(samples - slope * places) else 0
