//! A simulation that any of Python's threads may call. Every call releases the GIL.

mod running;

use std::path::PathBuf;
use std::sync::{Mutex, TryLockError};

use motes::files::{Checkpoint, write_state};
use motes::{Body, Column, Error, Scene, Simulation, Units, picture};
use numpy::{IntoPyArray, PyArray1, PyArray2, PyArrayMethods, PyReadonlyArray1};
use pyo3::prelude::*;
use pyo3::types::PyDict;

use self::running::Running;
use crate::data::{self, Arrays};
use crate::host::{Choice, Place, generation, guarded, raise};
use crate::results::measured;

/// A moment of a simulation, from `Simulation.save`.
#[pyclass(frozen, module = "motes")]
pub struct Snapshot(motes::Snapshot);

/// What a scene has that a checkpoint lacks: its name, its steps, its units, and the text of a scene with its view.
type Labels = (String, u64, Option<[&'static str; 3]>, String);

/// A simulation.
#[pyclass(frozen, module = "motes._native")]
pub struct World {
    /// It is `None` only while it is dropped.
    inner: Mutex<Option<(Place, Running)>>,
    born: u32,
}

impl World {
    fn start(
        choice: Choice,
        build: impl FnOnce(motes::Hardware) -> Result<Simulation, Error> + Send,
    ) -> Result<Self, Error> {
        let mut place = Place::new(choice)?;
        let running = Running::new(place.run(|hardware| build(hardware.clone()))?);
        Ok(Self { inner: Mutex::new(Some((place, running))), born: generation() })
    }

    fn locked<R: Send>(
        &self,
        py: Python<'_>,
        work: impl FnOnce(&mut Place, &mut Running) -> Result<R, Error> + Send,
    ) -> PyResult<R> {
        let broken = || Error::run("an earlier call met a bug in Motes, so this simulation cannot go on");
        let work = || {
            let mut inner = match self.inner.try_lock() {
                Ok(inner) => inner,
                Err(TryLockError::Poisoned(_)) => return Err(broken()),
                // The thread that holds it may have stayed in the parent, so waiting could be for ever.
                Err(TryLockError::WouldBlock) if self.born != generation() => {
                    return Err(Error::run(
                        "another thread is using this simulation, or was when the process was forked",
                    ));
                }
                Err(TryLockError::WouldBlock) => self.inner.lock().map_err(|_| broken())?,
            };
            let (place, running) = inner.as_mut().ok_or_else(broken)?;
            work(place, running)
        };
        py.detach(|| guarded(work))
    }

    fn with<R: Send>(
        &self,
        py: Python<'_>,
        work: impl FnOnce(&mut Running) -> Result<R, Error> + Send,
    ) -> PyResult<R> {
        self.locked(py, |place, running| place.run(|_| work(running)))
    }

    /// For what needs neither the bodies nor any thread.
    fn glance<R: Send>(&self, py: Python<'_>, look: impl FnOnce(&Simulation) -> R + Send) -> PyResult<R> {
        self.locked(py, |_, running| Ok(look(running.simulation())))
    }
}

impl Drop for World {
    fn drop(&mut self) {
        // A GPU's threads, or one that was in the middle of a step, may have stayed in the parent of a fork.
        let is_whole = self
            .inner
            .try_lock()
            .is_ok_and(|inner| !inner.as_ref().is_some_and(|(place, _)| place.is_stranded()));
        if !is_whole {
            std::mem::forget(std::mem::take(&mut self.inner));
        }
    }
}

fn fill(body: &mut Body, columns: &[(Column, &[f64])], row: usize) -> Result<(), Error> {
    let give = |&(column, values): &(Column, &[f64])| column.give(body, values[row]);
    columns.iter().try_for_each(give).map_err(|why| Error::input(format!("row {row}: {why}")))
}

#[pymethods]
impl World {
    /// Starts a scene: a dict, or else a path or a name. Also gives its labels, its warnings, and how many of those,
    /// at the end, are about accuracy.
    #[staticmethod]
    fn open(
        py: Python<'_>,
        scene: &Bound<'_, PyAny>,
        changes: &Bound<'_, PyDict>,
        choice: Choice,
    ) -> PyResult<(Self, Labels, Vec<String>, usize)> {
        let source = if scene.is_instance_of::<PyDict>() {
            Ok(data::data(scene)?)
        } else {
            Err(scene.extract::<PathBuf>()?)
        };
        let changes = data::changes(changes)?;
        let start = || {
            let (mut labels, mut warnings, mut doubts) = Default::default();
            let world = Self::start(choice, |hardware| {
                let scene = match source {
                    Ok(data) => Scene::from_data(data, changes)?,
                    Err(path) => Scene::load_changed(&path, changes)?,
                };
                let (view, rules) = (scene.view(), scene.rules());
                // The view is the last table, and lacks its size.
                let mut text =
                    Scene::text_of(scene.state(), &rules, view, "") + &format!("width = {}\n", view.width);
                text.extend(view.height.map(|height| format!("height = {height}\n")));
                labels = (scene.name().into(), scene.steps(), scene.units().map(|units| units.names()), text);
                (warnings, doubts) = (scene.warnings().to_vec(), scene.accuracy_warnings().len());
                Simulation::builder(&scene).hardware(hardware).build()
            })?;
            Ok((world, labels, warnings, doubts))
        };
        py.detach(|| guarded(start))
    }

    /// Carries on from a checkpoint: its bytes, or else its path. Also gives any warning.
    #[staticmethod]
    fn thaw(py: Python<'_>, source: &Bound<'_, PyAny>, choice: Choice) -> PyResult<(Self, Option<String>)> {
        let source = source.extract::<&[u8]>().map(Ok).or_else(|_| source.extract::<PathBuf>().map(Err))?;
        let start = || {
            let checkpoint = source.map_or_else(Checkpoint::read, Checkpoint::from_bytes)?;
            Ok((
                Self::start(choice, |hardware| Simulation::from_checkpoint(&checkpoint, hardware))?,
                checkpoint.warning(),
            ))
        };
        py.detach(|| guarded(start))
    }

    /// The bytes of a checkpoint.
    fn freeze(&self, py: Python<'_>) -> PyResult<Vec<u8>> {
        self.with(py, |running| Ok(running.simulation().checkpoint()?.to_bytes()))
    }

    /// Takes a moment's worth of steps, but no more than `most`, and says how many.
    fn step(&self, py: Python<'_>, most: u64) -> PyResult<u64> {
        self.with(py, |running| running.step(most))
    }

    /// Likewise towards the step `stop`, in a watched run that ends at `end`. Gives the step reached, and warnings.
    fn run(&self, py: Python<'_>, stop: u64, end: u64) -> PyResult<(u64, Vec<String>)> {
        self.with(py, |running| {
            running.run(stop, end).map(|warnings| (running.simulation().progress().step, warnings))
        })
    }

    /// The steps taken, the number of bodies, and `dt`.
    fn progress(&self, py: Python<'_>) -> PyResult<(u64, usize, f64)> {
        self.glance(py, |simulation| {
            (simulation.progress().step, simulation.body_count(), simulation.settings().dt)
        })
    }

    /// How many bodies have escaped, recombined, been emitted and merged, and how often solids have stalled.
    fn tallies(&self, py: Python<'_>) -> PyResult<[u64; 5]> {
        let progress = self.glance(py, Simulation::progress)?;
        Ok([progress.escaped, progress.recombined, progress.emitted, progress.merged, progress.stalled])
    }

    /// The dimensions, the precision, the backend and the device.
    fn kind(&self, py: Python<'_>) -> PyResult<(usize, String, &'static str, String)> {
        self.glance(py, |world| {
            (
                world.dimensions(),
                format!("{:?}", world.precision()).to_lowercase(),
                world.backend(),
                world.device().into(),
            )
        })
    }

    /// The settings, as TOML.
    fn settings(&self, py: Python<'_>) -> PyResult<String> {
        self.glance(py, |world| world.settings().text(world.precision(), world.dimensions()))
    }

    /// The hash of the state.
    fn hash(&self, py: Python<'_>) -> PyResult<String> {
        self.with(py, |running| Ok(running.simulation().hash()?.to_string()))
    }

    /// A row of some columns for each body, or for those with some ids.
    fn read<'py>(
        &self,
        py: Python<'py>,
        names: Vec<String>,
        ids: Option<PyReadonlyArray1<'py, u32>>,
    ) -> PyResult<Bound<'py, PyArray2<f64>>> {
        let columns: Vec<_> =
            names.iter().map(|name| data::column(name)).collect::<Result<_, _>>().map_err(raise)?;
        let ids = ids.as_ref().map(PyReadonlyArray1::as_slice).transpose()?;
        loop {
            let count = ids.map_or_else(|| self.glance(py, Simulation::body_count), |ids| Ok(ids.len()))?;
            // NumPy asks for huge pages, so a large read takes few page faults.
            let array = py
                .import("numpy")?
                .call_method1("empty", ((count, columns.len()),))?
                .cast_into::<PyArray2<f64>>()?;
            let mut borrowed = array.readwrite();
            let rows = borrowed.as_slice_mut()?;
            let is_read = self.with(py, |running| {
                let simulation = running.simulation();
                let Some(ids) = ids else {
                    // Another thread may have changed the count meanwhile.
                    return Ok(simulation.body_count() == count
                        && simulation.read_columns(&columns, rows).map(|()| true)?);
                };
                for (&id, row) in ids.iter().zip(rows.chunks_mut(columns.len())) {
                    let body = simulation.body(id)?;
                    row.iter_mut().zip(&columns).for_each(|(slot, column)| {
                        *slot = body.as_ref().map_or(f64::NAN, |body| column.get(body))
                    });
                }
                Ok(true)
            })?;
            if is_read {
                drop(borrowed);
                return Ok(array);
            }
        }
    }

    /// Replaces some columns of all bodies, or of those with some ids.
    fn write(
        &self,
        py: Python<'_>,
        arrays: Arrays<'_>,
        ids: Option<PyReadonlyArray1<'_, u32>>,
    ) -> PyResult<()> {
        let (columns, ids) =
            (data::columns(&arrays)?, ids.as_ref().map(PyReadonlyArray1::as_slice).transpose()?);
        self.with(py, |running| match ids {
            None => running.edited().set_columns(&columns),
            Some(ids) => running.change_each(ids, |simulation, row, mut body| {
                fill(&mut body, &columns, row).and_then(|()| simulation.set_body(body))
            }),
        })
    }

    /// Adds so many bodies, and gives the first of their ids.
    fn add(&self, py: Python<'_>, arrays: Arrays<'_>, count: usize) -> PyResult<u32> {
        let columns = data::columns(&arrays)?;
        self.with(py, |running| {
            let mut bodies = Vec::new();
            bodies
                .try_reserve_exact(count)
                .map_err(|_| Error::run(format!("too little memory for {count} bodies")))?;
            bodies.resize(count, Body::default());
            bodies.iter_mut().enumerate().try_for_each(|(row, body)| fill(body, &columns, row))?;
            Ok(running.edited().add_bodies(bodies)?.start)
        })
    }

    /// Removes some bodies.
    fn remove(&self, py: Python<'_>, ids: PyReadonlyArray1<'_, u32>) -> PyResult<()> {
        let ids = ids.as_slice()?;
        self.with(py, |running| match ids {
            &[id] => running.edited().remove_body(id).map(drop),
            _ => running.edited().remove_bodies(ids),
        })
    }

    /// Gives some bodies a force or an impulse each, from a row for each.
    fn push(
        &self,
        py: Python<'_>,
        ids: PyReadonlyArray1<'_, u32>,
        rows: PyReadonlyArray1<'_, f64>,
        at_once: bool,
    ) -> PyResult<()> {
        let (ids, rows) = (ids.as_slice()?, rows.as_slice()?);
        self.with(py, |running| {
            running.change_each(ids, |simulation, row, body| {
                let vector = data::vector(&rows[row * simulation.dimensions()..][..simulation.dimensions()]);
                if at_once {
                    simulation.apply_impulse(body.id, vector)
                } else {
                    simulation.apply_force(body.id, vector)
                }
            })
        })
    }

    /// Changes keys of the settings, and gives any warnings about so many more steps.
    fn change(
        &self,
        py: Python<'_>,
        changes: &Bound<'_, PyDict>,
        units: Option<[String; 3]>,
        steps: u64,
    ) -> PyResult<Vec<String>> {
        let (changes, units) = (
            data::changes(changes)?,
            units.and_then(|[length, mass, time]| Units::named(&length, &mass, &time)),
        );
        self.with(py, |running| running.restarted().change_keys(changes, units, steps))
    }

    /// Changes one parameter of a formula.
    fn set_parameter(&self, py: Python<'_>, force: usize, name: &str, value: f64) -> PyResult<()> {
        self.with(py, |running| running.simulation().set_parameter(force, name, value))
    }

    /// Carries on elsewhere.
    fn move_to(&self, py: Python<'_>, choice: Choice) -> PyResult<()> {
        self.locked(py, |place, running| {
            // The bodies cannot be fetched from a GPU that stayed in the parent of a fork.
            place.run(|_| Ok(()))?;
            let mut new = Place::new(choice)?;
            new.run(|hardware| running.edited().move_to(hardware.clone())).map(|()| *place = new)
        })
    }

    /// Keeps this moment.
    fn save(&self, py: Python<'_>) -> PyResult<Snapshot> {
        self.with(py, |running| running.simulation().save().map(Snapshot))
    }

    /// Goes back to one.
    fn restore(&self, py: Python<'_>, snapshot: &Snapshot) -> PyResult<()> {
        self.with(py, |running| running.restarted().restore(&snapshot.0))
    }

    /// Writes a checkpoint, or else a table of the bodies.
    fn write_file(&self, py: Python<'_>, path: PathBuf, is_checkpoint: bool) -> PyResult<()> {
        self.with(py, |running| match is_checkpoint {
            true => running.simulation().checkpoint()?.write(path),
            false => write_state(path, &running.simulation().state()?),
        })
    }

    /// Carries on from a checkpoint of the same scene, and gives any warning.
    fn resume(&self, py: Python<'_>, path: PathBuf) -> PyResult<Option<String>> {
        self.with(py, |running| {
            let checkpoint = Checkpoint::read(path)?;
            running.restarted().resume(&checkpoint).map(|()| checkpoint.warning())
        })
    }

    /// Starts or stops keeping merges and impacts, or else touches.
    fn keep(&self, py: Python<'_>, touches: bool, keep: bool) -> PyResult<()> {
        let set = if touches { Simulation::keep_touches } else { Simulation::keep_events };
        self.with(py, |running| {
            set(running.edited(), keep);
            Ok(())
        })
    }

    /// The rows of a measurement, end to end.
    fn measure<'py>(
        &self,
        py: Python<'py>,
        what: &str,
        points: Vec<f64>,
    ) -> PyResult<Bound<'py, PyArray1<f64>>> {
        Ok(self.with(py, |running| measured(running.simulation(), what, &points))?.into_pyarray(py))
    }

    /// A PNG under the view of a scene. It is also saved at any path.
    fn picture(&self, py: Python<'_>, scene: &Bound<'_, PyAny>, path: Option<PathBuf>) -> PyResult<Vec<u8>> {
        let scene = data::data(scene)?;
        self.with(py, |running| {
            let (scene, simulation, mut png) =
                (Scene::from_data(scene, Vec::new())?, running.simulation(), Vec::new());
            let image = picture::draw(&simulation.state_to_measure()?, &simulation.rules(), scene.view())?;
            path.map(|path| image.save(path)).transpose()?;
            image.write_png(&mut png).map_err(|why| Error::run(why.to_string()))?;
            Ok(png)
        })
    }
}
