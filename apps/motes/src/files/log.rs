//! The log of merges, impacts and, on request, contacts.

use std::path::Path;

use super::formats::Kind;
use super::{Mark, Stream};
use crate::{Error, Event, EventKind, TouchEvent, Touched};

#[derive(Debug)]
pub struct EventLog {
    stream: Stream,
    /// Whether it has columns for a point and a normal. It keeps those that it began with.
    is_wide: bool,
}

impl EventLog {
    pub const LABEL: &'static str = "log";

    pub fn open(path: &Path, mark: Option<&Mark>, with_touches: bool) -> Result<Self, Error> {
        let mut stream = Stream::open(path, mark)?;
        let is_wide = mark.map_or(with_touches, |mark| !mark.memo.is_empty());
        if stream.is_empty() {
            let more = if is_wide { ",x,y,z,nx,ny,nz" } else { "" };
            stream.append(format!("step,time,kind,id,other,speed{more}\n").as_bytes())?;
        }
        Ok(Self { stream, is_wide })
    }

    /// In each step, the contacts follow the other events.
    pub fn write(&mut self, events: &[Event], touches: &[TouchEvent], dt: f64) -> Result<(), Error> {
        let of_event = |&Event { step, kind, ids: [id, other], speed, .. }: &Event| {
            let kind = if kind == EventKind::Merge { "merge" } else { "impact" };
            (step, format!("{kind},{id},{other}"), speed, None)
        };
        let of_touch = |&TouchEvent { step, begins, touch }: &TouchEvent| {
            let (what, other) = match touch.other {
                Touched::Body(id) => ("touch", id),
                Touched::Wall(index) => ("wall", index),
                Touched::Arena(face) => ("arena", face),
            };
            let words = format!("{what}-{},{},{other}", if begins { "begins" } else { "ends" }, touch.body);
            (step, words, touch.speed, Some([touch.point.to_array(), touch.normal.to_array()]))
        };
        let mut rows: Vec<_> = events.iter().map(of_event).chain(touches.iter().map(of_touch)).collect();
        rows.sort_by_key(|row| row.0);
        let mut text = Vec::new();
        for (step, words, speed, geometry) in rows {
            text.extend(format!("{step},").bytes());
            Kind::F64.push_text(&mut text, step as f64 * dt);
            text.extend(format!(",{words},").bytes());
            Kind::F64.push_text(&mut text, speed);
            for place in 0..if self.is_wide { 6 } else { 0 } {
                text.push(b',');
                geometry
                    .iter()
                    .for_each(|vectors| Kind::F64.push_text(&mut text, vectors.as_flattened()[place] + 0.0));
            }
            text.push(b'\n');
        }
        self.stream.append(&text)
    }

    pub fn mark(&mut self) -> Result<Mark, Error> {
        Ok(Mark { memo: Vec::from_iter(self.is_wide.then_some(1)), ..self.stream.mark(Self::LABEL)? })
    }

    pub fn finish(self) -> Result<(), Error> {
        self.stream.finish()
    }
}
