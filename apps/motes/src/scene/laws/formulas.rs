//! The text of formulas. A scene gives each force its own, and the rules keep them all in one list.

use motes_core::declare::{Declared, Form, Structure};
use motes_core::formula::Role;
use motes_core::{Force, FormulaForce, PairForce};

use crate::Settings;
use crate::check::{Checked, Complaint};
use crate::formula::Source;
use crate::limits::MOST_FORCES;
use crate::scene::document::Node;
use crate::scene::grammar::Need::{Optional, Required};
use crate::scene::grammar::{Key, Kind, NUMBER, key};
use crate::scene::text::Text;
use crate::settings::formula_of;

const PARAMETERS: Key =
    key(Source::PARAMETERS, Kind::Named(&NUMBER), Optional, "Numbers that the formula uses by name.");

const OF_ONE_BODY: &[Key] = &[
    key(Source::key(Role::Force), Kind::Formulas, Optional, "The force on a body: a formula for each axis."),
    key(Source::key(Role::Potential), Kind::Formula, Optional, "The energy of a body, in place of force."),
    key(
        Source::key(Role::MagneticField),
        Kind::Formulas,
        Optional,
        "A magnetic field, in place of force. In two dimensions it is one formula, along z.",
    ),
    PARAMETERS,
];

const OF_A_PAIR: &[Key] = &[
    key(
        Source::key(Role::PairPotential),
        Kind::Formula,
        Required,
        "The energy of two bodies that are r apart.",
    ),
    PARAMETERS,
];

/// The keys that a structure has beside its declared ones.
pub fn keys(form: &Form) -> &'static [Key] {
    match form.name {
        name if name == FormulaForce::BLANK.form().name => OF_ONE_BODY,
        name if name == PairForce::BLANK.form().name => OF_A_PAIR,
        _ => &[],
    }
}

pub fn read(settings: &mut Settings, root: &Node) -> Checked {
    let nodes = root.child(Settings::FORCES).map_or(&[][..], Node::items);
    // Past their limit the forces are refused, so the rest need not be read.
    for (index, (force, node)) in settings.forces.iter_mut().zip(nodes).take(MOST_FORCES).enumerate() {
        let (place, roles) = match force {
            Force::Formula(law) => {
                (&mut law.formula, &[Role::Force, Role::Potential, Role::MagneticField][..])
            }
            Force::Pair(law) => (&mut law.formula, &[Role::PairPotential][..]),
            _ => continue,
        };
        let formula = source(node, roles).and_then(Source::compile);
        *place = settings.formulas.push(&formula.map_err(|why| why.within(index).within(Settings::FORCES))?);
    }
    Ok(())
}

fn source(table: &Node, roles: &[Role]) -> Result<Source, Complaint> {
    let given = roles.iter().filter_map(|&role| Some((role, table.child(Source::key(role))?)));
    let [(role, node)] = given.collect::<Vec<_>>()[..] else {
        return Err(Complaint::new(
            "",
            "a formula takes exactly one of `force`, `potential` and `magnetic_field`",
        ));
    };
    let texts = node.as_text().into_iter().chain(node.items().iter().filter_map(Node::as_text));
    let entries = table.get(PARAMETERS).map_or(&[][..], Node::entries);
    let parameters = entries.iter().filter_map(|(name, value)| Some((name.clone(), value.as_number()?)));
    Ok(Source { role, texts: texts.map(String::from).collect(), parameters: parameters.collect() })
}

/// Puts each formula into the text of its force.
pub fn write(settings: &Settings, forces: &mut Text) {
    let Text::Tables(tables) = forces else { return };
    for (force, table) in settings.forces.iter().zip(tables) {
        let source = formula_of(force).and_then(|place| settings.formulas.source(place));
        let (Some(Source { role, texts, parameters }), Text::Table(entries)) = (source, table) else {
            continue;
        };
        let text = match &texts[..] {
            [only] => Text::quoted(only),
            several => Text::Tables(several.iter().map(|text| Text::quoted(text)).collect()),
        };
        entries.push((Source::key(role), text));
        if !parameters.is_empty() {
            let pairs: Vec<_> =
                parameters.iter().map(|(name, value)| format!("{name} = {value:?}")).collect();
            entries.push((PARAMETERS.name, Text::plain(format_args!("{{ {} }}", pairs.join(", ")))));
        }
    }
}
