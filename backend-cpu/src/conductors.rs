//! What metal does to a block of bodies.

use motes_core::charges::{self, Held, Metal};

use crate::bodies::Block;
use crate::lanes::{self, Scalar};

/// Each body has a parent of its own, so this takes them one at a time.
pub(crate) fn hold<T: Scalar, const D: usize>(
    block: &mut Block<T, D>,
    metals: &[Metal<T, D>],
    ends_slice: bool,
) {
    for at in 0..block.count {
        let (body, parent) = (block.particle::<T>(at), block.parent[at].take());
        if charges::trappable(body.charge, block.fixed::<T>(at)) {
            let before = Held { position: body.position, velocity: body.velocity, parent };
            let after = charges::hold(metals, ends_slice, lanes::load(&block.origin, at), before);
            lanes::store(after.position, &mut block.position, at);
            lanes::store(after.velocity, &mut block.velocity, at);
            block.parent[at] = after.parent;
        }
    }
}
