//! What a scene may say that the rules have no field for.

use motes_core::declare::{Choice, Declared};
use motes_core::{Axes, Contact, Force, Softening};

use crate::check::{Checked, Complaint};
use crate::scene::document::{Node, Origin};
use crate::scene::grammar::Need::Optional;
use crate::scene::grammar::{Key, Kind, NOT_NEGATIVE, NUMBER, POSITIVE, SHARE, key};
use crate::scene::keys::{BASE_UNITS, UNITS};
use crate::{Settings, Units};

const RESTITUTION: Key =
    key("restitution", SHARE, Optional, "The share of speed kept in a bounce, in place of damping.");

// Declared keys that a shorthand looks at. Their declarations have their help.
const DAMPING: Key = key("damping", NOT_NEGATIVE, Optional, "");
const G: Key = key("g", NUMBER, Optional, "");
const CEILING: Key = key("ceiling", POSITIVE, Optional, "");
const LENGTH: Key = key("length", NOT_NEGATIVE, Optional, "Has no effect.");

fn is_softening(choice: &dyn Choice) -> bool {
    choice.type_name() == Softening::BLANK.type_name()
}

/// The kind of a choice between words.
pub fn words(choice: &dyn Choice, words: &'static [&'static str]) -> Kind {
    if choice.type_name() == Axes::BLANK.type_name() { Kind::Axes(words) } else { Kind::Word(words) }
}

/// Widens the declared keys of the chosen variant.
pub fn allow(choice: &dyn Choice, keys: &mut Vec<Key>) {
    let place = |wanted: Key| keys.iter().position(|key| key.name == wanted.name).expect("it is declared");
    if choice.chosen().word == Force::Contact(Contact::BLANK).name() {
        keys.insert(place(DAMPING) + 1, RESTITUTION);
    } else if is_softening(choice) && keys.is_empty() {
        keys.push(LENGTH);
    } else if is_softening(choice) {
        let length = place(LENGTH);
        keys[length].kind = LENGTH.kind;
    }
}

/// A softening of length 0 is none.
pub fn resolve(choice: &mut dyn Choice, table: &Node) -> Checked {
    if is_softening(choice) && table.optional(LENGTH) == Some(0.0) {
        if table.get(CEILING).is_some() {
            return Err(Complaint::new(LENGTH.name, "must be positive where there is a ceiling"));
        }
        choice.choose(Softening::None.chosen());
    }
    Ok(())
}

/// Reads the `units`, and gives their constant of gravity to each force that was given none.
pub fn apply_units(settings: &mut Settings, root: &Node) -> Option<Units> {
    let [length, mass, time] = BASE_UNITS.map(|key| root.get(UNITS).map_or("", |units| units.text(key)));
    let units = Units::named(length, mass, time)?;
    default_to_units(settings, root, units);
    Some(units)
}

pub fn default_to_units(settings: &mut Settings, root: &Node, units: Units) {
    for (force, node) in
        settings.forces.iter_mut().zip(root.child(Settings::FORCES).map_or(&[][..], Node::items))
    {
        match (force, node.get(G).map(|g| g.origin)) {
            (Force::Mutual(gravity), Some(Origin::Nowhere)) => gravity.constant = units.g(),
            (Force::Attractor(point), Some(Origin::Nowhere)) => point.g = units.g(),
            _ => {}
        }
    }
}

/// Applies `tuned_for`, and then each contact's `restitution`.
///
/// `fineness` is how many times more bodies there are than the scene is tuned for. Stiffness follows it, so that
/// sound crosses a heap at the same speed however finely it is ground, and `dt` follows the stiffness.
pub fn tuned(mut settings: Settings, root: &Node, fineness: f64) -> Result<Settings, Complaint> {
    settings.dt /= libm::sqrt(fineness);
    let nodes = root.child(Settings::FORCES).map_or(&[][..], Node::items);
    for (index, (force, node)) in settings.forces.iter_mut().zip(nodes).enumerate() {
        let Force::Contact(contact) = force else { continue };
        contact.stiffness *= fineness;
        let place = |complaint: Complaint| complaint.within(index).within(Settings::FORCES);
        if let Some(share) = node.instead_of(RESTITUTION, DAMPING).map_err(place)? {
            *contact = contact.with_restitution(share);
        }
    }
    Ok(settings)
}
