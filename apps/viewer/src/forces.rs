//! The kinds of force that decide which tools and controls a world is offered.

use motes::Force;

pub fn is_contact(force: &Force) -> bool {
    matches!(force, Force::Contact(_))
}

pub fn is_gravity(force: &Force) -> bool {
    matches!(force, Force::Mutual(law) if !law.is_coulomb())
}

pub fn is_electric(force: &Force) -> bool {
    matches!(force, Force::Electric(_)) || matches!(force, Force::Mutual(law) if law.is_coulomb())
}
