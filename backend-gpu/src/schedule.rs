//! What the host works out ahead for the steps of a batch: how many can be taken, and what differs between them.

use motes_core::charges::{self, MOST_CONDUCTORS};
use motes_core::extras::Layout;
use motes_core::step::{Moment, kicks};
use motes_core::{Progress, Rules};

use crate::Error;
use crate::program::Frame;
use crate::stages::bodies::{self, Packed};
use crate::stages::conductors::{self, Placed};
use crate::stages::granular::{self, PlacedPiece};

/// A batch is cut short to keep each of its tables within this many items, unless one step needs more.
const TABLE_ITEMS: usize = 1 << 14;

/// The steps of one batch.
#[derive(Debug, Default)]
pub struct Schedule {
    pub frames: Vec<Frame>,
    /// The buffer `metals`.
    pub metals: Vec<Placed>,
    /// The buffer `pieces`.
    pieces: Vec<PlacedPiece>,
    /// The buffer `newcomers`.
    pub newcomers: Vec<Packed>,
    /// The buffer `newcomer_extras`.
    newcomer_extras: Vec<f32>,
    has_extras: bool,
}

impl Schedule {
    /// At least one of the next `steps` steps, for `count` bodies with places for `capacity`. It ends before a
    /// step that may lack a place or an id. Places that a step frees count only from the next batch on.
    pub fn new<const D: usize>(
        rules: &Rules<'_>,
        progress: &Progress,
        steps: u64,
        count: usize,
        capacity: usize,
        layout: Layout,
    ) -> Result<Self, Error> {
        if rules.conductors.len() > MOST_CONDUCTORS {
            return Err(Error::TooManyConductors(rules.conductors.len()));
        }
        let (mut schedule, moving) =
            (Self { has_extras: layout.width() > 0, ..Self::default() }, conductors::any_moves(rules));
        let Self { frames, metals, pieces, newcomers, newcomer_extras, .. } = &mut schedule;
        for (index, step) in (0..).zip(progress.step..progress.step + steps) {
            let (number, next_id) = (step + 1, progress.next_id + newcomers.len() as u32);
            let added = charges::emissions(rules.emitters, step, 1) as usize;
            let bodies = count + newcomers.len() + added;
            let refusal = if added > (u32::MAX - next_id) as usize {
                Some(Error::NoMoreIds)
            } else {
                (added > 0 && bodies > capacity).then_some(Error::TooManyBodies { bodies, fit: capacity })
            };
            let full = newcomers.len() >= TABLE_ITEMS
                || moving && metals.len() >= TABLE_ITEMS
                || pieces.len() >= TABLE_ITEMS;
            match refusal {
                Some(error) if index == 0 => return Err(error),
                None if !full => {}
                _ => break,
            }
            let Frame { mut times, mut slides, .. } = Frame::default();
            let first_piece = if rules.walls_move() { pieces.len() as u32 } else { 0 };
            for moment in kicks(rules).map(Moment::Kick).chain([Moment::End]) {
                let time = moment.time(step, rules);
                times.as_flattened_mut()[moment.index()] = time as f32;
                slides.as_flattened_mut()[moment.index()] =
                    rules.boundary.map_or(0.0, |boundary| boundary.slide(time) as f32);
                if moment != Moment::End && (rules.walls_move() || index == 0) {
                    granular::place::<D>(pieces, rules, time);
                }
            }
            frames.push(Frame {
                index,
                ends_slice: charges::ends_slice(&rules.charges, number).into(),
                number,
                first_metal: if moving { metals.len() as u32 } else { 0 },
                first_emitted: newcomers.len() as u32,
                emitted: added as u32,
                first_piece,
                times,
                slides,
            });
            if moving || index == 0 {
                conductors::place::<D>(metals, rules, number);
            }
            for body in charges::emitted_bodies(rules.emitters, number, next_id) {
                newcomers.push(bodies::pack::<D>((&body).into()));
                bodies::push_row(newcomer_extras, layout, &body);
            }
        }
        Ok(schedule)
    }

    /// The tables, by the names of their buffers.
    pub fn tables(&self) -> impl Iterator<Item = (&'static str, &[u8])> {
        let extras = ("newcomer_extras", bytemuck::cast_slice(&self.newcomer_extras));
        [("metals", bytemuck::cast_slice(&self.metals)), ("newcomers", bytemuck::cast_slice(&self.newcomers))]
            .into_iter()
            .chain(self.has_extras.then_some(extras))
            .chain((!self.pieces.is_empty()).then(|| ("pieces", bytemuck::cast_slice(&self.pieces))))
    }
}
