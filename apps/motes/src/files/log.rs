//! The log of merges and impacts.

use std::path::Path;

use super::formats::Kind;
use super::{Mark, Stream};
use crate::{Error, Event, EventKind};

#[derive(Debug)]
pub struct EventLog(Stream);

impl EventLog {
    pub const LABEL: &'static str = "log";

    pub fn open(path: &Path, mark: Option<&Mark>) -> Result<Self, Error> {
        let mut stream = Stream::open(path, mark)?;
        if stream.is_empty() {
            stream.append(b"step,time,kind,id,other,speed\n")?;
        }
        Ok(Self(stream))
    }

    pub fn write(&mut self, events: &[Event], dt: f64) -> Result<(), Error> {
        let mut text = Vec::new();
        for &Event { step, kind, ids: [id, other], speed, .. } in events {
            let kind = if kind == EventKind::Merge { "merge" } else { "impact" };
            text.extend(format!("{step},").bytes());
            Kind::F64.push_text(&mut text, step as f64 * dt);
            text.extend(format!(",{kind},{id},{other},").bytes());
            Kind::F64.push_text(&mut text, speed);
            text.push(b'\n');
        }
        self.0.append(&text)
    }

    pub fn mark(&mut self) -> Result<Mark, Error> {
        self.0.mark(Self::LABEL)
    }

    pub fn finish(self) -> Result<(), Error> {
        self.0.finish()
    }
}
