//! Checks of formulas, and warnings from trying them on a scene's first bodies.

use motes_core::boris;
use motes_core::formula::{Code, INPUTS, Operation, Program, REGISTERS, Registers, Role, TIME};
use motes_core::glam::DVec3;
use motes_core::{Body, Force, Integrator, Pair, Precision, Real, Record};

use super::{Advice, Checked, Complaint, Range, require};
use crate::Settings;
use crate::formula::{Source, VELOCITY, exactly};
use crate::limits::{MOST_FORCES, MOST_OPERATIONS};
use crate::settings::{evaluator, formula_of};
use crate::spread::BodyList;

/// About how many bodies a formula is tried on.
const SAMPLE: usize = 256;
/// A pair is tried at these shares of the cutoff.
const DISTANCES: [f64; 3] = [0.45, 0.7, 0.95];
/// With a larger turn in one step, a circle's period is over 3% too long.
const WIDEST_TURN: f64 = 0.6;

impl Range {
    pub(super) fn formulas(&self, settings: &Settings) -> Checked {
        let (formulas, mut operations) = (settings.rules().formulas, 0);
        let message =
            format!("there are more than {MOST_FORCES} formulas, counting those of forces that have gone");
        require(formulas.tapes.len() <= MOST_FORCES, Settings::FORCES, &message)?;
        for (index, force) in settings.forces.iter().enumerate() {
            let Some(place) = formula_of(force) else { continue };
            self.formula(settings, force, place)
                .and_then(|()| {
                    operations += cost(&formulas.force(place));
                    let message = format!("with it the formulas take {operations} operations, and the limit is {MOST_OPERATIONS}");
                    require(operations <= MOST_OPERATIONS, "", &message)
                })
                .map_err(|complaint| complaint.within(index).within(Settings::FORCES))?;
        }
        Ok(())
    }

    fn formula(&self, settings: &Settings, force: &Force, place: u32) -> Checked {
        let suits = |source: &Source| (source.role == Role::PairPotential) == matches!(force, Force::Pair(_));
        let missing = || Complaint::new("", "the settings have no such formula; add it with `add_formula`");
        let Source { role, texts, parameters } =
            settings.formulas.source(place).filter(suits).ok_or_else(missing)?;
        let (key, dimensions) = (Source::key(role), self.dimensions);
        let (count, wanted) = match role {
            Role::MagneticField if dimensions == 2 => (1, "one formula, along z".into()),
            Role::Force | Role::MagneticField => (dimensions, format!("{dimensions} formulas")),
            Role::Potential | Role::PairPotential => (1, String::new()),
        };
        require(
            texts.len() == count,
            key,
            &format!("must be {wanted}, as the scene has {dimensions} dimensions"),
        )?;
        let bounds = if self.precision == Precision::F32 { (1e-37, 1e30) } else { (1e-300, 1e300) };
        for (name, value) in &parameters {
            self.within(name, "", *value, bounds)
                .map_err(|complaint| complaint.within(Source::PARAMETERS))?;
        }
        let formulas = settings.rules().formulas;
        [formulas.force(place), formulas.value(place)].iter().try_for_each(|program| {
            let loads = program.uniform.iter().filter(|operation| operation.0 == Code::Constant);
            loads
                .map(|load| number(program, load))
                .try_for_each(|value| self.within(key, "a number in it", value, bounds))
        })
    }
}

fn number(program: &Program<'_>, Operation(_, _, [low, high, _]): &Operation) -> f64 {
    program.numbers[usize::from(u16::from_le_bytes([*low, *high]))]
}

/// About how much of a shader a program takes.
fn cost(program: &Program<'_>) -> usize {
    let of_one = |operation: &Operation| match operation.0 {
        Code::Power => 20,
        Code::Exponential | Code::Logarithm | Code::Sine | Code::Cosine => 10,
        _ => 1,
    };
    program.uniform.iter().chain(program.varying).map(of_one).sum()
}

/// What a formula is tried on: a body, or two at a distance.
#[derive(Clone, Copy)]
enum Trial<'a> {
    One(&'a Body),
    Two([&'a Body; 2], f64),
}

impl Trial<'_> {
    fn result<T: Real>(self, program: &Program<'_>, time: f64) -> DVec3 {
        let (mut registers, particle) =
            (Registers::<T>::default(), |body: &Body| Record::<T, 3>::from(body).particle());
        registers.prepare(program, T::constant(time));
        match self {
            Self::One(body) => registers.of_body::<3, 3>(program, &particle(body)).into(),
            Self::Two(both, distance) => {
                let pair = Pair::of(T::constant(distance * distance), both.map(particle).each_ref(), true);
                DVec3::X * registers.of_pair(program, &pair).to_f64() * distance
            }
        }
    }

    /// Whether plain arithmetic gives it a value.
    fn is_defined(self, program: &Program<'_>, time: f64) -> bool {
        let traits = |body: &Body| [body.mass, body.radius, body.charge, body.kind.into()];
        let inputs = match self {
            Self::One(body) => {
                [&body.position.to_array()[..], &body.velocity.to_array(), &traits(body)].concat()
            }
            Self::Two([a, b], distance) => {
                [&[distance * distance][..], &traits(a), &traits(b), &[0.0]].concat()
            }
        };
        let mut registers = [0.0; REGISTERS];
        registers[..INPUTS].copy_from_slice(&inputs);
        registers[TIME] = time;
        for operation @ &Operation(code, result, operands) in program.uniform.iter().chain(program.varying) {
            registers[usize::from(result)] = match code.operands() {
                0 => number(program, operation),
                _ => exactly(code, operands.map(|operand| registers[usize::from(operand)])),
            };
        }
        program.results.iter().all(|&result| registers[usize::from(result)].is_finite())
    }

    fn name(self) -> String {
        match self {
            Self::One(body) => format!("body {}", body.id),
            Self::Two([a, b], distance) => format!("bodies {} and {} at r = {distance:.3e}", a.id, b.id),
        }
    }
}

pub(super) fn advise(advice: &mut Advice, range: &Range, settings: &Settings, bodies: BodyList<'_>) {
    let free = bodies
        .iter()
        .step_by(bodies.len() / SAMPLE + 1)
        .chain(settings.emitted_bodies().copied().take(SAMPLE));
    let sample: Vec<_> = free.filter(|body| !body.fixed).collect();
    for (index, force) in settings.forces.iter().enumerate() {
        let Some((place, source)) =
            formula_of(force).and_then(|place| Some((place, settings.formulas.source(place)?)))
        else {
            continue;
        };
        let at = |key: &str, message: String| Complaint::new(format!("forces.{index}.{key}"), message);
        let idle =
            |name| at(&format!("parameters.{name}"), "has no effect, as the formula does not use it".into());
        advice.intent.extend(source.idle_parameters().map(idle));
        let trials: Vec<_> = match force {
            Force::Pair(law) => {
                let pairs = sample.windows(2).take(SAMPLE / 4);
                pairs
                    .flat_map(|pair| {
                        DISTANCES.map(|share| Trial::Two([&pair[0], &pair[1]], share * law.cutoff))
                    })
                    .collect()
            }
            _ => sample.iter().map(Trial::One).collect(),
        };
        let doubt = doubt(range, settings, place, &trials);
        advice.accuracy.extend(doubt.map(|message| at(Source::key(source.role), message)));
    }
    advice.accuracy.extend(wide_turn(settings, &sample));
}

fn doubt(range: &Range, settings: &Settings, place: u32, trials: &[Trial<'_>]) -> Option<String> {
    let (formulas, time) = (settings.rules().formulas, 0.5 * settings.dt);
    let (force, value) = (formulas.force(place), formulas.value(place));
    if let Some(trial) = trials.iter().find(|trial| !trial.is_defined(&value, time)) {
        return Some(format!(
            "for {} it divides by zero, overflows, or takes a root or a logarithm that does not exist, and goes on \
             with a stand-in; guard that part with if(test, a, b)",
            trial.name()
        ));
    }
    let forces: Vec<_> = trials.iter().map(|trial| trial.result::<f64>(&force, time)).collect();
    let strongest = forces.iter().map(|force| force.abs().max_element()).fold(0.0, f64::max);
    let is_off = |(trial, exact): &(&Trial<'_>, &DVec3)| {
        let rounded = trial.result::<f32>(&force, time);
        // What only rounding leaves of a balance is no force to compare with.
        (rounded - **exact).abs().max_element() > 0.01 * strongest
            && (rounded == DVec3::ZERO || strongest > 1e-5)
    };
    if let Some((trial, _)) =
        trials.iter().zip(&forces).filter(|_| range.precision == Precision::F32).find(is_off)
    {
        return Some(format!(
            "for {} f32 gets it wrong by over 1%, as values on the way are too large, too small or nearly cancel; \
             set precision = \"f64\", or choose units nearer the scene's own size",
            trial.name()
        ));
    }
    let is_across = |(trial, force): (&Trial<'_>, &DVec3)| matches!(trial, Trial::One(body) if force.dot(body.velocity).abs() <= 1e-9 * force.length() * body.velocity.length());
    let at_rest = |trial: &Trial<'_>| matches!(trial, Trial::One(body) if evaluator(force, time)(&Body::at(body.position)) == DVec3::ZERO);
    let turns = formulas.role(place) == Role::Force
        && force.reads(VELOCITY)
        && strongest > 0.0
        && settings.integrator != Integrator::Radau
        && trials.iter().zip(&forces).all(is_across)
        && trials.iter().all(at_rest);
    turns.then(|| {
        "it only turns the velocity, yet each kick will add speed; write it as a `magnetic_field`".into()
    })
}

fn wide_turn(settings: &Settings, sample: &[Body]) -> Option<Complaint> {
    let rules = settings.rules();
    boris::sources(&rules).next().filter(|_| settings.integrator != Integrator::Radau)?;
    let mut registers = Registers::default();
    let rates = sample.iter().map(|body| {
        let field = boris::field(&rules, &Record::<f64, 3>::from(body).particle(), 0.0, Some(&mut registers));
        (field.length() * body.charge.abs() / body.mass, body.id)
    });
    let (rate, id) = rates.max_by(|a, b| a.0.total_cmp(&b.0))?;
    (rate * settings.dt > WIDEST_TURN).then(|| {
        let message = format!(
            "body {id} circles the magnetic field in too few steps; dt = {:.0e} would do",
            0.2 / rate
        );
        Complaint::new("dt", message)
    })
}
