import re
import tomllib
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose, assert_array_equal

import motes

RANDOM = np.random.default_rng(1)
POSITION = RANDOM.integers(-50, 50, (20, 3)).astype(float)
MASS = RANDOM.integers(1, 9, 20).astype(float)


def world(*groups, **keys):
    return motes.Simulation({"dt": 0.01, "dimensions": 3, "precision": "f64", "bodies": list(groups)} | keys)


@pytest.mark.filterwarnings("ignore:sand, .* will be inaccurate")
@pytest.mark.parametrize("name", motes.scenes())
def test_each_built_in_scene_has_the_hash_of_the_command(name, summary):
    simulation = motes.Simulation(name)
    steps = 1 if len(simulation) > 100_000 else 5
    simulation.step(steps)
    assert simulation.hash == summary(name, "--steps", steps)["hash"]


def test_a_file_its_dict_and_their_changes_are_one_scene(summary):
    text = """dt = 0.01
        seed = 18446744073709551615
        bodies = [{ shape = "disc", count = 50, velocity = [1, 0] }]
        forces = [{ type = "formula", potential = "z1 * x^2 + a * y", parameters = { z1 = 1, a = 2 } }, { type = "drag", rate = 1 }]"""
    Path("a b.toml").write_text(text)
    changes = {"bodies.0.count": np.int16(70), "forces.1": None}
    for scene in "a b.toml", Path("a b.toml"), tomllib.loads(text):
        simulation = motes.Simulation(scene, changes)
        simulation.step(10)
        simulation.write_checkpoint("saved")
        simulation.step(10)
        options = "--set", "bodies.0.count=70", "--set", "forces.1=", "--resume", "saved"
        assert simulation.hash == summary("a b.toml", "--steps", 20, *options)["hash"]


def unaligned(array):
    return np.frombuffer(b"." + array.tobytes(), offset=1).reshape(array.shape)


@pytest.mark.parametrize(
    "form",
    [
        np.asfortranarray,
        unaligned,
        np.ndarray.tolist,
        lambda array: np.repeat(array, 3, axis=0)[::3],
        lambda array: array[::-1].copy()[::-1],
        lambda array: (pd.DataFrame if array.ndim == 2 else pd.Series)(array),
        *[
            lambda array, dtype=dtype: array.astype(dtype)
            for dtype in ["f2", ">f4", "i1", ">i8", np.longdouble, object]
        ],
    ],
)
def test_any_dtype_order_or_stride_will_do(form):
    simulation = world({"position": form(POSITION), "mass": form(MASS)})
    simulation.velocity = form(POSITION)
    assert_array_equal([simulation.position, simulation.velocity], [POSITION] * 2)
    assert_array_equal(simulation.mass, MASS)
    assert_array_equal(motes.accelerations(form(POSITION), form(MASS)), motes.accelerations(POSITION, MASS))


def spoilt(array, value):
    array = array.copy()
    array[7] = value
    return array


@pytest.mark.parametrize(
    ("group", "message"),
    [
        ({"position": POSITION[:, :2]}, "bodies.0.position: expected the shape (n, 3), but found (20, 2)"),
        ({"position": spoilt(POSITION, np.nan)}, "bodies.0.position, row 7: must be finite, not nan"),
        ({"mass": np.ma.masked_equal(spoilt(MASS, 0), 0)}, "bodies.0.mass, row 7: must be finite"),
        ({"position": POSITION, "mass": MASS[1:]}, "bodies.0.mass: it has 19 rows, and there are 20"),
        ({"mass": spoilt(MASS, -1)}, "bodies.0.mass: row 7: mass must be positive"),
        ({"x": spoilt(MASS, 1e99)}, "bodies.0.x: row 7:"),
        ({"kind": spoilt(MASS, 0.5)}, "bodies.0.kind: row 7:"),
        ({"id": spoilt(np.arange(20), 3)}, "bodies.0.id: row 7:"),
        ({"mass": MASS + 1j}, "bodies.0.mass: expected real numbers"),
        ({"position": [[1, 2, 3], [1]]}, "bodies.0.position: expected real numbers"),
        ({"position": POSITION, "x": MASS}, "bodies.0.x: it is also given"),
        ({"position": POSITION, "mas": MASS}, "bodies.0.mas: unknown key; did you mean"),
        ({"shape": "ball", "count": 5, "mass": MASS}, "bodies.0.mass: it has 20 values, and the group has 5"),
        ({"a": MASS}, "bodies.0.a: needs a `primary`"),
        ({"shape": object()}, "bodies.0.shape: a scene cannot hold"),
    ],
)
def test_a_mistake_names_the_argument_and_the_row(group, message):
    with pytest.raises(motes.InputError, match=re.escape(message)):
        world(group)


def test_arrays_join_shapes_elements_and_tracers():
    a = np.linspace(1, 2, 20)
    simulation = world(
        {"mass": 5},
        {"primary": 0, "a": a, "e": 0.1, "inc": a, "angles": "degrees", "mass": np.zeros(20), "tracer": True},
        {"shape": "ball", "count": 20, "center": [9, 0, 0], "mass": MASS * 1e-3, "id": np.arange(119, 99, -1)},
        forces=[{"type": "gravity"}],
        integrator="leapfrog",
    )
    orbits = simulation.elements()
    assert np.isnan(orbits["a"][0])
    assert_allclose([orbits["a"][1:21], np.degrees(orbits["inc"][1:21])], [a, a], rtol=1e-12)
    assert_array_equal(simulation.mass[21:], MASS[::-1] * 1e-3)
    assert_allclose(simulation.position[21:, 0], 9, atol=1)


def test_changes_take_arrays_of_the_scenes_own_width():
    assert_array_equal(motes.Simulation("swarm", {"bodies.0.kind": np.arange(24)}).kind, np.arange(24))
    with pytest.raises(motes.InputError, match="bodies.0.velocity: its rows have 2 numbers"):
        motes.Simulation("galaxy", {"bodies.0.count": 20, "bodies.0.velocity": POSITION[:, :2]})


def test_a_frame_is_read_as_a_table_is():
    frame = pd.DataFrame({"Pos X": POSITION[:, 0], "y": POSITION[:, 1], "m": MASS, "name": "rock"})
    frame.index = pd.Index(range(5, 25), name="id")
    with pytest.warns(motes.SceneWarning, match="'name' is unknown"):
        simulation = world(bodies=frame)
    assert_array_equal([simulation.id, simulation.mass, simulation.position[:, 0]], [frame.index, MASS, POSITION[:, 0]])
    assert world(simulation.table()).hash == world(pd.DataFrame(simulation.table())).hash == simulation.hash
    with pytest.raises(motes.InputError, match="bodies.0.mass, row 7"):
        world(frame[["y"]].assign(m=pd.array(spoilt(MASS, np.nan), dtype="Float64")))


def test_text_stays_text_and_loops_end():
    assert len(world({"x": 1}, description='"]\n dt = -')) == 1
    loop = {}
    loop["arena"] = loop
    with pytest.raises(motes.InputError, match="nested"):
        motes.Simulation(loop)


def test_a_scenes_warnings_are_pythons_and_blame_the_caller():
    with pytest.warns(motes.AccuracyWarning, match="dt") as caught:
        motes.Simulation("pile", {"dt": 1, "tuned_for": None})
    assert {warning.filename for warning in caught} == {__file__}
    with pytest.warns(motes.SceneWarning, match="forces.0"):
        world({"x": 1}, forces=[{"type": "electric", "field": [1, 0, 0]}])
