//! Prints the core's laws as WGSL functions.
//!
//! A law is run once on [`Float`], a number that writes each operation on a tape instead of doing it.

mod number;
mod tape;
mod value;

pub use number::{Flag, Float};
pub(crate) use value::structure;
pub use value::{Layout, Value};

/// A vector of recorded numbers: `Vector` in WGSL.
pub type Vector<const D: usize> = motes_core::Vector<Float, D>;

/// A printed law.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Law {
    pub name: &'static str,
    /// The function, after the structures that it takes and returns. It is the same for any parameters.
    pub text: String,
    /// The bits of its parameters, which it reads from the row of `call.words` named `{name}_row`.
    pub parameters: Vec<u32>,
}

impl Law {
    /// Records a closure whose arguments and result are [`Value`]s. The function has the same arguments.
    pub fn record<Arguments>(name: &'static str, law: impl Function<Arguments>) -> Self {
        tape::clear();
        let mut text = String::new();
        let (signature, result) = law.trace(&mut text);
        let (body, parameters) = tape::print(name);
        text += &format!("fn {name}{signature} {{\n{body}    return {result};\n}}\n");
        Self { name, text, parameters }
    }
}

/// A closure of up to eight [`Value`]s. Use a structure or an array for more.
pub trait Function<Arguments> {
    /// Declares its types and runs it. Returns its WGSL signature and the expression of its result.
    fn trace(self, declarations: &mut String) -> (String, String);
}

macro_rules! functions {
    () => {};
    ($first:ident $($rest:ident)*) => {
        functions!(@one $first $($rest)*);
        functions!($($rest)*);
    };
    (@one $($argument:ident)*) => {
        impl<Closure: FnOnce($($argument),*) -> Out, Out: Value, $($argument: Value),*>
            Function<($($argument,)*)> for Closure
        {
            fn trace(self, declarations: &mut String) -> (String, String) {
                let arguments =
                    [$(format!("{}: {}", stringify!($argument), $argument::declare(declarations))),*];
                let signature = format!("({}) -> {}", arguments.join(", "), Out::declare(declarations));
                (signature, self($($argument::input(stringify!($argument))),*).output())
            }
        }
    };
}

functions!(A7 A6 A5 A4 A3 A2 A1 A0);
