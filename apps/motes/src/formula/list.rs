//! The formulas of a world, in the flat form that backends take.

use motes_core::Formulas;
use motes_core::formula::{Operation, Tape};

use super::{Formula, Source};

/// The formulas of some [`Settings`](crate::Settings), to which their forces refer by place.
/// [`Settings::add_formula`](crate::Settings::add_formula) fills both.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct FormulaList {
    tapes: Vec<Tape>,
    operations: Vec<Operation>,
    numbers: Vec<f64>,
    /// For each tape a line: the names of its parameters with commas, and then its texts, each after a semicolon.
    text: String,
}

impl FormulaList {
    /// Returns its place.
    pub(crate) fn push(&mut self, formula: &Formula) -> u32 {
        let Formula { source, assembly, .. } = formula;
        let mut tape = Tape { first_number: self.numbers.len(), ..formula.tape };
        for section in [&mut tape.force, &mut tape.value] {
            section.bounds = section.bounds.map(|bound| bound + self.operations.len());
        }
        self.tapes.push(tape);
        self.operations.extend(&assembly.operations);
        self.numbers.extend(&assembly.numbers);
        let names: Vec<_> = source.parameters.iter().map(|(name, _)| name.as_str()).collect();
        self.text +=
            &format!("{};{}\n", names.join(","), source.texts.join(";").replace(char::is_whitespace, " "));
        self.tapes.len() as u32 - 1
    }

    pub(crate) fn borrowed(&self) -> Formulas<'_> {
        let Self { tapes, operations, numbers, text } = self;
        Formulas { tapes, operations, numbers, text }
    }

    /// The formula at a place as it was written, with the present values of its parameters.
    pub(crate) fn source(&self, place: u32) -> Option<Source> {
        let (tape, mut parts) =
            (self.tapes.get(place as usize)?, self.text.lines().nth(place as usize)?.split(';'));
        let names = parts.next()?.split_terminator(',').map(String::from);
        let parameters = names.zip(self.numbers[tape.first_number..].iter().copied()).collect();
        Some(Source { role: tape.role, texts: parts.map(String::from).collect(), parameters })
    }

    pub(crate) fn sources(&self) -> impl Iterator<Item = Source> {
        (0..).map_while(|place| self.source(place))
    }

    pub(crate) fn parameter_mut(&mut self, place: u32, name: &str) -> Option<&mut f64> {
        let own = self.source(place)?.parameters.iter().position(|parameter| parameter.0 == name)?;
        Some(&mut self.numbers[self.tapes[place as usize].first_number + own])
    }
}

impl From<Formulas<'_>> for FormulaList {
    fn from(Formulas { tapes, operations, numbers, text }: Formulas<'_>) -> Self {
        Self {
            tapes: tapes.into(),
            operations: operations.into(),
            numbers: numbers.into(),
            text: text.into(),
        }
    }
}
