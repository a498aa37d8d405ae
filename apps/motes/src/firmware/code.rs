//! Values as constant Rust expressions.
//!
//! Rules and bodies are written as they are declared. The few other types can gain fields too. So each is also
//! rebuilt here, in the way that its expression builds it, and one that comes out different is refused rather than
//! written with something missing.

use std::fmt::{Debug, Display};

use motes_core::declare::{Construction, Declared, Slot, Structure, Values};
use motes_core::glam::{DVec2, DVec3};
use motes_core::{Body, Features, Formulas, Progress, Real, Record, Rules, Vector};
use motes_embedded::{Colouring, Scene, View};

use crate::settings::Part;
use crate::{Column, Error, Settings};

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

literals!(bool: "", u16: "", u32: "", u64: "", usize: "", &str: "", Colouring: "motes_embedded::Colouring::");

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
        Ok(slice(&self.iter().map(Code::code).collect::<Result<Vec<_>, _>>()?))
    }
}

fn slice(items: &[String]) -> String {
    match items {
        [] => "&[]".into(),
        _ => format!("const {{ &[\n        {},\n    ] }}", items.join(",\n        ")),
    }
}

/// An expression that starts from `start`, and then gives these places their values.
fn assigned(start: String, assignments: impl IntoIterator<Item = (impl Display, String)>) -> String {
    let assignments: String =
        assignments.into_iter().map(|(place, value)| format!("it.{place} = {value}; ")).collect();
    if assignments.is_empty() { start } else { format!("{{ let mut it = {start}; {assignments}it }}") }
}

/// A constructor, called with some of the value's fields, and then assignments to those that still differ.
macro_rules! build {
    ($value:expr, $type:ident::$constructor:ident($($argument:ident),+); $($field:ident)+) => {{
        let (value, mut assignments) = ($value, Vec::new());
        let mut rebuilt = $type::$constructor($(value.$argument),+);
        $(
            // Comparing the text tells -0.0 from 0.0.
            let field = value.$field.code()?;
            if field != rebuilt.$field.code()? {
                assignments.push((stringify!($field), field));
            }
            rebuilt.$field = value.$field;
        )+
        let arguments = [$(value.$argument.code()?),+].join(", ");
        let start = format!("{}::{}({arguments})", stringify!($type), stringify!($constructor));
        if rebuilt == *value { Ok(assigned(start, assignments)) } else { Err(unknown(value)) }
    }};
}

/// An optional column. Its feature is named as the field of [`Body`] is.
impl<T: Code> Code for (Features, &[T]) {
    fn code(&self) -> Result<String, Error> {
        let column =
            Column::optional().find(|column| column.feature() == self.0).ok_or_else(|| unknown(&self.0))?;
        Ok(format!("(Features::{}, &[{}])", column.form().member.to_uppercase(), list(self.1, ", ")?))
    }
}

/// Those that a scene may have beyond its needs.
impl Code for Features {
    fn code(&self) -> Result<String, Error> {
        let known = [(Self::PUSH, "PUSH"), (Self::NEIGHBOUR_LISTS, "NEIGHBOUR_LISTS")];
        let names = known.iter().filter(|(feature, _)| self.has(*feature));
        Ok(names.fold("Features::NONE".into(), |code, (_, name)| format!("{code}.with(Features::{name})")))
    }
}

impl Code for Progress {
    fn code(&self) -> Result<String, Error> {
        build!(self, Progress::start(next_id); step escaped recombined emitted merged stalled)
    }
}

impl Code for View {
    fn code(&self) -> Result<String, Error> {
        build!(self, View::new(min, max); y_down colouring status)
    }
}

impl<T: Real + Code, const D: usize> Code for Scene<'_, T, D> {
    fn code(&self) -> Result<String, Error> {
        build!(self, Scene::new(name, rules, bodies, view); progress columns capacity steps steps_per_frame extra_features)
    }
}

/// `Debug` prints a tape and an operation as Rust reads them.
impl Code for Formulas<'_> {
    fn code(&self) -> Result<String, Error> {
        let Self { tapes, operations, numbers, text } = *self;
        let (numbers, text) = (list(numbers, ", ")?, text.code()?);
        Ok(format!(
            "const {{ use formula::{{Code::*, Operation, Role::*, Section, Tape}}; Formulas {{\n        \
             tapes: &{tapes:?},\n        operations: &{operations:?},\n        numbers: &[{numbers}],\n        \
             text: {text},\n    }} }}"
        ))
    }
}

impl Code for Rules<'_> {
    fn code(&self) -> Result<String, Error> {
        let fields = |mut settings: Settings| -> Result<Vec<_>, Error> {
            let code = |part| match part {
                Part::One(slot) => declared(slot),
                Part::Table(number, _) => declared(number.slot()),
                Part::Formulas(formulas) => formulas.borrowed().code(),
                Part::List(list, _) => {
                    Ok(slice(&list.slots().into_iter().map(declared).collect::<Result<Vec<_>, _>>()?))
                }
            };
            settings.parts().into_iter().map(|(field, part)| Ok((field.name, code(part)?))).collect()
        };
        let (given, constructed) =
            (fields((*self).into())?, fields(Rules::new(self.dt, self.forces).into())?);
        Ok(constructed_then_assigned(
            "Rules",
            Construction::Call("new", &["dt", "forces"]),
            given,
            &constructed,
        ))
    }
}

fn declared(slot: Slot<'_>) -> Result<String, Error> {
    match slot {
        Slot::Number(number) => number.code(),
        Slot::Vector(vector) => vector.code(),
        Slot::Flag(flag) => flag.code(),
        Slot::Whole(whole) => whole.get().code(),
        Slot::Body(body) => with_columns::<f64>(
            format!("Body::at({})", body.position.code()?),
            body,
            &Body::at(body.position),
            false,
        ),
        Slot::Optional(option) => {
            option.content().map_or(Ok("None".into()), |content| Ok(format!("Some({})", declared(content)?)))
        }
        Slot::Structure(fields) => structure(fields),
        Slot::Choice(choice) => {
            let path = format!("{}::{}", choice.type_name(), choice.chosen().name);
            Ok(match choice.content() {
                None => path,
                Some(content) if content.form().construction == Construction::Literal => {
                    path + &structure(content)?
                }
                Some(content) => format!("{path}({})", structure(content)?),
            })
        }
    }
}

/// The name and the expression of each field.
type Fields = Vec<(&'static str, String)>;

fn structure(structure: &mut dyn Structure) -> Result<String, Error> {
    let (form, mut constructed) = (structure.form(), Ok(Fields::new()));
    let fields = |structure: &mut dyn Structure| -> Result<Fields, Error> {
        let fields = form.fields.iter().enumerate();
        fields.map(|(index, field)| Ok((field.name, declared(structure.field(index))?))).collect()
    };
    structure.with_copy(&mut |copy| {
        copy.construct();
        constructed = fields(copy);
    });
    Ok(constructed_then_assigned(form.name, form.construction, fields(structure)?, &constructed?))
}

fn constructed_then_assigned(
    name: &str,
    construction: Construction,
    given: Fields,
    constructed: &Fields,
) -> String {
    let start = match construction {
        Construction::Constant(constant) => format!("{name}::{constant}"),
        Construction::Call(function, arguments) => {
            let of =
                |argument| given.iter().find(|(field, _)| field == argument).map(|(_, code)| code.as_str());
            format!("{name}::{function}({})", Vec::from_iter(arguments.iter().filter_map(of)).join(", "))
        }
        Construction::Literal => {
            let fields = given.iter().map(|(field, code)| format!("{field}: {code}"));
            format!(" {{ {} }}", Vec::from_iter(fields).join(", "))
        }
    };
    assigned(start, given.into_iter().filter(|field| !constructed.contains(field)))
}

impl<T: Real + Code, const D: usize> Code for Record<T, D> {
    fn code(&self) -> Result<String, Error> {
        let start = format!("Record::new({}, {}, {})", self.id, self.position.code()?, self.mass.code()?);
        with_columns::<T>(start, &self.into(), &(&Self::new(self.id, self.position, self.mass)).into(), true)
    }
}

/// Assigns the columns in which a body differs from the one that `start` makes.
fn with_columns<T: Real + Code>(
    start: String,
    body: &Body,
    started: &Body,
    is_record: bool,
) -> Result<String, Error> {
    let mut assignments = Vec::new();
    for column in
        Column::ALL.iter().filter(|column| column.get(body).to_bits() != column.get(started).to_bits())
    {
        let (form, value) = (column.form(), column.get(body));
        let place = match form.axis {
            None => form.member.into(),
            Some(axis) if is_record => format!("{}.0[{axis}]", form.member),
            Some(axis) => format!("{}.{}", form.member, ["x", "y", "z"][axis]),
        };
        let code = match form.values {
            Values::Real => T::constant(value).code(),
            Values::Whole(_) => (value as u32).code(),
            Values::Flag => (value == 1.0).code(),
        };
        assignments.push((place, code?));
    }
    if body.parent.is_some() {
        assignments.push(("parent".into(), body.parent.code()?));
    }
    Ok(assigned(start, assignments))
}
