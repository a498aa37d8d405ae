//! What bodies need to pass between ranks.

use motes_core::Vector;
use motes_core::spin::Axial;

use super::{BLOCK, Block, Bodies, Tag};
use crate::lanes::Scalar;

impl<T: Scalar, const D: usize> Bodies<T, D> {
    /// How many have a lower id.
    pub fn count_before(&self, id: u32) -> usize {
        self.tags.partition_point(|tag| tag.id < id)
    }

    /// The position and the velocity.
    #[inline(always)]
    pub fn motion(&self, index: usize) -> [Vector<T, D>; 2] {
        self.blocks[index / BLOCK].motion::<T>(index % BLOCK)
    }

    /// Sets those, and any spin, with nothing flushed. The caches see only that the body has moved.
    #[inline(always)]
    pub fn set_exactly(&mut self, index: usize, motion: [Vector<T, D>; 2], spin: Option<[T; 3]>) {
        self.blocks[index / BLOCK].set_motion::<T>(index % BLOCK, motion);
        if let Some((mut spins, [x, y, z])) = self.layout.spins(&mut self.extras[..]).zip(spin) {
            spins.set(index, Axial::<T, D> { x, y, z });
        }
    }

    /// Opens a gap for each of some ids, which ascend. Returns their indices, each of which must then be written.
    pub fn make_places(&mut self, ids: impl Iterator<Item = u32>) -> Vec<usize> {
        let mut passed = 0;
        let place = |(earlier, id)| {
            passed += self.tags[passed..].iter().take_while(|tag| tag.id < id).count();
            passed + earlier
        };
        let places: Vec<_> = ids.enumerate().map(place).collect();
        let (mut end, count) = (self.len(), self.len() + places.len());
        self.tags.resize(count, Tag { id: 0, half: Vector::ZERO });
        self.extras.resize(count * self.layout.width(), T::ZERO);
        self.blocks
            .extend((self.blocks.len()..count.div_ceil(BLOCK)).map(|number| Block::empty(number * BLOCK)));
        self.blocks.iter_mut().for_each(|block| block.count = BLOCK.min(count - block.first));
        for (earlier, &place) in places.iter().enumerate().rev() {
            let (start, shift) = (place - earlier, earlier + 1);
            self.move_rows(start..end, start + shift);
            while end > start {
                let run = (end - start).min(1 + ((end - 1) % BLOCK).min((end + shift - 1) % BLOCK));
                end -= run;
                self.move_columns(end, end + shift, run);
            }
        }
        places
    }
}
