import copy
import pickle
import struct

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal

import motes


def line(count=4, **keys):
    return motes.Simulation({"dt": 0.5, "bodies": [{"x": np.arange(count), "mass": 2}]} | keys)


def test_it_runs_for_steps_to_a_time_or_until_told():
    simulation = line(steps=7, forces=[{"type": "weight", "acceleration": [0, -1]}], integrator="leapfrog")
    assert not simulation.run() and simulation.steps == 7
    simulation.run(1e1)
    simulation.run(time=10.1)
    assert (simulation.steps, simulation.time) == (20, 10)
    assert_array_equal(simulation.position[:, 1], -50)
    assert simulation.run(until=lambda world: world.velocity[0, 1] <= -12, every=3) and simulation.steps == 26
    assert not simulation.run(5, until=lambda _: False, every=2) and simulation.steps == 31
    for bad in {"time": 3}, {"steps": -1}, {"steps": 1.5}, {"steps": 1, "time": 99}, {"time": np.nan}:
        with pytest.raises(motes.InputError):
            simulation.run(**bad)


def test_no_write_is_lost():
    simulation = motes.Simulation("swarm")
    before = simulation.hash
    names = [name for name in dir(simulation) if not name.startswith("_")]
    columns = {name: value for name in names if isinstance(value := getattr(simulation, name), np.ndarray)}
    assert sum(value[0].size for value in columns.values()) == len(simulation.table().dtype.names)
    others = simulation.table()["x"], simulation.get("position", 3), simulation.elements()["a"], simulation.momentum()
    for array in *columns.values(), *others, simulation.accelerations():
        with pytest.raises(ValueError, match="read-only"):
            array[...] = 1
    with pytest.raises(ValueError, match="read-only"):
        simulation.velocity += 1
    for name in "positon", "time":
        with pytest.raises(AttributeError):
            setattr(simulation, name, 0)
    with pytest.raises(TypeError):
        simulation.settings["forces"][0]["mass"] = 2
    assert simulation.hash == before


@pytest.mark.parametrize("backend", ["cpu", "gpu", "embedded"])
def test_bodies_are_changed_added_pushed_and_removed(backend):
    simulation = line()
    simulation.move_to(backend)
    simulation.velocity = [0, 1]
    simulation.set([3, 1], kind=[7, 9], tracer=[True, False], mass=[0, 4])
    assert_array_equal(simulation.add(position=[[5, 5], [6, 6]], mass=8), [4, 5])
    assert_array_equal(simulation.add(x=9), [6])
    simulation.remove([0, 4])
    simulation.remove(2)
    simulation.apply_force([1, 5, 1], [8, 0])
    simulation.apply_impulse(6, [0, 3])
    simulation.step(2)
    assert_array_equal([simulation.id, simulation.kind], [[1, 3, 5, 6], [9, 7, 0, 0]])
    assert_array_equal(simulation.velocity, [[2, 1], [0, 1], [0.5, 0], [0, 3]])
    assert_array_equal(simulation.position, [[3, 1], [3, 1], [6.5, 6], [9, 3]])
    assert simulation.get("vy", 6) == 3 and simulation.backend == backend


@pytest.mark.parametrize(
    ("edit", "message"),
    [
        (lambda world: world.set([0, 1], mass=[3, -1]), "row 1: mass must be positive"),
        (lambda world: world.set(x=[1, 2, 3, 4], mass=[3, 3, -1, 3]), "body 2: mass"),
        (lambda world: world.set([0, 9], x=5), "no body with id 9"),
        (lambda world: world.set(velocity=np.zeros((3, 2))), "velocity: it has 3 rows, and there are 4"),
        (lambda world: world.set(z=1), "z: a world of 2 dimensions has no such column"),
        (lambda world: world.set(id=5), "keeps it"),
        (lambda world: world.get("x", [1, 9]), "ids, row 1: must be a body's id"),
        (lambda world: world.add(radius=[1, -1]), "row 1: radius"),
        (lambda world: world.remove([1, 9]), "no body with id 9"),
        (lambda world: world.remove(world.mass > 1), "for a mask"),
        (lambda world: world.remove(-1), "whole number"),
        (lambda world: world.apply_force([0, 9], [1, 0]), "no body with id 9"),
        (lambda world: world.apply_impulse(0, [np.inf, 0]), "impulse"),
        (lambda world: world.change({"dt": 1, "integrator": "radau"}), "f64"),
        (lambda world: world.change({"precision": "f64"}), "cannot change"),
        (lambda world: world.set_parameter(0, "k", 1), "no parameter"),
        (lambda world: world.move_to("cpu", threads=5000), "1 to 1024"),
        (lambda world: world.move_to("tpu"), "not a backend"),
        (lambda world: world.restore(b""), "snapshot"),
        (lambda world: world.resume("nowhere"), "nowhere"),
        (lambda world: world.picture(colour="red"), "view.colour"),
        (lambda world: world.step("3"), "count"),
    ],
)
def test_a_refused_call_changes_nothing(edit, message):
    simulation = line()
    with pytest.raises(motes.InputError, match=message):
        edit(simulation)
    assert (simulation.hash, simulation.settings, simulation.backend) == (line().hash, line().settings, "cpu")


def test_laws_change_between_steps():
    well = {"type": "formula", "potential": "k * x", "parameters": {"k": 2}}
    simulation = line(2, forces=[well], units={"length": "au", "mass": "msun", "time": "yr"})
    simulation.set_parameter(0, "k", 6)
    assert_array_equal(simulation.accelerations()[:, 0], -3)
    simulation.dt = 1e-3
    simulation.change({"forces.0.parameters.k": 0, "forces.1": {"type": "gravity"}})
    assert_allclose(simulation.accelerations()[0, 0], 8 * np.pi**2, rtol=1e-4)
    with pytest.warns(motes.AccuracyWarning, match="dt"):
        simulation.change({"forces.1": {"type": "drag", "rate": 1e4}})


@pytest.mark.parametrize(
    "name", ["drum", "crt", "charge-sharing", "cyclotron", "curvy-gas", "solar-system", "hourglass"]
)
def test_every_way_back_gives_the_same_bits(name, summary):
    simulation = motes.Simulation(name)
    simulation.step(30)
    saved, twins = simulation.save(), [pickle.loads(pickle.dumps(simulation)), copy.copy(simulation)]
    expected = summary(name, "--steps", 60)["hash"]
    summary(name, "--steps", 30, "--checkpoint", "theirs")
    twins += [motes.Simulation.from_checkpoint("theirs", threads=2), motes.Simulation(name), simulation]
    twins[1].change({"dt": simulation.dt})
    twins[3].resume("theirs")
    simulation.step(7)
    simulation.restore(saved)
    for twin in twins:
        twin.write_checkpoint("ours")
        twin.step(30)
        assert twin.hash == expected == summary(name, "--steps", 60, "--resume", "ours")["hash"]
    assert twins[0].picture().png == simulation.picture().png


def test_a_blow_up_is_an_error_that_a_restore_undoes():
    simulation = line(forces=[{"type": "formula", "force": ["100 * x", "0"]}])
    saved = simulation.save()
    with pytest.raises(motes.RunError, match="step"):
        simulation.run()
    assert "4 bodies" in repr(simulation) and simulation._repr_png_() is None
    simulation.restore(saved)
    assert simulation.hash == line().hash


@pytest.mark.parametrize("pieces", [1, 500])
def test_a_run_that_goes_wrong_warns_however_it_is_divided(pieces):
    simulation = motes.Simulation("swarm")
    with pytest.warns(motes.AccuracyWarning, match="the energy rose") as caught:
        assert not any(simulation.run(2000 // pieces) for _ in range(pieces))
    assert [warning.filename for warning in caught] == [__file__]


def test_totals_are_those_of_the_command(summary):
    simulation, theirs = motes.Simulation("sandpile"), summary("sandpile", "--steps", 300)
    simulation.run(300)
    energy = simulation.energy()
    assert_allclose([energy.kinetic + energy.potential, energy.elastic], [theirs["energy"], theirs["elastic_energy"]])
    assert_allclose(simulation.momentum(), theirs["momentum"][:2])
    assert_allclose(simulation.wall_forces(), np.array(theirs["wall_forces"])[:, :2])
    (x, y), (vx, vy), mass = simulation.position.T, simulation.velocity.T, simulation.mass
    spins = simulation.radius**2 / 2 * simulation.angular_velocity
    assert_allclose(simulation.angular_momentum(), [0, 0, mass @ (x * vy - y * vx + spins)])
    assert_allclose(simulation.center_of_mass(), mass @ simulation.position / mass.sum())


def test_the_arena_carries_the_weight():
    forces = [{"type": "weight", "acceleration": [0, -10]}, {"type": "contact", "stiffness": 1e4, "damping": 100}]
    scene = {"dt": 1e-3, "bodies": {"y": [0.5], "radius": 0.5, "mass": 2}, "forces": forces}
    simulation = motes.Simulation(scene | {"arena": {"shape": "box", "min": [-2, 0], "max": [2, 4]}})
    simulation.step(1000)
    assert_allclose(simulation.arena_force(), [0, -20], atol=0.01)
    assert motes.Simulation(scene).arena_force() is None


def test_events_clumps_and_trajectories_follow_the_bodies():
    bodies = {"x": [0, 2.1, 9], "vx": [1, 0, 0], "radius": 0.5}
    simulation = motes.Simulation({"dt": 0.25, "bodies": bodies, "collisions": {"type": "merge"}})
    simulation.keep_events()
    frames = simulation.trajectory(9, every=4)
    assert simulation.take_events().tolist() == [(5, "merge", 0, 1, 1.0)] and simulation.tallies["merged"] == 1
    assert_array_equal([frames["step"], 4 * frames["time"]], [[0, 4, 8, 9]] * 2)
    assert_array_equal(frames["velocity"][:, :, 0], [[1, 0, 0], [1, 0, 0], [0.5, np.nan, 0], [0.5, np.nan, 0]])
    assert_array_equal(simulation.trajectory(1, columns="mass", ids=[2, 1, 0])["mass"], [[1, np.nan, 2]] * 2)

    simulation = motes.Simulation({"dt": 0.25, "bodies": bodies})
    simulation.keep_touches()
    simulation.step(6)
    (touch,), (clump,) = simulation.take_touches(), simulation.clumps()
    assert touch[["step", "begins", "id", "touched", "other", "speed"]].tolist() == (5, True, 0, "body", 1, 1.0)
    assert_array_equal([touch["normal"], clump["velocity"]], [[-1, 0], [0.5, 0]])
    assert simulation.contacts().tolist() == [[0, 1]] and clump["bodies"] == 2


def test_fields_at_points():
    forces = [{"type": "coulomb", "k": 2}, {"type": "attractor", "mass": 4}]
    simulation = motes.Simulation(
        {"dt": 0.01, "precision": "f64", "bodies": {"x": [0, 1e6], "charge": [3, 1e-3]}, "forces": forces}
    )
    points = [[2, 0], [0, 1]]
    electric = simulation.electric_field(points)
    assert_allclose(electric["potential"], [3, 6])
    assert_allclose(electric["field"], [[1.5, 0], [0, 6]], atol=1e-9)
    assert_allclose(simulation.field(points), [[-1, 0], [0, -4]], rtol=1e-5)
    assert_allclose(simulation.field(points[0], charge=2), [2, 0], rtol=1e-5)
    assert len(simulation) == 2


def test_pictures_and_tables_are_written(summary):
    simulation = motes.Simulation("galaxy", {"bodies.0.count": 500, "view.height": 90})
    summary("galaxy", "--set", "bodies.0.count=500", "--set", "view.height=90", "--steps", 0, "--png", "theirs.png")
    with open("theirs.png", "rb") as theirs:
        assert simulation._repr_png_() == theirs.read()
    assert struct.unpack(">II", simulation.picture("ours.png", width=120).png[16:24]) == (120, 90)
    simulation.write("bodies.npy")
    assert_array_equal(np.load("bodies.npy")["vz"], simulation.velocity[:, 2])


def planet(**elements):
    bodies = [{"mass": 1}, {"primary": 0, "mass": 1e-3, "a": 1} | elements]
    laws = {"dt": 0.05, "precision": "f64", "integrator": "leapfrog", "forces": [{"type": "gravity"}]}
    return motes.Simulation(laws | {"bodies": bodies})


def test_a_new_dt_says_that_it_moves_the_clock():
    simulation = planet()
    simulation.run(time=10)
    with pytest.warns(motes.SceneWarning, match="from 10.0 to 5.0") as caught:
        simulation.dt /= 2
    assert caught[0].filename == __file__
    with pytest.raises(motes.InputError, match="1 is behind it"):
        simulation.run(time=1)
    simulation.run(1000)
    with pytest.warns(motes.SceneWarning, match="give steps or time"):
        simulation.run()


def test_edits_between_runs_do_not_blind_the_watch():
    simulation = planet(e=0.97, anomaly=3)

    def run_and_edit():
        for time in range(20):
            simulation.run(time=time)
            simulation.kind = time

    with pytest.warns(motes.AccuracyWarning, match="energy"):
        run_and_edit()


def test_elements_are_about_any_primary_and_can_be_followed():
    stars = [{"mass": 1}, {"primary": 0, "mass": 1e-3, "a": 1}, {"primary": [0, 1], "mass": 1.1, "a": 50, "e": 0.2}]
    laws = {"dt": 0.5, "precision": "f64", "integrator": "radau", "forces": [{"type": "gravity"}]}
    simulation = motes.Simulation(laws | {"bodies": stars})
    outer = simulation.elements(primary=[0, 1])
    assert_allclose(outer[["a", "e", "mass"]][2].tolist(), [50, 0.2, 1.1], rtol=1e-12)
    assert np.isnan(outer["a"][:2]).all()
    frames = simulation.trajectory(20, every=5, columns=["a", "x"], ids=[9, 1], primary=0)
    assert np.isnan(frames["a"][:, 0]).all()
    assert_allclose(frames["a"][:, 1], np.ones(5), atol=1e-3)
    with pytest.raises(motes.InputError, match="primary: no body has the id 7"):
        simulation.elements(7)
