import inspect
import multiprocessing
import os
import re
import resource
import signal
import subprocess
import sys
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np
import pytest

import motes

HERE = Path(__file__).parent


def ring(seed=1, **place):
    return motes.Simulation("dust-ring", {"bodies.0.count": 9000, "seed": seed}, **place)


def finish(simulation):
    simulation.run(10)
    return (
        simulation.hash,
        motes.potentials(simulation.position, 1).sum(),
        motes.accelerations(simulation.position, 1).sum(),
    )


def test_python_runs_while_a_step_does():
    simulation = motes.Simulation("galaxy", {"bodies.0.count": 30_000, "forces.0.solver": "direct"}, threads=1)
    stepper, ticks = threading.Thread(target=simulation.step), 0
    stepper.start()
    while stepper.is_alive():
        ticks += 1
        time.sleep(0.001)
    assert ticks > 10 and simulation.steps == 1


def test_threads_may_share_a_sweep_or_one_simulation():
    with ThreadPoolExecutor(4) as pool:
        assert list(pool.map(lambda seed: finish(ring(seed)), range(4))) == [finish(ring(seed)) for seed in range(4)]
        shared, alone = ring(), ring()
        list(pool.map(lambda _: (shared.step(3), shared.position), range(8)))
    alone.step(24)
    assert shared.hash == alone.hash


INHERITED = []


def finish_inherited(index):
    return finish(INHERITED.pop(index))


@pytest.mark.filterwarnings("ignore:.*fork.*:DeprecationWarning")
@pytest.mark.parametrize("method", ["fork", "spawn"])
def test_processes_carry_on_after_the_parent_has_used_its_threads(method):
    INHERITED[:] = [ring(), ring(threads=1), ring(threads=3), ring(backend="gpu")]
    expected = finish(ring())
    with multiprocessing.get_context(method).Pool(2, maxtasksperchild=1) as pool:
        assert pool.map_async(finish, INHERITED[:3], 1).get(120) == [expected] * 3
        if method == "fork":
            assert pool.map_async(finish_inherited, range(3), 1).get(120) == [expected] * 3
            with pytest.raises(motes.RunError, match="spawn"):
                pool.apply_async(finish_inherited, [3]).get(120)


@pytest.mark.parametrize("method", ["step", "run"])
def test_ctrl_c_leaves_a_whole_state(method):
    simulation, twin = ring(), ring()
    # A shell starts a job in the background with Ctrl-C ignored, and these steps would then never end.
    signal.signal(signal.SIGINT, signal.default_int_handler)
    threading.Timer(0.5, os.kill, [os.getpid(), signal.SIGINT]).start()
    with pytest.raises(KeyboardInterrupt):
        getattr(simulation, method)(10**9)
    twin.step(simulation.steps)
    assert simulation.steps > 0 and simulation.hash == twin.hash


def test_a_bar_shows_only_on_request(capfd):
    simulation = ring()
    simulation.run(5)
    assert capfd.readouterr() == ("", "")
    simulation.run(7, progress=True)
    assert "7/7" in capfd.readouterr().err


def test_the_wheel_holds_the_command(installed_command, summary):
    def run(*arguments, **options):
        return subprocess.run([installed_command, *arguments], capture_output=True, text=True, check=False, **options)

    def limit():
        resource.setrlimit(resource.RLIMIT_AS, (8 << 30, 8 << 30))

    # Under a limit it starts itself again.
    assert summary("swarm")["hash"] in run("run", "swarm", preexec_fn=limit).stdout
    assert run("run", "nothing").returncode == 2 and "Usage: motes" in run("--help").stdout
    line = [installed_command, "run", "swarm", "--steps", "1000000000000", "--watch", "0"]
    with subprocess.Popen(line, stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True) as endless:
        endless.stdout.readline()
        endless.send_signal(signal.SIGINT)
        assert "swarm.checkpoint" in endless.communicate(timeout=60)[1]
    assert endless.returncode == 1 and len(motes.Simulation.from_checkpoint("swarm.checkpoint")) == 24


def test_everything_public_has_a_docstring():
    items = {name: getattr(motes, name) for name in motes.__all__}
    items |= {name: getattr(motes.Simulation, name) for name in dir(motes.Simulation) if not name.startswith("_")}
    assert [name for name, item in items.items() if not inspect.getdoc(item)] == [] and len(items) > 50


def test_the_manuals_examples_run():
    blocks = re.findall(r"```python\n(.*?)```", (HERE / "../../../docs/python.md").read_text(), re.DOTALL)
    names = {}
    for block in blocks:
        exec(block, names)  # noqa: S102
    assert len(blocks) >= 3


@pytest.mark.parametrize(
    ("name", "holds"),
    [
        ("galaxy_merger", lambda percent: abs(percent) < 2),
        ("kirkwood_gaps", lambda left, count: 0.5 * count < left < count),
        ("stability_sweep", lambda closest, widest: 20 * closest < widest),
        ("silo", lambda rate: 30 < rate < 120),
    ],
)
def test_the_examples_run_and_plot(name, holds):
    line = [sys.executable, "-W", "error::UserWarning", HERE.parent / f"examples/{name}.py"]
    printed = subprocess.run(line, check=True, stdout=subprocess.PIPE, text=True).stdout
    assert holds(*np.array(re.findall(r"-?\d+\.?\d*", printed), float)), printed
    assert Path(f"{name}.png").stat().st_size > 10_000


def test_a_build_without_mpi_warns_and_runs_alone(installed_command, summary):
    line = [installed_command, "run", "drum", "--steps", "9", "--json"]
    run = subprocess.run(
        line, check=True, capture_output=True, text=True, env=os.environ | {"OMPI_COMM_WORLD_SIZE": "4"}
    )
    assert "one of 4 MPI ranks" in run.stderr
    assert summary("drum", "--steps", 9)["hash"] in run.stdout
