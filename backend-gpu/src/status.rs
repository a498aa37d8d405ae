//! The record that goes to the device with each submission, and comes back after it.

use bytemuck::{Pod, Zeroable};

/// How many kinds of event the device can count.
pub const TALLIES: usize = 4;
/// How many budgets a step can have.
pub const BUDGETS: usize = 32;

/// Its twin in `prelude.wgsl` says what each field means.
#[derive(Clone, Copy, Debug, Pod, Zeroable)]
#[repr(C)]
pub struct Status {
    pub count: u32,
    removed: u32,
    pub first_group: u32,
    pub end_group: u32,
    repeated: u32,
    repeats: u32,
    pub nonce: u32,
    pub seal: u32,
    halt: u32,
    pub blown_id: u32,
    pub loop_cut: u32,
    pub events: u32,
    tracers: u32,
    primary: u32,
    pub springs: u32,
    new_springs: u32,
    zero: u32,
    pub tallies: [u32; TALLIES],
    pub needs: [u32; BUDGETS],
}

/// Why the device skipped all dispatches after the one with this number.
#[derive(Clone, Copy, Debug)]
pub enum Halt {
    /// A body blew up, a budget ran out or a loop was cut.
    Stopped(usize),
    /// That dispatch must run again.
    Unfinished(usize),
}

impl Status {
    /// For the start of a batch.
    pub fn new(count: u32, springs: u32) -> Self {
        Self { count, springs, halt: u32::MAX, blown_id: u32::MAX, ..Self::zeroed() }
    }

    /// How many bodies are no tracers.
    pub fn massive_count(&self) -> u32 {
        self.count - self.tracers
    }

    pub fn halt(&self) -> Option<Halt> {
        let dispatch = self.halt as usize / 2;
        match self.halt {
            u32::MAX => None,
            halt if halt % 2 == 0 => Some(Halt::Stopped(dispatch)),
            _ => Some(Halt::Unfinished(dispatch)),
        }
    }

    /// Lets the device go on, with the next pass of an unfinished dispatch.
    pub fn resume(&mut self, dispatch: usize) {
        self.repeats = if self.repeated == dispatch as u32 { self.repeats + 1 } else { 1 };
        self.repeated = dispatch as u32;
        self.halt = u32::MAX;
    }
}
