//! What a rank knows of the tree beyond its own twigs: the top, and the cells of other ranks that its walk opens. It
//! finds those by a rehearsal of the walk, which stops at each cell that it lacks until the owner has sent it.
//!
//! Warren and Salmon, *A parallel hashed oct-tree N-body algorithm* (1993).

use super::top::Top;
use crate::far::multipole::rows::Quad;
use crate::ranks::{Network, Parcel, Wired};

/// One request fetches this many levels. More would send cells that nobody opens, and fewer take more rounds.
const LEVELS: u32 = 3;

/// The start of a cell's row, which decides whether it is opened.
pub(in crate::far) type Head<T> = [Quad<T>; 3];

/// A rank's own twigs, as one solver holds them. Each cell has a *row* of all that another rank needs of it.
pub(in crate::far) trait Twigs<T> {
    fn halves(&self, cell: u32) -> Option<[u32; 2]>;
    /// The halves, unless all of the cell's bodies share one walk.
    fn halves_as_target(&self, cell: u32) -> Option<[u32; 2]>;
    fn head(&self, cell: u32) -> Head<T>;
    fn put_row(&self, cell: u32, parcel: &mut Parcel);
    /// The position and the weight of each body of a leaf.
    fn bodies(&self, leaf: u32) -> Vec<Quad<T>>;
    /// How many walks there are: one for each copy of a box.
    fn walks(&self) -> usize;
    /// Whether the target is opened, and whether the source, given which of them have halves. Opening a leaf
    /// takes its bodies.
    fn opens(&self, walk: usize, cells: [&Head<T>; 2], have_halves: [bool; 2]) -> [bool; 2];
}

/// What is known of the inside of a cell.
#[derive(Clone, Copy, Debug)]
pub(in crate::far) enum Inside {
    Halves([u32; 2]),
    /// The first of the fetched bodies, and how many.
    Bodies([u32; 2]),
    /// It is this twig here, by its number among them.
    Own(usize),
    /// Nothing yet, and so nothing that the walk needs once it is complete.
    Elsewhere {
        rank: usize,
        cell: u32,
        is_leaf: bool,
    },
}

#[derive(Debug, Default)]
pub(in crate::far) struct Outline<T> {
    /// Those of the top come first, with the same numbers.
    pub insides: Vec<Inside>,
    rows: Vec<Quad<T>>,
    width: usize,
    pub bodies: Vec<Quad<T>>,
    /// The root of each own twig, among the solver's cells.
    pub roots: Vec<u32>,
}

#[derive(Clone, Copy)]
enum Target {
    Top(u32),
    Own(u32),
}

impl<T: Wired> Outline<T> {
    /// Begins with the top, in which only the twigs have their rows.
    pub fn begin(
        &mut self,
        network: &Network,
        top: &Top,
        (twigs, roots): (&impl Twigs<T>, &[u32]),
        width: usize,
    ) {
        let mut own = Parcel::default();
        for &root in roots {
            own.put(&(root, twigs.halves(root).is_none()));
            twigs.put_row(root, &mut own);
        }
        let mut parcels = network.gather(&own);
        (self.width, self.roots) = (width, roots.into());
        self.bodies.clear();
        self.rows.clear();
        self.rows.resize(top.cells.len() * width, [T::ZERO; 4]);
        self.insides.clear();
        let halves = top.cells.iter().map(|cell| cell.halves.unwrap_or_default().map(|half| half as u32));
        self.insides.extend(halves.map(Inside::Halves));
        let mut own_twigs = 0..;
        for &twig in &top.twigs {
            let rank = top.cells[twig].ranks[0];
            let (cell, is_leaf) = parcels[rank].take();
            self.row_mut(twig).fill_with(|| parcels[rank].take());
            let number = (rank == network.rank()).then(|| own_twigs.next()).flatten();
            self.insides[twig] = number.map_or(Inside::Elsewhere { rank, cell, is_leaf }, Inside::Own);
        }
    }

    pub fn row(&self, cell: usize) -> &[Quad<T>] {
        &self.rows[cell * self.width..][..self.width]
    }

    pub fn row_mut(&mut self, cell: usize) -> &mut [Quad<T>] {
        &mut self.rows[cell * self.width..][..self.width]
    }

    fn head(&self, cell: u32) -> Head<T> {
        std::array::from_fn(|quad| self.row(cell as usize)[quad])
    }

    /// Fetches all that this rank's walk opens, and gives the others what theirs do.
    pub fn complete(&mut self, network: &Network, top: &Top, twigs: &impl Twigs<T>) {
        let mut pairs: Vec<_> = (0..twigs.walks()).map(|walk| (walk, Target::Top(0), 0)).collect();
        loop {
            pairs = self.rehearse(network.rank(), top, twigs, pairs);
            if !network.any(!pairs.is_empty()) {
                return;
            }
            let mut wanted: Vec<_> = pairs.iter().map(|&(_, _, source)| source as usize).collect();
            wanted.sort_unstable();
            wanted.dedup();
            let home = |inside| match inside {
                Inside::Elsewhere { rank, cell, .. } => (rank, cell),
                _ => unreachable!("the walk stops only at what is elsewhere"),
            };
            let mut requests = network.parcels();
            for (rank, cell) in wanted.iter().map(|&source| home(self.insides[source])) {
                requests[rank].put(&cell);
            }
            let answer = |request: Parcel| {
                let mut parcel = Parcel::default();
                request.rest().for_each(|cell| describe(twigs, cell, LEVELS, &mut parcel));
                parcel
            };
            let mut answers = network.exchange(network.exchange(requests).into_iter().map(answer).collect());
            for source in wanted {
                let (rank, cell) = home(self.insides[source]);
                self.insides[source] = self.graft((rank, cell), &mut answers[rank]);
            }
        }
    }

    /// Walks on from some pairs of a target and a source. Returns those that wait for the inside of their source.
    fn rehearse(
        &self,
        rank: usize,
        top: &Top,
        twigs: &impl Twigs<T>,
        mut pairs: Vec<(usize, Target, u32)>,
    ) -> Vec<(usize, Target, u32)> {
        let mut waiting = Vec::new();
        while let Some(pair @ (walk, target, source)) = pairs.pop() {
            if top.cells.get(source as usize).is_some_and(|cell| cell.ranks == [rank; 2]) {
                continue;
            }
            let (head, target_halves) = match target {
                Target::Own(cell) => {
                    (twigs.head(cell), twigs.halves_as_target(cell).map(|both| both.map(Target::Own)))
                }
                Target::Top(cell) => match (self.insides[cell as usize], top.cells[cell as usize].ranks) {
                    (Inside::Own(twig), _) => {
                        pairs.push((walk, Target::Own(self.roots[twig]), source));
                        continue;
                    }
                    (Inside::Halves(both), [first, last]) if (first..=last).contains(&rank) => {
                        (self.head(cell), Some(both.map(Target::Top)))
                    }
                    _ => continue,
                },
            };
            let inside = self.insides[source as usize];
            let is_leaf = matches!(inside, Inside::Bodies(_) | Inside::Elsewhere { is_leaf: true, .. });
            let opens = twigs.opens(walk, [&head, &self.head(source)], [target_halves.is_some(), !is_leaf]);
            let targets = target_halves
                .as_ref()
                .filter(|_| opens[0])
                .map_or(std::slice::from_ref(&target), |both| both);
            let sources = match &inside {
                _ if !opens[1] => {
                    std::slice::from_ref(&source).get(..usize::from(opens[0])).unwrap_or_default()
                }
                Inside::Halves(both) => both,
                Inside::Bodies(_) | Inside::Own(_) => &[],
                Inside::Elsewhere { .. } => {
                    waiting.push(pair);
                    &[]
                }
            };
            pairs.extend(
                targets.iter().flat_map(|&target| sources.iter().map(move |&source| (walk, target, source))),
            );
        }
        waiting
    }

    /// Reads what [`describe`] wrote of a cell of another rank.
    fn graft(&mut self, (rank, cell): (usize, u32), parcel: &mut Parcel) -> Inside {
        match parcel.take() {
            BODIES => {
                let first = self.bodies.len();
                self.bodies.extend(parcel.take::<Vec<Quad<T>>>());
                Inside::Bodies([first, self.bodies.len() - first].map(|number| number as u32))
            }
            HALVES => Inside::Halves(parcel.take::<[u32; 2]>().map(|half| {
                let number = self.insides.len();
                self.insides.push(Inside::Halves([0; 2]));
                self.rows.extend((0..self.width).map(|_| parcel.take::<Quad<T>>()));
                self.insides[number] = self.graft((rank, half), parcel);
                number as u32
            })),
            _ => Inside::Elsewhere { rank, cell, is_leaf: false },
        }
    }
}

const BODIES: u8 = 0;
const HALVES: u8 = 1;
const NO_DEEPER: u8 = 2;

/// Writes the inside of an own cell, down to some levels below it.
fn describe<T: Wired>(twigs: &impl Twigs<T>, cell: u32, levels: u32, parcel: &mut Parcel) {
    match twigs.halves(cell) {
        None => parcel.put(&(BODIES, twigs.bodies(cell))),
        Some(_) if levels == 0 => parcel.put(&NO_DEEPER),
        Some(halves) => {
            parcel.put(&(HALVES, halves));
            for half in halves {
                twigs.put_row(half, parcel);
                describe(twigs, half, levels - 1, parcel);
            }
        }
    }
}
