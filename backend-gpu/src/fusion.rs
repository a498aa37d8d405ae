//! Fuses neighbouring kernels into one dispatch, since a small world spends its time on launches.
//!
//! Stages record their kernels apart, and say what each one's threads touch. A thread of the fused kernel runs
//! its part of one and then of the next, with no barrier between.

use std::collections::BTreeSet;

use crate::link::{Declarations, pieces};

/// What a kernel's thread may touch of all that this kernel or a neighbour writes.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Access {
    /// Only the items with its own index, and it leaves the bodies as they are.
    OwnItems,
    /// The same, but it may change its own body.
    OwnBody,
    /// It may read any body, but changes none. It may call `run_again()`.
    ReadsBodies,
    /// Anything, so it is never fused.
    Any,
}

impl Access {
    /// The access of two kernels in a row, if they can share a dispatch.
    pub fn then(self, next: Self) -> Option<Self> {
        match (self, next) {
            (Self::OwnItems | Self::OwnBody, Self::OwnItems | Self::OwnBody)
            | (Self::OwnItems, Self::ReadsBodies) => Some(self.max(next)),
            _ => None,
        }
    }
}

/// Adds a later kernel's declarations, whose words start at `row` of `call.words`. Its functions get a suffix,
/// and so do its constants that differ. Fails if the two disagree about a type or a variable.
pub fn append(whole: &mut Declarations, later: &Declarations, row: usize, suffix: &str) -> Option<()> {
    let mut private = BTreeSet::new();
    for (name, text) in later.0.iter().filter(|(name, _)| *name != "WORD_ROWS") {
        let differs = whole.0.get(name).is_some_and(|other| other != text);
        if text.starts_with("fn ") || differs && text.starts_with("const ") {
            private.insert(name.as_str());
        } else if differs {
            return None;
        }
    }
    for text in later.0.values() {
        let renamed = pieces(text).map(|piece| match piece.name.filter(|name| private.contains(name)) {
            // A local variable may share the name of a function.
            Some(name) if piece.text.ends_with('(') || later.0[name].starts_with("const ") => {
                format!("{name}{suffix}{}", &piece.text[name.len()..])
            }
            _ => piece.text.into(),
        });
        whole.add(&renamed.collect::<String>().replace("call.words[", &format!("call.words[{row}u + ")));
    }
    Some(())
}
