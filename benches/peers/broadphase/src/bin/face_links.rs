//! Do links from each bin to its six face neighbours pay? This times one small model of the sparse bins
//! with and without them, on the operations that go from bin to bin: moving boxes, and searching round them.

use std::array::from_fn;
use std::collections::HashMap;
use std::hash::{BuildHasherDefault, Hasher};

use motes_peer_broadphase::{Corners, frames, milliseconds};

type Cell = [i32; 3];
type Block = (Cell, Cell);

#[derive(Default)]
struct Multiply(u64);

impl Hasher for Multiply {
    fn write(&mut self, _: &[u8]) {
        unreachable!("keys are u64");
    }

    fn write_u64(&mut self, key: u64) {
        self.0 = key.wrapping_mul(0x9E37_79B9_7F4A_7C15).rotate_left(26);
    }

    fn finish(&self) -> u64 {
        self.0
    }
}

fn key(cell: Cell) -> u64 {
    cell.iter().fold(0, |key, &part| key << 21 | (part + (1 << 20)) as u64)
}

#[derive(Default)]
struct Bin {
    boxes: Vec<u32>,
    /// Upwards then downwards, for each axis.
    links: [Option<u32>; 6],
}

#[derive(Default)]
struct Bins<const LINKS: bool> {
    places: HashMap<u64, u32, BuildHasherDefault<Multiply>>,
    bins: Vec<Bin>,
    vacant: Vec<u32>,
    blocks: Vec<Block>,
}

impl<const LINKS: bool> Bins<LINKS> {
    /// Visits a block's cells with their bins. Each cell but the first lies on a face of an earlier one.
    fn walk(
        &mut self,
        (first, last): Block,
        mut visit: impl FnMut(&mut Self, Cell, Option<u32>) -> Option<u32>,
    ) {
        let mut previous: [Option<u32>; 3] = [None; 3];
        for z in first[2]..=last[2] {
            for y in first[1]..=last[1] {
                for x in first[0]..=last[0] {
                    let axis = if x > first[0] { 0 } else { 1 + usize::from(y == first[1]) };
                    let place = match previous[axis] {
                        Some(from) if LINKS => self.bins[from as usize].links[2 * axis],
                        _ => self.places.get(&key([x, y, z])).copied(),
                    };
                    previous[..=axis].fill(visit(self, [x, y, z], place));
                }
            }
        }
    }

    fn open(&mut self, cell: Cell) -> u32 {
        let place = self.vacant.pop().unwrap_or_else(|| {
            self.bins.push(Bin::default());
            self.bins.len() as u32 - 1
        });
        self.places.insert(key(cell), place);
        for face in (0..6).filter(|_| LINKS) {
            let mut next = cell;
            next[face / 2] += [1, -1][face % 2];
            let neighbour = self.places.get(&key(next)).copied();
            self.bins[place as usize].links[face] = neighbour;
            if let Some(neighbour) = neighbour {
                self.bins[neighbour as usize].links[face ^ 1] = Some(place);
            }
        }
        place
    }

    fn close(&mut self, cell: Cell, place: u32) {
        self.places.remove(&key(cell));
        self.vacant.push(place);
        for face in (0..6).filter(|_| LINKS) {
            if let Some(neighbour) = self.bins[place as usize].links[face] {
                self.bins[neighbour as usize].links[face ^ 1] = None;
            }
        }
    }

    /// Registers a box in one block's cells, or takes it out of them, except those of another block.
    fn change(&mut self, index: u32, block: Block, except: Block, add: bool) {
        self.walk(block, |bins, cell, place| {
            if (0..3).all(|axis| (except.0[axis]..=except.1[axis]).contains(&cell[axis])) {
                return place;
            }
            let place = place.unwrap_or_else(|| bins.open(cell));
            let boxes = &mut bins.bins[place as usize].boxes;
            if add {
                boxes.push(index);
            } else {
                boxes.swap_remove(boxes.iter().position(|&held| held == index).expect("it was registered"));
            }
            if boxes.is_empty() {
                bins.close(cell, place);
                return None;
            }
            Some(place)
        });
    }

    /// Returns the times of the moves and of the searches, and how many entries the searches saw.
    fn frame(&mut self, blocks: &[Block]) -> ([f64; 2], usize) {
        self.blocks.resize(blocks.len(), ([0; 3], [-1; 3]));
        let moving = milliseconds(|| {
            for (index, &block) in (0..).zip(blocks) {
                let old = std::mem::replace(&mut self.blocks[index as usize], block);
                if old != block {
                    self.change(index, old, block, false);
                    self.change(index, block, old, true);
                }
            }
        });
        let mut seen = 0;
        let searching = milliseconds(|| {
            for &(first, last) in blocks.iter().step_by(10) {
                self.walk((first.map(|cell| cell - 1), last.map(|cell| cell + 1)), |bins, _, place| {
                    place.inspect(|&place| seen += bins.bins[place as usize].boxes.len())
                });
            }
        });
        ([moving, searching], seen)
    }
}

fn main() {
    let frames = frames(16);
    for side in [1.0, 2.0, 6.0, 16.0] {
        let cell = |corner: [f32; 3]| corner.map(|value| (value / side).floor() as i32);
        let (mut plain, mut linked) = (Bins::<false>::default(), Bins::<true>::default());
        let mut best = [f64::MAX; 4];
        for frame in &frames {
            let blocks: Vec<Block> =
                frame.iter().map(|&(min, max): &Corners| (cell(min), cell(max))).collect();
            let (without, with) = (plain.frame(&blocks), linked.frame(&blocks));
            assert_eq!(without.1, with.1, "links changed what a search sees");
            best = from_fn(|place| best[place].min([without.0, with.0][place % 2][place / 2]));
        }
        let [moves, moves_linked, searches, searches_linked] = best;
        println!(
            r#"{{"bin":{side},"move_ms":{moves:.2},"move_linked_ms":{moves_linked:.2},"search_ms":{searches:.2},"search_linked_ms":{searches_linked:.2}}}"#
        );
    }
}
