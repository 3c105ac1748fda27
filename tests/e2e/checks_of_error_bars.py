"""Runs in a plain pvpython: `post.convergence` against published values, and `post.signal` against known means."""

import pathlib

import numpy
import paraview_post as post
from numpy.testing import assert_allclose, assert_raises_regex
from paraview import simple

SHEDDING = pathlib.Path(__file__).parents[1] / "fixtures/runs/shed"
TIMES = numpy.linspace(0, 20, 2001)


def codes(answer):
    return [one["code"] for one in answer["caveats"]]


def check_convergence_gives_the_published_values_in_any_order():
    coarse = {"cells": [18000, 4500, 980], "dimension": 2}
    for values, meshes, verdict, expected in [
        ([6.063, 5.972, 5.863], {"cells": [18000, 8000, 4500], "dimension": 2}, "converging", [1.534, 6.1685, 0.02175]),
        ([10.788, 10.725, 10.605], coarse, "converging", [0.752, 10.8801, 0.01067]),
        ([6.0042, 5.9624, 6.0909], coarse, "oscillating", [1.508, 6.0269, 0.00472]),
        ([0.96178, 0.97050, 0.96854], {"sizes": [4, 1, 2]}, "converging", [1.786, 0.97130, 0.00103]),
    ]:
        found = post.convergence(values, **meshes)
        assert (found["verdict"], found["caveats"]) == (verdict, [])
        assert_allclose([found["order"], found["extrapolated"]], expected[:2], atol=6e-4)
        assert_allclose(found["gci"], expected[2], atol=6e-6)


def check_convergence_recovers_a_power_law_on_uneven_meshes():
    chance = numpy.random.default_rng(1)
    for _ in range(200):
        sizes, order = numpy.cumprod(chance.uniform(1.3, 3, chance.integers(3, 6))), chance.uniform(0.6, 3.5)
        found = post.convergence(7 + chance.normal() * sizes**order, sizes=sizes)
        assert_allclose([found["order"], found["extrapolated"]], [order, 7], rtol=1e-6)
        assert not found["caveats"]


def check_singular_quantity_diverges_and_gets_no_number():
    for sizes in ([1, 2, 4], [1, 1.5, 4.5]):
        for values in (100 - 9 * numpy.log(sizes), numpy.power(sizes, -0.5)):
            found = post.convergence(values, sizes=sizes)
            assert found["verdict"] == "diverging" and codes(found) == ["no_limit"]
            assert [found[key] for key in ("order", "extrapolated", "gci", "uncertainty")] == [None] * 4


def check_slight_refinement_and_an_implausible_order_are_doubts():
    assert codes(post.convergence([1, 1.21, 1.4641], sizes=[1, 1.1, 1.21])) == ["slight_refinement"]
    assert codes(post.convergence([1, 1.0001, 2], sizes=[1, 2, 4])) == ["implausible_order"]
    assert codes(post.convergence([1, 4, 16, 10], sizes=[1, 2, 4, 8])) == ["implausible_order"]


def check_two_meshes_are_too_few_and_bad_input_is_refused():
    assert post.convergence([1, 2], sizes=[1, 2])["verdict"] == "too_few"
    assert_raises_regex(ValueError, "dimension", post.convergence, [1, 2, 3], cells=[1, 8, 64])
    assert_raises_regex(ValueError, "of its own", post.convergence, [1, 2, 3], sizes=[1, 1, 2])


def correlated(chance, memory):
    noise = chance.normal(size=len(TIMES) + 500)
    return numpy.convolve(noise, memory ** numpy.arange(501), "valid") * (1 - memory**2) ** 0.5


KINDS = {
    "white noise": lambda chance: chance.normal(size=len(TIMES)),
    "correlated noise": lambda chance: correlated(chance, 0.9),
    "start-up": lambda chance: correlated(chance, 0.8) + 10 * numpy.exp(-TIMES),
    "two time scales": lambda chance: chance.normal(size=len(TIMES)) + 0.5 * correlated(chance, 0.95),
    "noisy wave": lambda chance: 3 * numpy.sin(chance.uniform(8, 20) * TIMES) + 0.5 * correlated(chance, 0.6),
}


def check_interval_covers_the_true_mean_in_90_to_99_per_cent():
    for kind, signal in KINDS.items():
        chance = numpy.random.default_rng(2)
        found = [post.signal(TIMES, 5 + signal(chance)) for _ in range(100)]
        covers = [abs(one["mean"] - 5) <= one["uncertainty"] for one in found if one["verdict"] == "settled"]
        assert len(covers) > 90 and 0.9 <= numpy.mean(covers) <= 0.99, (kind, len(covers), numpy.mean(covers))
        assert all((one["frequency"] is None) != (kind == "noisy wave") for one in found if one["verdict"] == "settled")


def check_wave_that_grows_is_taken_from_when_it_has_grown_also_at_uneven_times():
    times = numpy.sort(numpy.random.default_rng(3).uniform(0, 12, 900))
    found = post.signal(times, 2 + 0.4 * numpy.sin(2 * numpy.pi * 2.537 * times) / (1 + numpy.exp(9 - 3 * times)))
    assert_allclose([found["mean"], found["amplitude"], found["frequency"]], [2, 0.4, 2.537], rtol=2e-3)
    assert 3.8 < found["start"] < 6 and abs(found["frequency"] - 2.537) <= found["frequency_uncertainty"] < 0.002


def check_sparse_output_gives_no_frequency():
    times = numpy.arange(0, 12, 0.25)
    found = post.signal(times, numpy.sin(2 * numpy.pi * 2.537 * times))
    assert found["frequency"] is None and codes(found) == ["too_sparse"]


def check_signal_that_still_drifts_has_no_mean():
    noise = numpy.random.default_rng(4).normal(size=len(TIMES))
    wave = numpy.sin(9 * TIMES)
    for values in (0.1 * TIMES + noise, numpy.exp(-TIMES / 15), wave + 0.05 * TIMES, wave * (1 + 0.1 * TIMES)):
        found = post.signal(TIMES, values)
        assert (found["verdict"], found["mean"]) == ("drifting", None), found


def check_value_that_has_come_to_rest_is_settled_and_a_few_times_are_too_short():
    found = post.signal(TIMES, 3 - numpy.exp(-TIMES))
    assert found["verdict"] == "settled" and abs(found["mean"] - 3) <= found["uncertainty"] < 1e-5
    assert post.signal(TIMES, 0 * TIMES)["mean"] == 0 and post.signal([1, 2, 3], [4, 5, 4])["verdict"] == "too_short"


def check_vortex_shedding_against_the_solvers_history():
    table = post.history(SHEDDING, "coeffs")
    drag, lift = (post.signal(table["Time"], table[name]) for name in ("Cd", "Cl"))
    assert abs(drag["mean"] - 3.11031) < 1e-3 and drag["uncertainty"] < 2e-3 and abs(lift["frequency"] - 2.537) < 2e-3
    assert_allclose(drag["frequency"], 2 * lift["frequency"], rtol=1e-3)


def check_mean_over_time_is_not_settled_while_it_includes_the_start_up():
    clock = simple.PythonCalculator(simple.TimeSource(), Expression="0 * points[:, 0] + time_value", ArrayName="t")
    fine = simple.TemporalInterpolator(clock, DiscreteTimeStepInterval=0.02)
    rising = simple.PythonCalculator(fine, Expression="3 - exp(-30 * t)", ArrayName="f")
    whole, late = (post.measure(rising, "f", between=[start, 1]) for start in (0, 0.6))
    assert (whole["time_mean"]["verdict"], late["time_mean"]["verdict"]) == ("drifting", "settled")
    assert codes(whole) == ["start_up"] and not late["caveats"]
    assert_allclose(whole["signal"]["mean"]["mean"], 3, rtol=1e-6)
