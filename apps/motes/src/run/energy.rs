//! Watches a run's energy. Where nothing dissipates it should stay, and where nothing drives it should not rise.
//!
//! It is measured at steps that depend only on the scene, so every backend gives the same warnings. The change
//! from one measurement to the next is of the bodies that are in both. What those may have traded with bodies that
//! came or went in between is allowed for, and the rest is error.

use motes_core::formula::{Role, TIME};
use motes_core::glam::DVec3;
use motes_core::{Collisions, CurvyRules, Force, FormulaForce, Integrator, Kind, PairForce, Rules};

use crate::check::{self, Range};
use crate::files::checkpoint::Stored;
use crate::measure::Energies;
use crate::settings::mutual_forces;
use crate::spread::BodyList;
use crate::{Body, Precision, Progress, Settings, State};

/// The error that gets a warning, as a share of kinetic + |potential| + elastic energy.
const TOLERANCE: f64 = 0.05;
/// A measurement costs as much as some tens of steps, so one in this many keeps the watch under 2% of a run.
const PERIOD: u64 = 4000;
/// A world of few bodies is measured up to this many times, for as long as that takes only a moment.
const SAMPLES_OF_FEW: u64 = 64;
/// About a millisecond, counted in pairs of bodies. Reading a body costs about as much as [`BODY`] pairs.
const MOMENT: u64 = 250_000;
const BODY: u64 = 100;
/// Larger worlds are measured only at the ends, as a copy of the bodies would raise the run's peak of memory.
const MOST_BODIES: usize = 500_000;
/// In a longer run, bodies may fly far or fast enough for rounding to swallow what it did not at the start.
const MANY_STEPS: u64 = 1_000_000;

/// What the rules let the energy do.
#[derive(Clone, Copy, Debug, PartialEq)]
enum Law {
    Stays,
    Falls,
    Free,
}

impl Law {
    fn of(rules: &Rules<'_>, bodies: BodyList<'_>) -> Self {
        let (mut dissipates, mut drives) = (!rules.conductors.is_empty(), false);
        for force in rules.forces {
            match force.kind() {
                Kind::OneBody(law) => {
                    dissipates |= law.physics().character().damping > 0.0;
                    drives |= law.physics().character().drives;
                }
                Kind::Far(_) => {}
                Kind::Formula(FormulaForce { formula, .. }) | Kind::Pair(PairForce { formula, .. }) => {
                    drives |= match rules.formulas.role(*formula) {
                        Role::Force => true,
                        Role::MagneticField => false,
                        Role::Potential | Role::PairPotential => {
                            rules.formulas.value(*formula).reads(TIME..TIME + 1)
                        }
                    };
                }
                Kind::Near(contact) => dissipates |= contact.damping > 0.0 || contact.is_rough(),
            }
        }
        match rules.collisions {
            None => {}
            Some(Collisions::Curvy(curvy)) => drives |= curvy.rules == CurvyRules::Wezorek,
            Some(Collisions::Solid(solids)) => dissipates |= solids.restitution < 1.0,
            Some(_) => dissipates = true,
        }
        dissipates |= rules.arena.is_some_and(|arena| arena.restitution < 1.0);
        drives |= rules.conductors.iter().any(|metal| metal.velocity != DVec3::ZERO);
        let mut all = bodies.iter().chain(rules.emitters.iter().map(|emitter| emitter.body));
        drives |= all.any(|body| {
            body.fixed && (body.velocity != DVec3::ZERO || body.spin != DVec3::ZERO)
                || body.push != DVec3::ZERO
        });
        // The shear feeds a box, and a body that wraps leaves some copies behind and meets others.
        drives |= rules.walls_move()
            || rules.boundary.is_some_and(|boundary| boundary.omega().is_some() || feels_place(rules));
        match (drives, dissipates) {
            (true, _) => Self::Free,
            (false, true) => Self::Falls,
            (false, false) => Self::Stays,
        }
    }
}

/// Whether any force but a contact has a potential that changes as a body wraps.
fn feels_place(rules: &Rules<'_>) -> bool {
    let wraps = rules.boundary.map_or([false; 3], |boundary| boundary.wraps(3));
    rules.forces.iter().any(|force| match force {
        Force::Contact(_) | Force::Pair(_) | Force::Drag(_) | Force::Magnetic(_) => false,
        Force::Weight(weight) => (0..3).any(|axis| wraps[axis] && weight.acceleration[axis] != 0.0),
        _ => true,
    })
}

#[derive(Debug)]
struct Sample {
    progress: Progress,
    energies: Energies,
    /// The simulation's count of edits.
    edits: u64,
    /// Kept only if bodies can leave.
    bodies: Option<Stored>,
}

#[derive(Debug)]
pub struct EnergyWatch {
    first: Energies,
    first_step: u64,
    last: Sample,
    /// `None` once it has warned, or if the rules say nothing of the energy.
    period: Option<u64>,
    /// The error so far. Where energy may fall, it is the rise from the lowest point.
    error: f64,
    /// The greatest part of it that arose between two measurements, and their steps.
    jump: (f64, [u64; 2]),
    /// Whether the last measurement only opened the account after an edit.
    is_reopened: bool,
}

impl EnergyWatch {
    /// A program's own forces may do anything, so with `custom_forces` it only measures the ends.
    pub fn start(state: &State, settings: &Settings, edits: u64, custom_forces: bool, until: u64) -> Self {
        let (rules, step) = (settings.rules(), state.progress.step);
        let watched = !custom_forces && Law::of(&rules, state.list()) != Law::Free;
        let first = Energies::of(state, &rules);
        Self {
            first,
            first_step: step,
            last: Sample::of(state, first, edits, watched && rules.removes_bodies()),
            period: watched.then(|| period(&rules, state.body_count(), until.saturating_sub(step))),
            error: 0.0,
            jump: (0.0, [step; 2]),
            is_reopened: false,
        }
    }

    pub fn first(&self) -> Energies {
        self.first
    }

    /// The step at which it next wants to measure.
    pub fn next(&self) -> Option<u64> {
        self.period.map(|period| self.last.progress.step.saturating_add(period))
    }

    pub fn extend(&mut self, rules: &Rules<'_>, bodies: usize, until: u64) {
        self.period = self.period.map(|_| period(rules, bodies, until.saturating_sub(self.first_step)));
    }

    /// Whether it has seen under half of the steps up to this one, or none since it was [reopened](Self::reopen).
    pub fn is_behind(&self, step: u64) -> bool {
        let seen = self.last.progress.step;
        self.period.is_some()
            && (self.is_reopened || step.saturating_sub(seen) > seen.saturating_sub(self.first_step))
    }

    /// Whether an edit has closed the account, and so many more steps are worth two measurements.
    pub fn wants_reopening(&self, rules: &Rules<'_>, bodies: usize, edits: u64, steps: u64) -> bool {
        self.period.is_some() && edits != self.last.edits && steps >= period(rules, bodies, 0)
    }

    /// Measures just after an edit, or else a program that edits between its runs would never be watched.
    pub fn reopen(&mut self, state: &State, settings: &Settings, edits: u64) -> Option<String> {
        let warning = self.measure(state, settings, edits, false).1;
        self.is_reopened = true;
        warning
    }

    /// Measures a state, and warns at most once in a run.
    pub fn measure(
        &mut self,
        state: &State,
        settings: &Settings,
        edits: u64,
        is_last: bool,
    ) -> (Energies, Option<String>) {
        let (rules, step) = (settings.rules(), state.progress.step);
        let unchanged = edits == self.last.edits && step == self.last.progress.step;
        let now = if unchanged { self.last.energies } else { Energies::of(state, &rules) };
        let law = Law::of(&rules, state.list());
        if self.period.is_none() || unchanged {
            return (now, None);
        }
        // Nobody knows the energy just before an edit, so the account starts again after it.
        if edits == self.last.edits && law != Law::Free {
            self.account(state, &rules, now, law);
        }
        self.last = Sample::of(state, now, edits, rules.removes_bodies() && !is_last);
        self.is_reopened = false;
        // Emitters may have made a small world large.
        self.period = self
            .period
            .map(|period| if moments(&rules, state.body_count()) == 0 { period.max(PERIOD) } else { period });

        let scale = size(self.first).max(size(now));
        // Euler's velocities lag half a step behind, which shifts the energy by about one step's work.
        let work =
            (now.kinetic - self.first.kinetic).abs() / step.saturating_sub(self.first_step).max(1) as f64;
        let lag = if settings.integrator == Integrator::Euler { 2.0 * work } else { 0.0 };
        if self.error.abs() <= TOLERANCE * scale + lag {
            let rounds = is_last
                && law == Law::Stays
                && state.precision == Precision::F32
                && step > self.first_step + MANY_STEPS;
            return (
                now,
                rounds.then(|| check::swallowed(settings, state.list(), step - self.first_step)).flatten(),
            );
        }
        self.period = None;
        (now, Some(self.warning(state, settings, law, scale)))
    }

    fn account(&mut self, state: &State, rules: &Rules<'_>, now: Energies, law: Law) {
        let (change, traded) = self.last.change_to(state, rules, now);
        let error = match (change > 0.0, law) {
            (true, _) => (change - traded).max(0.0),
            (false, Law::Stays) if traded == 0.0 => change,
            // A fall that may be real undoes an earlier rise, and no more.
            (false, _) => change.max(-self.error.max(0.0)),
        };
        self.error += error;
        if self.error == 0.0 || error.abs() > self.jump.0.abs() {
            self.jump =
                (if self.error == 0.0 { 0.0 } else { error }, [self.last.progress.step, state.progress.step]);
        }
    }

    fn warning(&self, state: &State, settings: &Settings, law: Law, scale: f64) -> String {
        let (jump, [from, to]) = self.jump;
        let sudden = jump / self.error > 0.5;
        let time = |step: u64| format!("{:.2e}", step as f64 * settings.dt).parse().unwrap_or(f64::NAN);
        let when = match sudden {
            true => format!("between steps {from} and {to} (times {:?} and {:?})", time(from), time(to)),
            false => format!(
                "little by little up to step {} (time {:?})",
                state.progress.step,
                time(state.progress.step)
            ),
        };
        format!(
            "the energy {} by {:.2e} {when}, though nothing {} it. That is {:.0}% of kinetic + |potential|, so the \
             result is probably wrong. To mend it: {}",
            if self.error > 0.0 { "rose" } else { "fell" },
            self.error.abs(),
            if self.error > 0.0 || law != Law::Stays { "drives" } else { "dissipates" },
            100.0 * self.error.abs() / scale,
            check::energy_cure(
                &Range::new(state.precision, state.dimensions),
                settings,
                state.list(),
                sudden
            ),
        )
    }
}

impl Sample {
    fn of(state: &State, energies: Energies, edits: u64, keep_bodies: bool) -> Self {
        Self { progress: state.progress, energies, edits, bodies: keep_bodies.then(|| state.into()) }
    }

    /// The change in the energy of the bodies that are in both states, and the most that others may have given them.
    fn change_to(&self, state: &State, rules: &Rules<'_>, now: Energies) -> (f64, f64) {
        let removed = |progress: Progress| progress.escaped + progress.merged + progress.recombined;
        let subset = |bodies: Vec<Body>| Energies::of(&state.with_bodies(bodies), rules);
        let (mut before, mut after, mut traded) = (self.energies, now, 0.0);
        if let Some(old) = self.bodies.as_ref().filter(|_| removed(state.progress) > removed(self.progress)) {
            let mut ids = state.each_body().map(|body| body.id).peekable();
            let remains = |body: &Body| ids.next_if_eq(&body.id).is_some();
            before = Energies::of(&state.with_each(old.bodies().filter(remains)), rules);
            traded += share(self.energies, before);
        }
        let emitted = state.progress.emitted - self.progress.emitted;
        if emitted > 0 {
            let old = state.bodies.partition_point(|body| body.id < self.progress.next_id);
            after = subset(state.bodies[..old].into());
            let fresh = subset(
                state
                    .bodies
                    .iter()
                    .copied()
                    .chain(rules.emitters.iter().map(|emitter| emitter.body))
                    .collect(),
            );
            traded += share(now, after) + emitted as f64 * share(fresh, now);
            // Of a body that came and went unseen, nothing is known.
            if emitted > (state.body_count() - old) as u64 {
                traded = f64::INFINITY;
            }
        }
        let interact = rules.collisions.is_some()
            || rules.forces.iter().any(|force| !matches!(force.kind(), Kind::OneBody(_) | Kind::Formula(_)));
        // A body that falls into another's well can release its potential energy more than once over.
        (after.total() - before.total(), if interact { 2.0 * traded } else { 0.0 })
    }
}

fn size(energies: Energies) -> f64 {
    share(energies, Energies::default())
}

/// The size of the energy that some bodies add to the others'.
fn share(all: Energies, others: Energies) -> f64 {
    (all.kinetic - others.kinetic).abs()
        + (all.potential - others.potential).abs()
        + (all.elastic - others.elastic).abs()
}

/// How many measurements of this many bodies take only a moment.
fn moments(rules: &Rules<'_>, bodies: usize) -> u64 {
    let (bodies, mutual) = (bodies as u64 + 1, mutual_forces(rules.forces).count() as u64);
    MOMENT / (bodies * (BODY + mutual * bodies / 2))
}

fn period(rules: &Rules<'_>, bodies: usize, steps: u64) -> u64 {
    // Bodies that come or go take further measurements.
    let each = 1 + u64::from(rules.removes_bodies()) + 2 * u64::from(!rules.emitters.is_empty());
    match moments(rules, bodies).min(SAMPLES_OF_FEW) {
        _ if bodies > MOST_BODIES => u64::MAX,
        0 => PERIOD * each,
        samples => (steps / samples).clamp(10, PERIOD * each),
    }
}
