//! The public face of a rank.

use motes_core::glam::DVec3;
use motes_core::{
    Backend, Body, ContactSpring, CustomForces, Event, Fault, Features, Precision, Progress, Rules,
};

use super::pages::{Audience, Page, each_of, each_page, page_of};
use super::share::Share;
use super::stages::SUPPORTED;
use super::{Network, Parcel};
use crate::backend::AnyCustom;
use crate::pool::Pool;
use crate::{Error, Options};

/// Pairs of ids, each under its first.
pub type Pairs = Vec<(u32, [u32; 2])>;

#[derive(Debug)]
enum AnyShare {
    F32In2(Share<f32, 2>),
    F32In3(Share<f32, 3>),
    F64In2(Share<f64, 2>),
    F64In3(Share<f64, 3>),
}

macro_rules! with_share {
    ($any:expr, $share:ident => $run:expr) => {
        match $any {
            AnyShare::F32In2($share) => $run,
            AnyShare::F32In3($share) => $run,
            AnyShare::F64In2($share) => $run,
            AnyShare::F64In3($share) => $run,
        }
    };
}

/// One rank's part of a world that is spread over an MPI job. It gives the bits of a [`Cpu`](crate::Cpu).
///
/// Every rank makes one, and calls the same methods of [`Backend`] with the same arguments in the same order. Each then
/// gets the same answers. A rank keeps only its share of what it is loaded with, and what it reads passes through in
/// pieces.
#[derive(Debug)]
pub struct Rank {
    share: Box<AnyShare>,
    network: Network,
    pool: Pool,
    device: String,
}

impl Rank {
    /// All that ranks can run.
    #[doc(hidden)]
    pub const SUPPORTED: Features = SUPPORTED;

    /// An empty world. Without a number of threads, ranks that may run on the same cores divide them.
    pub fn new(
        network: &Network,
        precision: Precision,
        dimensions: usize,
        options: &Options,
    ) -> Result<Self, Error> {
        let pool =
            Pool::new(&Options { threads: options.threads.or(Some(network.cores())), ..options.clone() });
        let failed_anywhere = network.any(pool.is_err());
        let (pool, ranks, network) = (pool?, network.size(), network.clone());
        if failed_anywhere {
            return Err(Error::Mpi("another rank lacks these instructions or threads"));
        }
        let share = Box::new(match (precision, dimensions) {
            (Precision::F32, 2) => AnyShare::F32In2(Share::new(network.clone(), pool.workers)),
            (Precision::F32, 3) => AnyShare::F32In3(Share::new(network.clone(), pool.workers)),
            (_, 2) => AnyShare::F64In2(Share::new(network.clone(), pool.workers)),
            (_, 3) => AnyShare::F64In3(Share::new(network.clone(), pool.workers)),
            _ => return Err(Error::Dimensions(dimensions)),
        });
        let device = format!("{ranks} rank{} of {pool}", if ranks == 1 { "" } else { "s" });
        Ok(Self { share, network, pool, device })
    }

    /// Replaces the state, given bodies in id order that no other rank is given.
    #[doc(hidden)]
    pub fn load_own(&mut self, progress: Progress, own: &[Body]) {
        with_share!(&mut *self.share, share => share.load(progress, own));
    }

    /// Adds the next springs in order. Says whether all of their bodies exist.
    #[doc(hidden)]
    pub fn add_springs(&mut self, springs: &[ContactSpring]) -> bool {
        let ends = with_share!(&mut *self.share, share => share.add_springs(springs));
        self.network.sums([ends as u64]) == [2 * springs.len() as u64]
    }

    /// Takes the state of another, if that has the same precision and dimension.
    #[doc(hidden)]
    pub fn copy_from(&mut self, other: &mut Self) {
        match (&mut *self.share, &mut *other.share) {
            (AnyShare::F32In2(own), AnyShare::F32In2(other)) => own.copy_from(other),
            (AnyShare::F32In3(own), AnyShare::F32In3(other)) => own.copy_from(other),
            (AnyShare::F64In2(own), AnyShare::F64In2(other)) => own.copy_from(other),
            (AnyShare::F64In3(own), AnyShare::F64In3(other)) => own.copy_from(other),
            _ => {}
        }
    }

    /// Gives the first rank a page of the bodies.
    #[doc(hidden)]
    pub fn page_of_bodies(&self, from: u32) -> Page<Body> {
        with_share!(&*self.share, share => share.bodies(Audience::First, from))
    }

    /// Gives the first rank a page of the springs.
    #[doc(hidden)]
    pub fn page_of_springs(&mut self, from: u32) -> Page<ContactSpring> {
        with_share!(&mut *self.share, share => share.springs(Audience::First, from))
    }

    /// Each own body with each partner of higher id that it touches, in order.
    #[doc(hidden)]
    pub fn own_pairs(&mut self, rules: Option<&Rules<'_>>) -> Result<Pairs, Error> {
        let mut own = Vec::new();
        with_share!(&mut *self.share, share => share.pairs(rules, &mut |id, partner| own.push((id, [id, partner]))))?;
        Ok(own)
    }

    /// Gives the first rank a page of what [`own_pairs`](Self::own_pairs) gave to each.
    #[doc(hidden)]
    pub fn page_of_pairs(&self, own: &Pairs, from: u32) -> Page<[u32; 2]> {
        page_of(&self.network, Audience::First, from, own)
    }

    /// How many pairs of bodies touch.
    #[doc(hidden)]
    pub fn count_pairs(&mut self, rules: &Rules<'_>) -> Result<u64, Error> {
        let mut own = 0;
        with_share!(&mut *self.share, share => share.pairs(Some(rules), &mut |_, _| own += 1))?;
        Ok(self.network.sums([own])[0])
    }

    /// Visits in id order this rank's bodies and all that they touch or are within a cutoff of, and says which are its
    /// own. Returns the springs of those.
    #[doc(hidden)]
    pub fn neighbourhood(
        &mut self,
        rules: &Rules<'_>,
        visit: &mut dyn FnMut(Body, bool),
    ) -> Vec<ContactSpring> {
        with_share!(&mut *self.share, share => share.neighbourhood(rules, visit))
    }

    /// Visits this rank's own bodies in id order.
    #[doc(hidden)]
    pub fn read_own(&self, visit: &mut dyn FnMut(&Body)) {
        let mut visit_own = |body, is_own| {
            if is_own {
                visit(&body);
            }
        };
        with_share!(&*self.share, share => share.read(&mut visit_own));
    }

    fn in_pool<R: Send>(&mut self, work: impl FnOnce(&mut AnyShare) -> R + Send) -> R {
        let (bodies, any) = (self.body_count() / self.network.size(), &mut *self.share);
        let (result, alone) = self.pool.run(bodies, |workers| {
            with_share!(any, share => share.engine.use_workers(workers));
            work(any)
        });
        with_share!(any, share => share.engine.use_workers(alone));
        result
    }

    #[inline(never)]
    fn step_any(
        &mut self,
        rules: &Rules<'_>,
        custom: &dyn AnyCustom,
        count: u64,
    ) -> Result<(), Fault<Error>> {
        if let Some(name) = Features::of(rules, 0).without(SUPPORTED).name_one() {
            return Err(Error::NotOnRanks(name).into());
        }
        self.in_pool(|any| with_share!(any, share => share.steps(rules, custom, count)))
    }

    #[inline(never)]
    fn forces_any(
        &mut self,
        rules: &Rules<'_>,
        custom: &dyn AnyCustom,
        visit: &mut dyn FnMut(DVec3),
    ) -> Result<(), Error> {
        let own = self.in_pool(|any| with_share!(any, share => share.forces(rules, custom)))?;
        each_of(&self.network, &own, visit);
        Ok(())
    }

    #[inline(never)]
    fn pairs(&mut self, rules: Option<&Rules<'_>>, visit: &mut dyn FnMut(u32, u32)) -> Result<(), Error> {
        let own = self.own_pairs(rules)?;
        each_of(&self.network, &own, |[id, partner]| visit(id, partner));
        Ok(())
    }
}

impl Backend for Rank {
    type Error = Error;

    fn device(&self) -> &str {
        &self.device
    }

    fn supports(&self) -> Features {
        SUPPORTED
    }

    fn load(&mut self, progress: Progress, bodies: &[Body]) -> Result<(), Error> {
        let end = |rank: usize| (bodies.len() as u64 * rank as u64 / self.network.size() as u64) as usize;
        let own = end(self.network.rank())..end(self.network.rank() + 1);
        self.load_own(progress, &bodies[own]);
        Ok(())
    }

    fn load_springs(&mut self, springs: &[ContactSpring]) -> Result<(), Error> {
        self.add_springs(springs);
        Ok(())
    }

    fn edit(&mut self, body: &Body) -> Result<bool, Error> {
        Ok(with_share!(&mut *self.share, share => share.edit(body)))
    }

    fn step(
        &mut self,
        rules: &Rules<'_>,
        custom: &impl CustomForces,
        count: u64,
    ) -> Result<(), Fault<Error>> {
        self.step_any(rules, custom, count)
    }

    fn step_logged(
        &mut self,
        rules: &Rules<'_>,
        custom: &impl CustomForces,
        count: u64,
        log: &mut dyn FnMut(&Event),
    ) -> Result<(), Fault<Error>> {
        with_share!(&mut *self.share, share => share.engine.events = Some(Vec::new()));
        let outcome = self.step_any(rules, custom, count);
        let own = with_share!(&mut *self.share, share => share.engine.events.take()).into_iter().flatten();
        let mut events: Vec<Event> =
            self.network.gather(&own.collect()).into_iter().flat_map(Parcel::rest).collect();
        events.sort_by_key(|event| (event.step, event.ids));
        events.iter().for_each(log);
        outcome
    }

    fn forces(
        &mut self,
        rules: &Rules<'_>,
        custom: &impl CustomForces,
        visit: &mut dyn FnMut(DVec3),
    ) -> Result<(), Error> {
        self.forces_any(rules, custom, visit)
    }

    fn progress(&self) -> Progress {
        with_share!(&*self.share, share => share.engine.progress)
    }

    fn body_count(&self) -> usize {
        with_share!(&*self.share, share => share.census.sources + share.census.tracers)
    }

    fn read(&mut self, visit: &mut dyn FnMut(&Body)) -> Result<(), Error> {
        let page = |from| with_share!(&*self.share, share => share.bodies(Audience::All, from));
        each_page(page, |bodies| bodies.iter().for_each(&mut *visit));
        Ok(())
    }

    fn read_springs(&mut self, visit: &mut dyn FnMut(&ContactSpring)) -> Result<(), Error> {
        let page = |from| with_share!(&mut *self.share, share => share.springs(Audience::All, from));
        each_page(page, |springs| springs.iter().for_each(&mut *visit));
        Ok(())
    }

    fn inspect_pairs(&mut self, visit: &mut dyn FnMut(u32, u32)) -> Result<(), Error> {
        self.pairs(None, visit)
    }

    fn inspect_pairs_under(
        &mut self,
        rules: &Rules<'_>,
        visit: &mut dyn FnMut(u32, u32),
    ) -> Result<(), Error> {
        self.pairs(Some(rules), visit)
    }
}
