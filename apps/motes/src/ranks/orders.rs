//! All that the first rank can have the ranks do.

use std::collections::HashMap;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, MutexGuard, PoisonError};

use motes_core::glam::DVec3;
use motes_core::{Backend, Body, ContactSpring, Event, Fault, Precision, Progress, Rules};
use motes_cpu::ranks::{Network, Pairs, Parcel, Rank, Traffic};
use motes_cpu::{Error, Options};

use super::Leader;
use crate::files::checkpoint::Value;
use crate::spread::{Page, Question};
use crate::state::Part;
use crate::{Settings, State};

/// The measurements are in a higher layer.
pub type Answerer = fn(Question, &Part<'_>, &Rules<'_>) -> Vec<f64>;

/// What one rank holds, by the number of its handle.
#[derive(Debug)]
pub struct Holdings {
    network: Network,
    /// Pages are dealt round the ranks, and each keeps its own as they were sent.
    shelves: HashMap<u64, Vec<Parcel>>,
    worlds: HashMap<u64, Rank>,
    pairs: HashMap<u64, Pairs>,
    answerer: Answerer,
    interrupted: Arc<AtomicBool>,
    /// Bytes, messages and collective calls.
    in_steps: [u64; 3],
    is_dismissed: bool,
}

impl Holdings {
    pub fn new(network: Network, answerer: Answerer, interrupted: Arc<AtomicBool>) -> Self {
        let (shelves, worlds, pairs) = Default::default();
        Self { network, shelves, worlds, pairs, answerer, interrupted, in_steps: [0; 3], is_dismissed: false }
    }

    /// Carries out orders until it is dismissed.
    pub fn serve(mut self) {
        while !self.is_dismissed {
            let order = self.network.broadcast(0, Parcel::default());
            self.obey(order);
        }
    }

    fn world(&mut self, handle: u64) -> &mut Rank {
        self.worlds.get_mut(&handle).expect("a world lasts as long as its handle")
    }

    /// The rank that keeps a page, and its place there.
    fn home_of(&self, page: usize) -> (usize, usize) {
        (page % self.network.size(), page / self.network.size())
    }
}

impl Leader {
    fn held(&self) -> MutexGuard<'_, Holdings> {
        self.held.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// Reads what every rank knows of a world, which takes no order.
    pub(super) fn look_at<R>(&self, handle: u64, look: impl FnOnce(&Rank) -> R) -> R {
        look(self.held().world(handle))
    }
}

fn settings(encoded: &[u8]) -> Settings {
    Settings::take(encoded).expect("the first rank has just encoded them")
}

fn precision(is_f32: bool) -> Precision {
    if is_f32 { Precision::F32 } else { Precision::F64 }
}

fn counts(Traffic { bytes, messages, collectives, .. }: Traffic) -> [u64; 3] {
    [bytes, messages, collectives]
}

/// Makes of each function a method of [`Leader`], which sends its name and its arguments to all ranks, has all run it,
/// and returns the first rank's result. An argument behind a semicolon is not sent, and has its default elsewhere.
macro_rules! orders {
    ($($(#[$doc:meta])* fn $name:ident($held:ident $(, $sent:ident: $type:ty)* $(; $kept:ident: $local:ty)?) $(-> $result:ty)? $body:block)*) => {
        impl Leader {$(
            $(#[$doc])*
            pub(super) fn $name(&self $(, $sent: $type)* $(, $kept: $local)?) $(-> $result)? {
                #[allow(unused_mut, reason = "some orders have no arguments")]
                let (mut held, mut order) = (self.held(), Parcel::of(&String::from(stringify!($name))));
                $(order.put(&$sent);)*
                self.network.broadcast(0, order);
                held.$name($($sent,)* $($kept)?)
            }
        )*}

        impl Holdings {
            $(fn $name(&mut $held $(, $sent: $type)* $(, $kept: $local)?) $(-> $result)? $body)*

            fn obey(&mut self, mut order: Parcel) {
                match order.take::<String>().as_str() {
                    $(stringify!($name) => {
                        let _first_ranks_to_report = self.$name($(order.take::<$type>(),)* $(<$local>::default())?);
                    })*
                    unknown => panic!("the first rank ordered {unknown:?}: all ranks must run the same build"),
                }
            }
        }
    };
}

orders! {
    fn dismiss(self) {
        self.is_dismissed = true;
    }

    fn forget(self, handle: u64) {
        self.shelves.remove(&handle);
        self.worlds.remove(&handle);
        self.pairs.remove(&handle);
    }

    fn shelve(self, shelf: u64, page: usize; bodies: &[Body]) {
        let ((home, place), rank) = (self.home_of(page), self.network.rank());
        let mut parcel: Parcel = bodies.iter().copied().collect();
        match (rank, home) {
            (0, 0) => {}
            (0, _) => return self.network.send(home, &parcel),
            _ if rank == home => parcel = self.network.receive(0),
            _ => return,
        }
        let pages = self.shelves.entry(shelf).or_default();
        pages.resize(pages.len().max(place + 1), Parcel::default());
        pages[place] = parcel;
    }

    fn fetch(self, shelf: u64, page: usize) -> Vec<Body> {
        let ((home, place), rank) = (self.home_of(page), self.network.rank());
        match (rank, home) {
            (0, 0) => return self.shelves[&shelf][place].clone().rest().collect(),
            (0, _) => return self.network.receive(home).rest().collect(),
            _ if rank == home => self.network.send(0, &self.shelves[&shelf][place]),
            _ => {}
        }
        Vec::new()
    }

    fn open(self, world: u64, kind: (bool, usize), threads: Option<usize>, instructions: Option<String>) -> Result<(), Error> {
        let mut options = Options::default();
        options.threads = threads;
        options.instructions = instructions.map(|name| name.parse()).transpose()?;
        self.worlds.insert(world, Rank::new(&self.network, precision(kind.0), kind.1, &options)?);
        Ok(())
    }

    /// Moves the first pages of a shelf into a world.
    fn fill(self, world: u64, shelf: u64, pages: usize, progress: Progress) {
        let own = (self.network.rank()..pages).step_by(self.network.size()).count();
        let pages = self.shelves.remove(&shelf).into_iter().flatten().take(own);
        let mut bodies: Vec<Body> = pages.flat_map(Parcel::rest).collect();
        bodies.sort_unstable_by_key(|body| body.id);
        self.world(world).load_own(progress, &bodies);
    }

    fn add_springs(self, world: u64, springs: Vec<ContactSpring>) -> bool {
        self.world(world).add_springs(&springs)
    }

    fn copy(self, to: u64, from: u64) {
        if let [Some(to), Some(from)] = self.worlds.get_disjoint_mut([&to, &from]) {
            to.copy_from(from);
        }
    }

    fn edit(self, world: u64, body: Body) -> Result<bool, Error> {
        self.world(world).edit(&body)
    }

    fn page_of_bodies(self, world: u64, from: u32) -> Page<Body> {
        let page = self.world(world).page_of_bodies(from);
        (page.items, page.next)
    }

    fn page_of_springs(self, world: u64, from: u32) -> Page<ContactSpring> {
        let page = self.world(world).page_of_springs(from);
        (page.items, page.next)
    }

    fn step(self, world: u64, rules: Vec<u8>, count: u64, logs: bool; log: Option<&mut Vec<Event>>) -> Result<(), Fault<Error>> {
        let (settings, before, mut log) = (settings(&rules), counts(self.network.traffic()), log);
        let stepped = match logs {
            true => self.world(world).step_logged(&settings.rules(), &(), count, &mut |event| {
                log.iter_mut().for_each(|log| log.push(*event));
            }),
            false => self.world(world).step(&settings.rules(), &(), count),
        };
        let after = counts(self.network.traffic());
        (0..after.len()).for_each(|kind| self.in_steps[kind] += after[kind] - before[kind]);
        self.interrupted.fetch_or(self.network.any(self.interrupted.load(Ordering::Relaxed)), Ordering::Relaxed);
        stepped
    }

    fn forces(self, world: u64, rules: Vec<u8>; visit: Option<&mut dyn FnMut(DVec3)>) -> Result<(), Error> {
        self.world(world).forces(&settings(&rules).rules(), &(), visit.unwrap_or(&mut |_| ()))
    }

    fn list_pairs(self, list: u64, world: u64, rules: Vec<u8>) -> Result<(), Error> {
        let pairs = self.world(world).own_pairs(Some(&settings(&rules).rules()))?;
        self.pairs.insert(list, pairs);
        Ok(())
    }

    fn page_of_pairs(self, list: u64, world: u64, from: u32) -> Page<[u32; 2]> {
        let page = self.worlds[&world].page_of_pairs(&self.pairs[&list], from);
        (page.items, page.next)
    }

    fn count_pairs(self, world: u64, rules: Vec<u8>) -> Result<u64, Error> {
        self.world(world).count_pairs(&settings(&rules).rules())
    }

    fn answer(self, world: u64, kind: (bool, usize), question: Question, rules: Vec<u8>) -> Vec<f64> {
        let (settings, team, answerer) = (settings(&rules), self.network.clone(), self.answerer);
        let (rank, mut ghosts) = (self.world(world), Vec::new());
        let mut state = State::empty(kind.1, precision(kind.0), rank.progress());
        if question.needs_neighbours() {
            state.springs = rank.neighbourhood(&settings.rules(), &mut |body, is_own| {
                state.bodies.push(body);
                ghosts.push(!is_own);
            });
        }
        let own = &|visit: &mut dyn FnMut(&Body)| rank.read_own(visit);
        answerer(question, &Part { state: &state, ghosts: &ghosts, own, team: &team }, &settings.rules())
    }

    fn most_traffic(self) -> Traffic {
        let mut most = Traffic::default();
        [most.bytes, most.messages, most.collectives] =
            self.network.maxima(self.in_steps.map(|count| count as f64)).map(|count| count as u64);
        most
    }
}
