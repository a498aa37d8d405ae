//! The `[view]` table.

use std::path::Path;

use motes_core::glam::DVec2;

use super::document::Node;
use super::grammar::Kind::{Flag, List, Whole, Word};
use super::grammar::Need::Optional;
use super::grammar::{Key, Kind, NUMBER, POSITIVE, key};
use super::text::{Entries, Text};
use crate::check::Complaint;
use crate::view::{Colouring, Frame, View};

const SIDE: Kind = Whole(1, View::MAX_SIDE as u64);

const PNG: Key =
    key("png", Kind::Text, Optional, "The name of a picture that `motes run` leaves in the current folder.");
const MIN: Key =
    key("min", List(&NUMBER), Optional, "The frame's corner with the least coordinates: two numbers.");
const MAX: Key = key("max", List(&NUMBER), Optional, "The opposite corner.");
const WIDTH: Key = key("width", SIDE, Optional, "In pixels.");
const HEIGHT: Key = key("height", SIDE, Optional, "In pixels; the frame's shape if absent.");
const Y_DOWN: Key = key("y_down", Flag, Optional, "Whether y grows downwards, as on a screen.");
const COLOR: Key = key("color", Word(&Colouring::WORDS), Optional, "What a body's colour tells.");
const EXPOSURE: Key = key("exposure", POSITIVE, Optional, "Multiplies the light of the bodies.");
const TILT: Key = key(
    "tilt",
    NUMBER,
    Optional,
    "In three dimensions, the degrees between the line of sight and the z axis.",
);
const AZIMUTH: Key = key(
    "azimuth",
    NUMBER,
    Optional,
    "In three dimensions, the degrees that the camera has gone round the z axis.",
);
const FIELD: Key = key("field", Flag, Optional, "Whether to draw the electric field.");
const CIRCLES: Key =
    key("circles", Flag, Optional, "Whether to draw the circle that each curvy puck follows.");
const TRAILS: Key = key("trails", Whole(0, 1000), Optional, "For how many frames a body leaves a trail.");
const CHAINS: Key = key("chains", Flag, Optional, "Whether to draw the force in each contact.");

pub const KEYS: &[Key] =
    &[PNG, MIN, MAX, WIDTH, HEIGHT, Y_DOWN, COLOR, EXPOSURE, TILT, AZIMUTH, FIELD, CIRCLES, TRAILS, CHAINS];

/// The view, and the name of the scene's own picture.
pub fn read(node: &Node) -> Result<(View, Option<String>), Complaint> {
    let mut view = View::default();
    view.width = node.optional(WIDTH).map_or(view.width, |pixels| pixels as u32);
    view.height = node.optional(HEIGHT).map(|pixels| pixels as u32);
    view.colour = node.text(COLOR).parse().unwrap_or(view.colour);
    view.exposure = node.optional(EXPOSURE).unwrap_or(view.exposure);
    view.tilt = node.optional(TILT).unwrap_or(view.tilt);
    view.azimuth = node.optional(AZIMUTH).unwrap_or(view.azimuth);
    [view.y_down, view.field, view.circles, view.chains] =
        [Y_DOWN, FIELD, CIRCLES, CHAINS].map(|key| node.flag(key));
    view.trails = node.whole(TRAILS) as usize;
    if node.get(MIN).or(node.get(MAX)).is_some() {
        view.frame = Some(Frame::new(corner(node, MIN)?, corner(node, MAX)?));
    }
    view.check().map_err(|error| Complaint::new("", error.to_string()))?;

    // A scene from someone else must not be able to write anywhere it likes.
    let png = node.get(PNG).and_then(Node::as_text);
    let plain = |name: &str| {
        !name.contains(['/', '\\', ':'])
            && Path::new(name).extension().is_some_and(|end| end.eq_ignore_ascii_case("png"))
    };
    if !png.is_none_or(plain) {
        return Err(Complaint::new(
            "png",
            "must be a name that ends in .png, with no folder; --png takes any path",
        ));
    }
    Ok((view, png.map(String::from)))
}

/// All but the size of the picture.
pub fn entries(view: &View, dimensions: usize) -> Entries {
    let mut entries =
        vec![(COLOR, Text::quoted(view.colour.word())), (EXPOSURE, Text::number(view.exposure))];
    if let Some(Frame { min, max }) = view.frame {
        entries.extend([(MIN, Text::numbers(&min.to_array())), (MAX, Text::numbers(&max.to_array()))]);
    }
    if dimensions == 3 {
        entries.extend([(TILT, Text::number(view.tilt)), (AZIMUTH, Text::number(view.azimuth))]);
    }
    let flags = [(Y_DOWN, view.y_down), (FIELD, view.field), (CIRCLES, view.circles), (CHAINS, view.chains)];
    entries.extend(flags.map(|(key, flag)| (key, Text::plain(flag))));
    entries.push((TRAILS, Text::plain(view.trails)));
    entries.into_iter().map(|(key, text)| (key.name, text)).collect()
}

fn corner(node: &Node, key: Key) -> Result<DVec2, Complaint> {
    match node.list(key).len() {
        2 => Ok(node.vector(key).truncate()),
        _ => Err(Complaint::new(
            key.name,
            "a frame needs `min` and `max`, each of two numbers, as a picture is flat",
        )),
    }
}
