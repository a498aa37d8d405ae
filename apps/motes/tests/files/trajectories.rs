use motes::Rules;
use motes::files::{Trajectory, write_state};
use motes::picture::View;

use crate::{python, sample};

const RULES: Rules<'static> = Rules::new(0.25, &[]);

fn view() -> View {
    let mut view = View::default();
    (view.width, view.trails) = (48, 3);
    view
}

#[test]
fn outside_readers_find_every_value() {
    let folder = tempfile::tempdir().unwrap();
    for name in ["last.csv", "last.npy", "last.xyz", "last.vtk"] {
        write_state(folder.path().join(name), &sample()).unwrap();
    }
    for name in ["run.csv", "run.npy", "run.xyz", "r\"un.vtk", "run.gif"] {
        // It is never finished, as if the run had been killed between frames.
        let mut trajectory = Trajectory::create(folder.path().join(name), &view()).unwrap();
        let mut state = sample();
        for step in [0, 2, 4] {
            state.progress.step = step;
            trajectory.write(&state, &RULES).unwrap();
            state.bodies.pop();
        }
        std::mem::forget(trajectory);
    }
    python("read_results.py", folder.path());
}
