//! The `[view]` table.

use std::path::Path;

use motes_core::glam::DVec2;

use super::document::Node;
use super::grammar::Kind::{Flag, List, Number, Positive, Text, Whole, Word};
use super::grammar::Need::Optional;
use super::grammar::{Key, Kind, key};
use crate::check::Complaint;
use crate::view::{Frame, View};

const SIDE: Kind = Whole(1, View::MAX_SIDE as u64);

#[rustfmt::skip]
pub const KEYS: &[Key] = &[
    key("png", Text, Optional, "The name of a picture that `motes run` leaves in the current folder."),
    key("min", List(&Number), Optional, "The frame's corner with the least coordinates: two numbers."),
    key("max", List(&Number), Optional, "The opposite corner."),
    key("width", SIDE, Optional, "In pixels."),
    key("height", SIDE, Optional, "In pixels; the frame's shape if absent."),
    key("y_down", Flag, Optional, "Whether y grows downwards, as on a screen."),
    key("color", Word(&["density", "speed", "mass", "charge", "clump"]), Optional, "What a body's colour tells."),
    key("exposure", Positive, Optional, "Multiplies the light of the bodies."),
    key("tilt", Number, Optional, "In three dimensions, the degrees between the line of sight and the z axis."),
    key("azimuth", Number, Optional, "In three dimensions, the degrees that the camera has gone round the z axis."),
    key("field", Flag, Optional, "Whether to draw the electric field."),
    key("circles", Flag, Optional, "Whether to draw the circle that each curvy puck follows."),
    key("trails", Whole(0, 1000), Optional, "For how many frames a body leaves a trail."),
];

/// The view, and the name of the scene's own picture.
pub fn read(node: &Node) -> Result<(View, Option<String>), Complaint> {
    let mut view = View::default();
    view.width = node.optional("width").map_or(view.width, |pixels| pixels as u32);
    view.height = node.optional("height").map(|pixels| pixels as u32);
    view.colour = node.text("color").parse().unwrap_or(view.colour);
    view.exposure = node.optional("exposure").unwrap_or(view.exposure);
    view.tilt = node.optional("tilt").unwrap_or(view.tilt);
    view.azimuth = node.optional("azimuth").unwrap_or(view.azimuth);
    [view.y_down, view.field, view.circles] = ["y_down", "field", "circles"].map(|key| node.flag(key));
    view.trails = node.whole("trails") as usize;
    if node.get("min").or(node.get("max")).is_some() {
        view.frame = Some(Frame::new(corner(node, "min")?, corner(node, "max")?));
    }
    view.check().map_err(|error| Complaint::new("", error.to_string()))?;

    // A scene from someone else must not be able to write anywhere it likes.
    let png = node.get("png").and_then(Node::as_text);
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

fn corner(node: &Node, key: &str) -> Result<DVec2, Complaint> {
    match node.list(key).len() {
        2 => Ok(node.vector(key).truncate()),
        _ => Err(Complaint::new(
            key,
            "a frame needs `min` and `max`, each of two numbers, as a picture is flat",
        )),
    }
}
