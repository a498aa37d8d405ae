//! What the user has chosen. It is kept when the same world starts again.

use motes::Column;
use motes::glam::DVec3;

use crate::scale::Scale;
use crate::tool::Tool;
use crate::worker::About;

#[derive(Clone, Copy, PartialEq)]
pub enum Tab {
    Build,
    Laws,
    Look,
    Measure,
    Text,
    /// What a wide window has in its bars.
    Run,
}

#[derive(Clone, Copy)]
pub struct Choices {
    pub tab: Tab,
    /// Whether a narrow window shows the tab, and not only its name.
    pub is_unfolded: bool,
    pub tool: Tool,
    /// In the window's points.
    pub brush_radius: f32,
    /// Those of a new body.
    pub mass: f64,
    pub radius: f64,
    pub fixed: bool,
    pub fills_metal: bool,
    /// In degrees: how far a shot turns between the puck and the cursor.
    pub bend: f64,
    pub stop_at_collisions: bool,
    pub study: Study,
    pub velocities: bool,
    pub forces: bool,
    /// Where the voltmeter's red and black leads are.
    pub leads: Option<[DVec3; 2]>,
    /// What is plotted of the selected body. `None` is its speed.
    pub plotted: Option<Column>,
    pub pyramid: bool,
    pub pyramid_depth: usize,
    pub hash: bool,
    pub table_bits: u32,
    pub bins: bool,
    pub carried: Option<Carried>,
}

/// Two pucks of radius 1 that touch. Angles are in degrees.
#[derive(Clone, Copy)]
pub struct Study {
    /// Of the second, from the first.
    pub bearing: f64,
    pub speeds: [f64; 2],
    pub headings: [f64; 2],
    pub turns: [f64; 2],
}

/// Laws for the dust to take over, once it has started again with another count.
#[derive(Clone, Copy)]
pub struct Carried {
    pub count: usize,
    /// Gravity and contacts.
    pub laws: [bool; 2],
    pub damping: Option<f64>,
}

impl Choices {
    pub fn new(about: &About, scale: &Scale) -> Self {
        let count = about.start.bodies.len();
        Self {
            tab: Tab::Build,
            is_unfolded: count == 0,
            tool: Tool::first(about),
            brush_radius: 44.0,
            mass: scale.mass,
            radius: crate::scale::rounded(0.4 * scale.length, 1),
            fixed: false,
            fills_metal: false,
            bend: 70.0,
            stop_at_collisions: false,
            study: Study { bearing: 25.0, speeds: [1.0, 0.5], headings: [0.0, 130.0], turns: [0.25, -0.15] },
            velocities: count <= 3,
            forces: true,
            leads: None,
            plotted: None,
            pyramid: false,
            pyramid_depth: 12,
            hash: false,
            table_bits: (count / 16).next_power_of_two().ilog2().max(4),
            bins: false,
            carried: None,
        }
    }
}
