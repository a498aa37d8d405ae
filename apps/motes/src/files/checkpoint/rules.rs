//! The tags and defaults of the rules. None of them may ever change.

use motes_core::*;

use super::value::{Taken, Value, choice, put_field, record, unknown, untagged, variant};
use crate::Settings;
use crate::glam::DVec3;

const ORIGIN: DVec3 = DVec3::ZERO;
const NOWHERE: Shape = Shape::Ball { center: ORIGIN, radius: 0.0 };

fn default_charges() -> Charges {
    let mut charges = Charges::DEFAULT;
    (charges.timeshare, charges.recombine) = (4, 0.0);
    charges
}

record!(Settings = Settings::from(Rules::new(0.0, &[])); 1 dt = 0.0, 2 integrator = Integrator::Euler, 3 forces = Vec::new(),
    4 arena = None, 5 escape = None, 6 collisions = None, 7 conductors = Vec::new(),
    8 charges = default_charges(), 9 emitters = Vec::new());
record!(Arena = Arena::new(NOWHERE); 1 shape = NOWHERE, 2 restitution = 1.0);
record!(Conductor = Conductor::new(NOWHERE); 1 shape = NOWHERE, 2 velocity = ORIGIN, 3 since = 0);
record!(Charges = Charges::DEFAULT; 1 timeshare = 4, 2 recombine = 0.0);
record!(Emitter = Emitter::new(1, Body::default()); 1 every = 1, 2 body = Body::default());
record!(Body = Body::default(); 1 id = 0, 2 position = ORIGIN, 3 velocity = ORIGIN, 4 mass = 1.0,
    5 radius = 0.0, 6 charge = 0.0, 7 turn = 0.0, 8 half = ORIGIN, 9 fixed = false, 10 parent = None);
record!(Curvy = Curvy::new(CurvyRules::Conserving); 1 rules = CurvyRules::Conserving,
    2 transfer = Transfer::StitchedRoot);
record!(Solids = Solids::DEFAULT; 1 bin = 16.0, 2 restitution = 0.0);

record!(Wind = Wind::new(ORIGIN); 1 force = ORIGIN);
record!(Weight = Weight::new(ORIGIN); 1 acceleration = ORIGIN);
record!(Attractor = Attractor::new(ORIGIN, 0.0); 1 at = ORIGIN, 2 mass = 0.0, 3 g = 1.0,
    4 softening = Softening::None);
record!(Electric = Electric::new(ORIGIN); 1 field = ORIGIN);
record!(Leash = Leash::new(0.0, 0.0); 1 radius = 0.0, 2 stiffness = 0.0, 3 at = ORIGIN);
record!(Drag = Drag::new(0.0); 1 rate = 0.0);
record!(Gas = Gas::new(0.0, 0.0, 0.0); 1 rate = 0.0, 2 gm = 0.0, 3 lag = 0.0, 4 at = ORIGIN);
record!(Mutual = Mutual::gravity(1.0); 1 constant = 1.0, 2 softening = Softening::None,
    3 solver = Solver::Auto, 4 theta = None; elsewhere coulomb);
record!(Contact = Contact::new(0.0, 0.0); 1 stiffness = 0.0, 2 damping = 0.0, 3 sticky = true);
record!(Floor = Floor::new(0.0, None); 1 length = 0.0, 2 ceiling = None);
record!(Plummer = Plummer::new(0.0); 1 length = 0.0);
record!(Spline = Spline::new(0.0); 1 length = 0.0);

choice!(Precision; 1 F32, 2 F64);
choice!(Integrator; 1 Euler, 2 Leapfrog, 3 Yoshida4);
choice!(Solver; 1 Auto, 2 Direct, 3 Pyramid);
choice!(Softening; 1 None, 2 Floor(law), 3 Plummer(law), 4 Spline(law));
choice!(Collisions; 1 Curvy(settings), 2 Solid(settings), 3 Merge);
choice!(CurvyRules; 1 Conserving, 2 Curls, 3 Wezorek);
choice!(Transfer; 1 Linear, 2 Inversion, 3 Ratio, 4 StitchedAngle, 5 StitchedSine, 6 StitchedRoot);

impl Value for Force {
    fn put(&self, out: &mut Vec<u8>) {
        let (tag, law) = match self {
            Self::Wind(law) => (1, law.encoded()),
            Self::Weight(law) => (2, law.encoded()),
            Self::Attractor(law) => (3, law.encoded()),
            Self::Electric(law) => (4, law.encoded()),
            Self::Leash(law) => (5, law.encoded()),
            Self::Drag(law) => (6, law.encoded()),
            Self::Gas(law) => (7, law.encoded()),
            Self::Mutual(law) => (if law.is_coulomb() { 9 } else { 8 }, law.encoded()),
            Self::Contact(law) => (10, law.encoded()),
            other => untagged(other),
        };
        put_field(out, tag, |out| out.extend(law));
    }

    fn take(bytes: &[u8]) -> Taken<Self> {
        let (tag, law) = variant(bytes)?;
        match tag {
            1 => Value::take(law).map(Self::Wind),
            2 => Value::take(law).map(Self::Weight),
            3 => Value::take(law).map(Self::Attractor),
            4 => Value::take(law).map(Self::Electric),
            5 => Value::take(law).map(Self::Leash),
            6 => Value::take(law).map(Self::Drag),
            7 => Value::take(law).map(Self::Gas),
            8 => Value::take(law).map(Self::Mutual),
            9 => Mutual::take(law).map(|read| {
                let mut law = Mutual::coulomb(read.constant);
                (law.softening, law.solver, law.theta) = (read.softening, read.solver, read.theta);
                Self::Mutual(law)
            }),
            10 => Value::take(law).map(Self::Contact),
            _ => Err(unknown("Force", tag)),
        }
    }
}

impl Value for Shape {
    fn put(&self, out: &mut Vec<u8>) {
        match self {
            Self::Box { min, max } => {
                put_field(out, 1, |out| out.extend([min.encoded(), max.encoded()].concat()))
            }
            Self::Ball { center, radius } => {
                put_field(out, 2, |out| out.extend([center.encoded(), radius.encoded()].concat()));
            }
            other => untagged(other),
        }
    }

    fn take(bytes: &[u8]) -> Taken<Self> {
        let (tag, field) = variant(bytes)?;
        let (first, rest) = field.split_at(field.len().min(24));
        match tag {
            1 => Ok(Self::Box { min: Value::take(first)?, max: Value::take(rest)? }),
            2 => Ok(Self::Ball { center: Value::take(first)?, radius: Value::take(rest)? }),
            _ => Err(unknown("Shape", tag)),
        }
    }
}

#[test]
fn settings_hold_every_field_of_the_rules() {
    use super::value::{assert_fields, field_names};
    let rules = Rules::new(0.0, &[]);
    assert_fields(&rules, &field_names(&Settings::from(rules)));
}
