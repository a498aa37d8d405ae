//! The rules in a scene file. Their keys, their reader and their writer all follow from their declarations.

mod chains;
mod formulas;
mod keys;
mod read;
mod shorthands;
mod write;

use motes_core::Precision;
use motes_core::declare::{Declared, Field};

pub use self::keys::keys;
pub use self::shorthands::{apply_units, default_to_units, tuned};
pub use self::write::entries;

use super::document::Node;
use crate::Settings;
use crate::check::Complaint;
use crate::settings::Part;

/// The key that names the variant of a table.
const TYPE: &str = "type";

/// All that a scene says of how its bodies move.
#[derive(Clone)]
pub struct Laws {
    pub precision: Precision,
    pub settings: Settings,
}

impl Laws {
    /// Reads a conformed document, but for what is yet to be [`tuned`].
    pub fn read(root: &Node) -> Result<Self, Complaint> {
        let mut laws = Self::blank();
        for (field, part) in laws.parts() {
            if let Some(node) = root.child(field.key) {
                read::part(part, node).map_err(|complaint| complaint.within(field.key))?;
            }
        }
        chains::read(&mut laws.settings, root)?;
        formulas::read(&mut laws.settings, root)?;
        Ok(laws)
    }

    fn blank() -> Self {
        Self { precision: Precision::BLANK, settings: Settings::blank() }
    }

    fn parts(&mut self) -> impl Iterator<Item = (Field, Part<'_>)> {
        let precision = Field::plain("The size of the numbers. A GPU offers only f32.").named(0, "precision");
        [(precision, Part::One(self.precision.slot()))]
            .into_iter()
            .chain(self.settings.parts())
            .filter(|(field, _)| !field.key.is_empty())
    }
}
