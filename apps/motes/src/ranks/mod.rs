//! What stands behind a spread state. The first rank leads: it gives an [order](orders), and all ranks carry that out on
//! what they hold, itself included. So only it reads files, decides and reports, and no rank waits for one that has left.

mod mpi;
mod orders;
mod team;

use std::sync::atomic::{AtomicBool, AtomicU64, Ordering};
use std::sync::{Arc, Mutex};

use motes_core::glam::DVec3;
use motes_core::{Body, ContactSpring, Event, Fault, Precision, Progress, Rules};
use motes_cpu::ranks::{Network, Traffic};

pub use self::mpi::join;
pub use self::orders::Answerer;
use self::orders::Holdings;
use crate::files::checkpoint::Value;
use crate::spread::{Page, Paged, Pages, Question, Shelf, Spread};
use crate::{Error, Instructions, Settings, memory};

/// The first rank. The others are dismissed when it is dropped.
#[derive(Debug)]
pub struct Leader {
    network: Network,
    held: Mutex<Holdings>,
    next_handle: AtomicU64,
}

impl Leader {
    /// On any other rank this returns only once the leader has been dropped. After each batch of steps, `interrupted` is
    /// raised on the first rank if it is on any.
    pub fn start(network: Network, answer: Answerer, interrupted: Arc<AtomicBool>) -> Option<Arc<Self>> {
        memory::share_among(network.on_this_machine());
        let held = Holdings::new(network.clone(), answer, interrupted);
        if network.rank() > 0 {
            held.serve();
            return None;
        }
        Some(Arc::new(Self { network, held: Mutex::new(held), next_handle: AtomicU64::new(0) }))
    }

    pub fn ranks(&self) -> usize {
        self.network.size()
    }

    /// The most that any rank has received while it took steps.
    pub fn traffic(&self) -> Traffic {
        self.most_traffic()
    }

    pub fn shelf(self: &Arc<Self>) -> Box<dyn Shelf> {
        Box::new(self.handle())
    }

    fn handle(self: &Arc<Self>) -> Handle {
        Handle { leader: Arc::clone(self), number: self.next_handle.fetch_add(1, Ordering::Relaxed) }
    }
}

impl Drop for Leader {
    fn drop(&mut self) {
        // A panic ends the whole job as the network is dropped.
        if !std::thread::panicking() {
            self.dismiss();
        }
    }
}

/// Names something that each rank holds a part of.
#[derive(Debug)]
struct Handle {
    leader: Arc<Leader>,
    number: u64,
}

impl Drop for Handle {
    fn drop(&mut self) {
        if !std::thread::panicking() {
            self.leader.forget(self.number);
        }
    }
}

impl Shelf for Handle {
    fn ranks(&self) -> usize {
        self.leader.ranks()
    }

    fn get(&self, page: usize) -> Vec<Body> {
        self.leader.fetch(self.number, page)
    }

    fn put(&self, page: usize, bodies: &[Body]) {
        self.leader.shelve(self.number, page, bodies);
    }

    fn spread(&self, pages: usize, kind: (Precision, usize), progress: Progress) -> Box<dyn Spread> {
        let world = World::at_rest(&self.leader, kind);
        self.leader.fill(world.handle.number, self.number, pages, progress);
        Box::new(world)
    }
}

/// A world on the ranks.
#[derive(Debug)]
pub struct World {
    handle: Handle,
    kind: (Precision, usize),
}

fn encoded(rules: &Rules<'_>) -> Vec<u8> {
    Settings::from(*rules).encoded()
}

fn failed(error: motes_cpu::Error) -> Error {
    Error::backend(error.to_string())
}

impl World {
    /// An empty one.
    fn open(
        leader: &Arc<Leader>,
        kind @ (precision, dimensions): (Precision, usize),
        (threads, instructions): (Option<usize>, Option<Instructions>),
    ) -> Result<Self, Error> {
        let (handle, instructions) = (leader.handle(), instructions.map(|set| set.name().into()));
        let opened =
            leader.open(handle.number, (precision == Precision::F32, dimensions), threads, instructions);
        opened.map(|()| Self { handle, kind }).map_err(|error| Error::input(error.to_string()))
    }

    /// One that takes no steps, and so needs no threads.
    fn at_rest(leader: &Arc<Leader>, kind: (Precision, usize)) -> Self {
        Self::open(leader, kind, (Some(1), None))
            .expect("one thread and the processor's own instructions are there")
    }

    /// An empty one on the same ranks, with some threads and instructions.
    pub fn beside(&self, options: (Option<usize>, Option<Instructions>)) -> Result<Self, Error> {
        Self::open(&self.handle.leader, self.kind, options)
    }

    pub fn ranks(&self) -> usize {
        self.handle.leader.ranks()
    }

    /// Takes the state of another, which has the same precision and dimension.
    pub fn copy_from(&self, other: &Self) {
        self.handle.leader.copy(self.handle.number, other.handle.number);
    }

    pub fn copy(&self) -> Self {
        let copy = Self::at_rest(&self.handle.leader, self.kind);
        copy.copy_from(self);
        copy
    }

    pub fn kind(&self) -> (Precision, usize) {
        self.kind
    }

    pub fn device(&self) -> String {
        self.handle.leader.look_at(self.handle.number, |rank| motes_core::Backend::device(rank).into())
    }

    pub fn progress(&self) -> Progress {
        self.handle.leader.look_at(self.handle.number, motes_core::Backend::progress)
    }

    pub fn edit(&self, body: &Body) -> Result<bool, Error> {
        self.handle.leader.edit(self.handle.number, *body).map_err(failed)
    }

    pub fn step(
        &self,
        rules: &Rules<'_>,
        count: u64,
        log: Option<&mut Vec<Event>>,
    ) -> Result<(), Fault<Error>> {
        let stepped = self.handle.leader.step(self.handle.number, encoded(rules), count, log.is_some(), log);
        stepped.map_err(|fault| match fault {
            Fault::BlowUp { step, id } => Fault::BlowUp { step, id },
            other => Fault::Backend(Error::backend(other.to_string())),
        })
    }

    pub fn forces(&self, rules: &Rules<'_>, visit: &mut dyn FnMut(DVec3)) -> Result<(), Error> {
        self.handle.leader.forces(self.handle.number, encoded(rules), Some(visit)).map_err(failed)
    }

    /// The visitor is the user's, and may give orders of its own, so it runs between those for the pages.
    pub fn pairs(&self, rules: &Rules<'_>, visit: &mut dyn FnMut(u32, u32)) -> Result<(), Error> {
        let Handle { leader, number } = &self.handle;
        let (list, mut pairs) = (leader.handle(), Paged::from_page(0));
        leader.list_pairs(list.number, *number, encoded(rules)).map_err(failed)?;
        while let Some(&[id, partner]) = pairs.next(|from| leader.page_of_pairs(list.number, *number, from)) {
            visit(id, partner);
        }
        Ok(())
    }

    pub fn count_pairs(&self, rules: &Rules<'_>) -> Result<u64, Error> {
        self.handle.leader.count_pairs(self.handle.number, encoded(rules)).map_err(failed)
    }
}

impl Pages for World {
    fn count(&self) -> usize {
        self.handle.leader.look_at(self.handle.number, motes_core::Backend::body_count)
    }

    fn page(&self, from: u32) -> Page<Body> {
        self.handle.leader.page_of_bodies(self.handle.number, from)
    }
}

impl Spread for World {
    fn springs(&self, from: u32) -> Page<ContactSpring> {
        self.handle.leader.page_of_springs(self.handle.number, from)
    }

    fn add_springs(&self, springs: &[ContactSpring]) -> bool {
        self.handle.leader.add_springs(self.handle.number, springs.to_vec())
    }

    fn answer(&self, question: Question, rules: &Rules<'_>) -> Vec<f64> {
        let (precision, dimensions) = self.kind;
        self.handle.leader.answer(
            self.handle.number,
            (precision == Precision::F32, dimensions),
            question,
            encoded(rules),
        )
    }

    fn shelf(&self) -> Box<dyn Shelf> {
        self.handle.leader.shelf()
    }
}
