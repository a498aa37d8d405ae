//! Values as constant Rust expressions.
//!
//! The core's types can gain fields. So each is also rebuilt here, in the way that its expression builds it,
//! and one that comes out different is refused rather than written with something missing.

use std::fmt::Debug;

use motes_core::glam::{DVec2, DVec3};
use motes_core::*;
use motes_embedded::{Scene, View};

use crate::Error;

/// A value that can be written as a constant expression, where all of `motes_core`, `Scene` and `View` are in scope.
pub(super) trait Code {
    fn code(&self) -> Result<String, Error>;
}

fn unknown(value: &impl Debug) -> Error {
    Error::input(format!("firmware cannot be given {value:?}"))
}

/// `Debug` prints these as Rust reads them, floats to the last bit.
macro_rules! literals {
    ($($kind:ty: $prefix:literal),*) => {$(
        impl Code for $kind {
            fn code(&self) -> Result<String, Error> {
                Ok(format!("{}{self:?}", $prefix))
            }
        }
    )*};
}

literals!(bool: "", u16: "", u32: "", u64: "", usize: "", &str: "");
literals!(Integrator: "Integrator::", Solver: "Solver::", CurvyRules: "CurvyRules::", Transfer: "Transfer::");

macro_rules! floats {
    ($($float:ident)*) => {$(
        impl Code for $float {
            fn code(&self) -> Result<String, Error> {
                Ok(if self.is_finite() {
                    format!("{self:?}")
                } else {
                    format!("{}::from_bits({:#x})", stringify!($float), self.to_bits())
                })
            }
        }
    )*};
}

floats!(f32 f64);

fn list<C: Code>(items: &[C], between: &str) -> Result<String, Error> {
    Ok(items.iter().map(Code::code).collect::<Result<Vec<_>, _>>()?.join(between))
}

impl Code for DVec2 {
    fn code(&self) -> Result<String, Error> {
        Ok(format!("glam::DVec2::new({})", list(&self.to_array(), ", ")?))
    }
}

impl Code for DVec3 {
    fn code(&self) -> Result<String, Error> {
        Ok(format!("glam::DVec3::new({})", list(&self.to_array(), ", ")?))
    }
}

impl<T: Code, const D: usize> Code for Vector<T, D> {
    fn code(&self) -> Result<String, Error> {
        Ok(format!("Vector([{}])", list(&self.0, ", ")?))
    }
}

impl<C: Code> Code for Option<C> {
    fn code(&self) -> Result<String, Error> {
        self.as_ref().map_or(Ok("None".into()), |value| Ok(format!("Some({})", value.code()?)))
    }
}

impl<C: Code> Code for &[C] {
    fn code(&self) -> Result<String, Error> {
        Ok(match self {
            [] => "&[]".into(),
            _ => format!("const {{ &[\n        {},\n    ] }}", list(self, ",\n        ")?),
        })
    }
}

/// A constructor, called with some of the value's fields, and then assignments to those that still differ.
macro_rules! build {
    ($value:expr, $($start:ident)::+ $(($($argument:ident),*))? $(; $($field:ident)*)?) => {{
        let value = $value;
        #[allow(unused_mut, reason = "some constructors take every field")]
        let (mut rebuilt, mut code) = ($($start)::+ $(($(value.$argument),*))?, [$(stringify!($start)),+].join("::"));
        $(code += &format!("({})", [$(value.$argument.code()?),*].join(", "));)?
        #[allow(unused_mut, reason = "as above")]
        let mut assignments = String::new();
        $($(
            // Comparing the text tells -0.0 from 0.0.
            let field = value.$field.code()?;
            if field != rebuilt.$field.code()? {
                assignments += &format!("it.{} = {field}; ", stringify!($field));
            }
            rebuilt.$field = value.$field;
        )*)?
        match (rebuilt == *value, assignments.is_empty()) {
            (false, _) => Err(unknown(value)),
            (true, true) => Ok(code),
            (true, false) => Ok(format!("{{ let mut it = {code}; {assignments}it }}")),
        }
    }};
}

macro_rules! structs {
    ($($kind:ty => { $($how:tt)* })*) => {$(
        impl Code for $kind {
            fn code(&self) -> Result<String, Error> {
                build!(self, $($how)*)
            }
        }
    )*};
}

structs! {
    Wind => { Wind::new(force) }
    Weight => { Weight::new(acceleration) }
    Attractor => { Attractor::new(at, mass); g softening }
    Electric => { Electric::new(field) }
    Leash => { Leash::new(radius, stiffness); at }
    Drag => { Drag::new(rate) }
    Gas => { Gas::new(rate, gm, lag); at }
    Contact => { Contact::new(stiffness, damping); sticky }
    Floor => { Floor::new(length, ceiling) }
    Plummer => { Plummer::new(length) }
    Spline => { Spline::new(length) }
    Arena => { Arena::new(shape); restitution }
    Conductor => { Conductor::new(shape); velocity since }
    Charges => { Charges::DEFAULT; timeshare recombine }
    Emitter => { Emitter::new(every, body) }
    Curvy => { Curvy::new(rules); transfer }
    Solids => { Solids::DEFAULT; bin restitution }
    Body => { Body::at(position); id velocity mass radius charge turn half fixed parent }
    Progress => { Progress::start(next_id); step escaped recombined emitted merged stalled }
    View => { View::new(min, max); y_down }
    Rules<'_> => { Rules::new(dt, forces); integrator arena escape collisions conductors charges emitters }
}

impl<T: Real + Code, const D: usize> Code for Record<T, D> {
    fn code(&self) -> Result<String, Error> {
        build!(self, Record::new(id, position, mass); velocity radius charge turn half fixed parent)
    }
}

impl<T: Real + Code, const D: usize> Code for Scene<'_, T, D> {
    fn code(&self) -> Result<String, Error> {
        build!(self, Scene::new(name, rules, bodies, view); progress capacity steps steps_per_frame)
    }
}

impl Code for Mutual {
    fn code(&self) -> Result<String, Error> {
        if self.is_coulomb() {
            build!(self, Mutual::coulomb(constant); softening solver theta)
        } else {
            build!(self, Mutual::gravity(constant); softening solver theta)
        }
    }
}

macro_rules! enums {
    ($($kind:ident { $($unit:ident)?; $($wrapper:ident)* })*) => {$(
        impl Code for $kind {
            fn code(&self) -> Result<String, Error> {
                let variant = match self {
                    $(Self::$unit => stringify!($unit).to_owned(),)?
                    $(Self::$wrapper(inner) => format!("{}({})", stringify!($wrapper), inner.code()?),)*
                    other => return Err(unknown(other)),
                };
                Ok(format!("{}::{variant}", stringify!($kind)))
            }
        }
    )*};
}

enums! {
    Force { ; Wind Weight Attractor Electric Leash Drag Gas Mutual Contact }
    Softening { None; Floor Plummer Spline }
    Collisions { Merge; Curvy Solid }
}

impl Code for Shape {
    fn code(&self) -> Result<String, Error> {
        match self {
            Self::Box { min, max } => {
                Ok(format!("Shape::Box {{ min: {}, max: {} }}", min.code()?, max.code()?))
            }
            Self::Ball { center, radius } => {
                Ok(format!("Shape::Ball {{ center: {}, radius: {} }}", center.code()?, radius.code()?))
            }
            other => Err(unknown(other)),
        }
    }
}
