//! One whole step, in the order that every backend follows.

use super::forces::each_arena;
use super::{Everything, FeatureSet, Full, Keyed, Lack, Node, Sums, has};
use crate::backend::Accumulator;
use crate::{CustomForces, Fault, Integrator, Progress, Real, Record, Rules, Vector, motion};

/// A state in storage that the caller owns.
#[derive(Debug)]
pub struct World<'a, T, const D: usize> {
    /// The step number and the tallies.
    pub progress: &'a mut Progress,
    /// The bodies in id order, then spare places for emitters to fill.
    pub storage: &'a mut [Record<T, D>],
    /// How many places hold bodies.
    pub count: usize,
}

/// Working storage. What a world does not use may be empty.
#[derive(Debug)]
pub struct Scratch<'a, T, const D: usize> {
    /// One for each body.
    pub sums: &'a mut [Vector<T, D>],
    /// For leapfrog, one for each body: where to put it back if the step cannot go on.
    pub origins: &'a mut [Vector<T, D>],
    /// For the pyramid, one for each body.
    pub order: &'a mut [Keyed],
    /// For the pyramid, up to [`most_cells`](crate::pyramid::most_cells).
    pub nodes: &'a mut [Node<T, D>],
    /// For the spatial hash, a power of two.
    pub buckets: &'a mut [u32],
    /// For the spatial hash, one for each body.
    pub entries: &'a mut [u32],
}

/// Takes one step.
pub fn step<T: Real, const D: usize>(
    world: &mut World<'_, T, D>,
    scratch: &mut Scratch<'_, T, D>,
    rules: &Rules<'_>,
    custom: &impl CustomForces,
) -> Result<(), Fault<Full>> {
    advance::<Everything, T, D>(world, scratch, rules, custom)
}

/// [`step`] with only the code that `F` names. It refuses rules that use more.
pub fn step_with<F: FeatureSet, T: Real, const D: usize>(
    world: &mut World<'_, T, D>,
    scratch: &mut Scratch<'_, T, D>,
    rules: &Rules<'_>,
    custom: &impl CustomForces,
) -> Result<(), Fault<Lack>> {
    F::FEATURES.admit(rules, world.count)?;
    advance::<F, T, D>(world, scratch, rules, custom).map_err(|fault| match fault {
        Fault::BlowUp { step, id } => Fault::BlowUp { step, id },
        Fault::Backend(full) => Fault::Backend(full.into()),
    })
}

fn advance<F: FeatureSet, T: Real, const D: usize>(
    world: &mut World<'_, T, D>,
    scratch: &mut Scratch<'_, T, D>,
    rules: &Rules<'_>,
    custom: &impl CustomForces,
) -> Result<(), Fault<Full>> {
    let number = world.progress.step + 1;
    let bodies = &mut world.storage[..world.count];
    let leapfrog = has!(F, LEAPFROG) && rules.integrator == Integrator::Leapfrog;
    if leapfrog {
        let time = rules.drift_before();
        for (origin, body) in
            Full::take("bodies", scratch.origins, bodies.len())?.iter_mut().zip(&mut *bodies)
        {
            *origin = body.position;
            body.position = motion::drift(body.position, body.velocity, time);
        }
    }
    let time = rules.force_time(number - 1);
    let kicked = Sums::<T, D, F>::admitted(scratch, bodies.len(), time).and_then(|mut sums| {
        sums.add_all(bodies, rules, custom)?;
        sums.spend(bodies, rules.dt);
        Ok(())
    });
    if kicked.is_err() && leapfrog {
        bodies.iter_mut().zip(&*scratch.origins).for_each(|(body, origin)| body.position = *origin);
    }
    kicked?;

    let time = rules.drift_after();
    for body in bodies.iter_mut() {
        body.position = motion::drift(body.position, body.velocity, time);
        if motion::blown_up(body.position, body.velocity) {
            return Err(Fault::BlowUp { step: number, id: body.id });
        }
    }
    if has!(F, REFLECTION)
        && let Some(arena) = rules.reflecting_arena()
    {
        each_arena::<F>(arena, |arena| {
            for body in bodies.iter_mut() {
                (body.position, body.velocity) =
                    motion::reflect(&arena, body.position, body.velocity, body.radius, body.fixed, rules.dt);
            }
        });
    }
    for body in bodies.iter_mut() {
        body.position = motion::flush_vector(body.position);
        body.velocity = motion::flush_vector(body.velocity);
    }
    if has!(F, ESCAPE)
        && let Some(radius) = rules.escape
    {
        world.progress.escaped += world.remove(|body| motion::escaped(body.position, radius));
    }
    world.progress.step = number;
    Ok(())
}

/// The net force on each body where it is now, as [`Backend::forces`](crate::Backend::forces) reports it.
pub fn net_forces<'s, T: Real, const D: usize>(
    step: u64,
    bodies: &[Record<T, D>],
    scratch: &'s mut Scratch<'_, T, D>,
    rules: &Rules<'_>,
    custom: &impl CustomForces,
) -> Result<&'s [Vector<T, D>], Full> {
    Sums::new(scratch, bodies.len(), step as f64 * rules.dt)?.add_all(bodies, rules, custom)?;
    Ok(&scratch.sums[..bodies.len()])
}

/// [`net_forces`] with only the code that `F` names. It refuses rules that use more.
pub fn net_forces_with<'s, F: FeatureSet, T: Real, const D: usize>(
    step: u64,
    bodies: &[Record<T, D>],
    scratch: &'s mut Scratch<'_, T, D>,
    rules: &Rules<'_>,
    custom: &impl CustomForces,
) -> Result<&'s [Vector<T, D>], Lack> {
    F::FEATURES.admit(rules, bodies.len())?;
    Sums::<T, D, F>::admitted(scratch, bodies.len(), step as f64 * rules.dt)?
        .add_all(bodies, rules, custom)?;
    Ok(&scratch.sums[..bodies.len()])
}

impl<T: Real, const D: usize> World<'_, T, D> {
    /// Removes bodies and keeps the rest in order. Returns how many went.
    fn remove(&mut self, mut goes: impl FnMut(&Record<T, D>) -> bool) -> u64 {
        let mut kept = 0;
        for index in 0..self.count {
            if !goes(&self.storage[index]) {
                self.storage[kept] = self.storage[index];
                kept += 1;
            }
        }
        (core::mem::replace(&mut self.count, kept) - kept) as u64
    }
}
