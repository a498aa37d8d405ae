//! Formulas in a checkpoint. It holds their text, so no tape is ever taken on trust.

use motes_core::formula::Role;

use super::value::{Taken, Value, choice, put_field, record, unknown, variant};
use crate::FormulaList;
use crate::formula::Source;
use crate::limits::MOST_FORCES;

choice!(Role; 1 Force, 2 Potential, 3 MagneticField, 4 PairPotential);
record!(Source = Source { role: Role::Force, texts: Vec::new(), parameters: Vec::new() };
    1 role = Role::Force, 2 texts = Vec::new(), 3 parameters = Vec::new());

/// A parameter: its value, and then its name.
impl Value for (String, f64) {
    fn put(&self, out: &mut Vec<u8>) {
        self.1.put(out);
        self.0.put(out);
    }

    fn take(bytes: &[u8]) -> Taken<Self> {
        let (value, name) = bytes.split_at(bytes.len().min(8));
        Ok((Value::take(name)?, Value::take(value)?))
    }
}

impl Value for FormulaList {
    fn put(&self, out: &mut Vec<u8>) {
        Vec::from_iter(self.sources()).put(out);
    }

    fn take(bytes: &[u8]) -> Taken<Self> {
        let (sources, mut list) = (Vec::<Source>::take(bytes)?, Self::default());
        if sources.len() > MOST_FORCES {
            return Err(format!("it has more than {MOST_FORCES} formulas"));
        }
        for source in sources {
            list.push(&source.compile().map_err(|why| format!("a formula is invalid: {why}"))?);
        }
        Ok(list)
    }
}
