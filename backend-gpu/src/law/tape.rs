//! The operations of the law that this thread is recording, and their WGSL.
//!
//! Shader compilers fuse, reorder and simplify float arithmetic. So every result and every literal passes
//! `fenced`, which they cannot see through, and signs are changed with integer operations.

use std::cell::RefCell;
use std::collections::HashMap;
use std::fmt::Write;

/// The place of an operation on the tape. Its value is called `v{place}`.
pub type Place = usize;

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Operation {
    /// A WGSL expression of the function's arguments.
    Input(String),
    Constant(u32),
    Parameter(usize),
    Arithmetic(Place, char, Place),
    Floor(Place),
    Negate(Place),
    Abs(Place),
    Guess {
        of: Place,
        magic: u32,
        shift: u32,
    },
    Compare(Place, &'static str, Place),
    Beyond {
        of: Place,
        limit: u32,
    },
    Logic(Place, char, Place),
    Not(Place),
    Select {
        mask: Place,
        then: Place,
        otherwise: Place,
    },
    /// What a loop changes, with its first value.
    Variable(Place),
    Loop {
        most: u32,
        going: Place,
    },
    /// A variable's value at the start of a turn, or after the end of a loop.
    Read {
        variable: Place,
        since: Place,
    },
    /// Ends a loop, and gives each variable its next value.
    End {
        start: Place,
        changes: Vec<(Place, Place)>,
    },
}

#[derive(Default)]
struct Tape {
    operations: Vec<Operation>,
    places: HashMap<Operation, Place>,
    parameters: Vec<u32>,
    outputs: Vec<Place>,
}

thread_local! {
    static TAPE: RefCell<Tape> = RefCell::default();
}

pub fn clear() {
    TAPE.take();
}

/// Adds an operation, or finds the same one.
pub fn push(operation: Operation) -> Place {
    TAPE.with_borrow_mut(|Tape { operations, places, .. }| {
        *places.entry(operation).or_insert_with_key(|operation| {
            operations.push(operation.clone());
            operations.len() - 1
        })
    })
}

/// Adds an operation that stands for itself alone, however like another it is.
fn push_unique(operation: Operation) -> Place {
    TAPE.with_borrow_mut(|tape| {
        tape.operations.push(operation);
        tape.operations.len() - 1
    })
}

/// Adds a [loop](motes_core::Number::repeat_while), and returns its state after the last turn.
pub fn record_loop<const K: usize>(
    most: u32,
    going: Place,
    state: [Place; K],
    turn: impl FnOnce([Place; K]) -> ([Place; K], Place),
) -> [Place; K] {
    let variable = |first| push_unique(Operation::Variable(first));
    let (variables, going) = (state.map(variable), variable(going));
    let read = |since| variables.map(|variable| push(Operation::Read { variable, since }));
    let start = push_unique(Operation::Loop { most, going });
    let (next, goes_on) = turn(read(start));
    let changes = variables.into_iter().zip(next).chain([(going, goes_on)]).collect();
    let end = push_unique(Operation::End { start, changes });
    // What the loop worked out is out of scope after it.
    TAPE.with_borrow_mut(|tape| tape.places.retain(|_, place| *place < start));
    read(end)
}

/// Adds a parameter. Equal values never share a slot, or the text would depend on them.
pub fn parameter(value: f32) -> Place {
    push(Operation::Parameter(TAPE.with_borrow_mut(|tape| {
        tape.parameters.push(value.to_bits());
        tape.parameters.len() - 1
    })))
}

/// Keeps a value, and returns its name.
pub fn output(place: Place) -> String {
    TAPE.with_borrow_mut(|tape| tape.outputs.push(place));
    format!("v{place}")
}

/// The statements that the outputs depend on, and the bits of the parameters.
pub fn print(law: &str) -> (String, Vec<u32>) {
    let Tape { operations, parameters, mut outputs, .. } = TAPE.take();
    let mut live = vec![false; operations.len()];
    while let Some(place) = outputs.pop() {
        if !std::mem::replace(&mut live[place], true) {
            outputs.extend(operations[place].operands());
        }
    }
    let mut text = String::new();
    for (place, operation) in operations.iter().enumerate().filter(|(place, _)| live[*place]) {
        let _ = writeln!(text, "    {}", operation.statement(place, law, &operations));
    }
    (text, parameters)
}

impl Operation {
    fn operands(&self) -> Vec<Place> {
        match *self {
            Self::Input(_) | Self::Constant(_) | Self::Parameter(_) => vec![],
            Self::Floor(of) | Self::Negate(of) | Self::Abs(of) | Self::Not(of) => vec![of],
            Self::Guess { of, .. } | Self::Beyond { of, .. } => vec![of],
            Self::Arithmetic(a, _, b) | Self::Compare(a, _, b) | Self::Logic(a, _, b) => vec![a, b],
            Self::Select { mask, then, otherwise } => vec![mask, then, otherwise],
            Self::Variable(of) | Self::Loop { going: of, .. } => vec![of],
            Self::Read { variable, since } => vec![variable, since],
            Self::End { start, ref changes } => {
                changes.iter().flat_map(|&(a, b)| [a, b]).chain([start]).collect()
            }
        }
    }

    fn statement(&self, place: Place, law: &str, tape: &[Self]) -> String {
        let expression = match *self {
            Self::Variable(first) => return format!("var v{place} = v{first};"),
            Self::Loop { most, going } => {
                return format!("for (var v{place} = 0u; v{going} && v{place} < {most}u; v{place}++) {{");
            }
            Self::End { ref changes, .. } => {
                let changes: Vec<_> =
                    changes.iter().map(|(variable, next)| format!("v{variable} = v{next};")).collect();
                return format!("{} }}", changes.join(" "));
            }
            Self::Read { variable, .. } => format!("v{variable}"),
            Self::Input(ref expression) => expression.clone(),
            Self::Constant(bits) => format!("literal({bits:#x}u)"),
            Self::Parameter(slot) => {
                format!("bitcast<f32>(call.words[{law}_row + {}u][{}])", slot / 4, slot % 4)
            }
            // Compilers take x - x for zero, which hides a blow-up.
            Self::Arithmetic(a, '-', b) if a == b => format!("fenced(v{a} - disguised(v{b}))"),
            Self::Arithmetic(a, sign, b) => format!("fenced(v{a} {sign} v{b})"),
            Self::Floor(of) => format!("fenced(floor(v{of}))"),
            Self::Negate(of) => format!("bitcast<f32>(bitcast<u32>(v{of}) ^ 0x80000000u)"),
            Self::Abs(of) => format!("bitcast<f32>(bitcast<u32>(v{of}) & 0x7fffffffu)"),
            Self::Guess { of, magic, shift } => {
                format!("bitcast<f32>({magic:#x}u - (bitcast<u32>(v{of}) >> {shift}u))")
            }
            Self::Compare(a, sign, b) => format!("(v{a} {sign} v{b})"),
            Self::Beyond { of, limit } => format!("(bitcast<u32>(v{of}) & 0x7fffffffu) > {limit:#x}u"),
            Self::Logic(a, sign, b) => format!("v{a} {sign} v{b}"),
            Self::Not(of) => format!("!v{of}"),
            // A choice between the two sides of a comparison would become `min` or `max`, which may take
            // either zero.
            Self::Select { mask, then, otherwise } if tape[mask].operands().contains(&then) => {
                format!("select(v{otherwise}, disguised(v{then}), v{mask})")
            }
            Self::Select { mask, then, otherwise } => format!("select(v{otherwise}, v{then}, v{mask})"),
        };
        format!("let v{place} = {expression};")
    }
}
