import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal

import motes

COUNT = 20_000


def cloud(kind, count=COUNT, seed=1):
    random = np.random.default_rng(seed)
    if kind == "disc":
        return random.normal(size=(count, 2))
    points = random.normal(size=(count, 3)) * random.lognormal(size=(count, 1))
    return points if kind == "sphere" else 0.02 * points + random.normal(size=(20, 3))[np.arange(count) % 20]


def brute_force(position, mass, softening, points, are_bodies):
    offset = position - points[:, None]
    squared = (offset**2).sum(axis=2) + softening**2
    if are_bodies:
        np.fill_diagonal(squared, np.inf)
    return ((mass * squared**-1.5)[..., None] * offset).sum(axis=1), -(mass * squared**-0.5).sum(axis=1)


def median_errors(position, mass, softening, tolerance, targets=None):
    points = position if targets is None else targets
    pulls, depths = brute_force(position, mass, softening, points[:200], targets is None)
    arguments = position, mass, softening, tolerance
    error = motes.accelerations(*arguments, targets=targets)[:200] - pulls
    of_potential = motes.potentials(*arguments, targets=targets)[:200] / depths - 1
    return np.median(np.linalg.norm(error, axis=1) / np.linalg.norm(pulls, axis=1)), np.median(abs(of_potential))


@pytest.mark.parametrize("tolerance", [1e-2, 1e-3, 1e-4, 1e-6])
@pytest.mark.parametrize("kind", ["sphere", "disc", "clumps"])
def test_the_error_is_near_the_tolerance(kind, tolerance):
    mass = np.random.default_rng(2).uniform(0.5, 2, COUNT)
    of_acceleration, of_potential = median_errors(cloud(kind), mass, 0.002, tolerance)
    assert of_acceleration < 2 * tolerance and of_potential < tolerance


@pytest.mark.parametrize("count", [200, 50_000])
@pytest.mark.parametrize("scale", [1, 30])
def test_targets_may_be_few_or_many_and_near_or_far(count, scale):
    assert max(median_errors(cloud("sphere"), 1.0, 0.0, 1e-3, scale * cloud("sphere", count, 3))) < 2e-3


def test_most_bodies_may_be_massless():
    mass = (np.arange(3 * COUNT) % 3 == 0).astype(float)
    assert max(median_errors(cloud("sphere", 3 * COUNT), mass, 0.01, 1e-3)) < 2e-3


def test_any_units_and_any_origin_will_do():
    position = cloud("sphere", 3000)
    plain = motes.accelerations(position, 1, 0.01)
    assert_array_equal(motes.accelerations(position * 2.0**70, 2.0**140, 0.01 * 2.0**70), plain)
    moved = motes.accelerations(position + 1e9, 1, 0.01)
    assert np.median(np.linalg.norm(moved - plain, axis=1) / np.linalg.norm(plain, axis=1)) < 2e-3
    position, mass, g = [[0, 0], [1.496e11, 0]], [1.989e30, 1], 6.674e-11
    assert_allclose(
        motes.accelerations(position, mass, g=g)[:, 0], np.array([1, -1.989e30]) * g / 1.496e11**2, rtol=1e-6
    )
    assert_allclose(motes.potentials(position, mass, 1, g=g), np.array([1, 1.989e30]) * -g / 1.496e11)


@pytest.mark.parametrize("far", [1e4, 1e9, -1e15, 1e30])
def test_a_stray_or_a_far_target_costs_the_others_nothing(far):
    position = cloud("sphere", 3000) + 1e5
    strayed = np.vstack([position, [far, far, far]])
    assert max(median_errors(strayed, 1.0, 0.3, 1e-3) + median_errors(position, 1.0, 0.3, 1e-3, strayed)) < 2e-3


def test_every_backend_gives_the_bits_of_a_simulation():
    position = cloud("sphere", 2500)
    gravity = {"type": "gravity", "solver": "multipole", "softening": {"type": "plummer", "length": 0.01}}
    scene = {"dt": 0.01, "dimensions": 3, "bodies": {"position": position}, "forces": [gravity]}
    expected = motes.Simulation(scene).accelerations()
    for place in {}, {"threads": 1}, {"threads": 3}, {"backend": "embedded"}, {"backend": "gpu"}:
        assert_array_equal(motes.accelerations(position, 1, 0.01, **place), expected)


def test_the_edges():
    assert motes.accelerations(np.empty((0, 3)), 1).shape == (0, 3) and motes.potentials(np.empty((0, 2)), 1).shape == (
        0,
    )
    assert_array_equal(motes.accelerations(np.ones((3000, 2)), 1), 0)
    assert_array_equal(motes.potentials(np.ones((3000, 2)), 1, 0.5), -2 * 2999)
    assert_array_equal(motes.potentials([[1, 1], [1, 1]], [1, 0]), 0)
    assert_array_equal(motes.accelerations([[1, 2]], 0, targets=[[0, 0]]), 0)
    assert motes.potentials([0, 0], 3, targets=[0, 2]) == -1.5


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({"position": np.zeros((3, 5))}, "position: expected the shape"),
        ({"mass": [1, -1]}, "mass, row 1: must be zero or more"),
        ({"mass": [1, 1, 1]}, "mass: it has 3 rows"),
        ({"targets": [[0, 0], [np.nan, 0]]}, "targets, row 1"),
        ({"targets": [[0, 0, 0]]}, "targets: expected the shape"),
        ({"tolerance": 0.5}, "tolerance"),
        ({"softening": -1}, "softening"),
        ({"precision": "half"}, "precision"),
        ({"mass": [1, 1e-30], "precision": "f32"}, "too wide"),
    ],
)
def test_a_mistake_is_named(arguments, message):
    with pytest.raises(motes.InputError, match=message):
        motes.accelerations(**{"position": np.eye(2), "mass": 1} | arguments)
