//! A world's state, outside any backend.

use std::borrow::Cow;
use std::sync::Arc;

use motes_core::{Body, ContactSpring, Precision, Progress, StateHash, StateHasher};

use crate::spread::{BodyList, MOST_GATHERED, Paged, Shelf, Spread, Store, Team};

/// Everything that changes as a world runs, exactly.
///
/// ```
/// use motes::{Scene, Simulation};
///
/// let mut simulation = Simulation::new(&Scene::load("swarm")?)?;
/// simulation.step(10)?;
/// let state = simulation.state()?;
/// assert_eq!((state.progress.step, state.bodies.len()), (10, 24));
/// # Ok::<(), motes::Error>(())
/// ```
///
/// The state in which a run on MPI ranks [concludes](crate::run::Run::conclude) stays on those, and its `bodies` and `springs` are
/// empty. It can be hashed, measured and written as any other, [passed over](Self::each_body) or
/// [gathered](Self::gathered).
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct State {
    /// 2 or 3.
    pub dimensions: usize,
    /// The precision in which it runs.
    pub precision: Precision,
    /// The step number and the tallies.
    pub progress: Progress,
    /// In ascending id order.
    pub bodies: Vec<Body>,
    /// What the contacts with friction remember, in order of body and then of partner.
    pub springs: Vec<ContactSpring>,
    /// In place of both.
    pub(crate) spread: Option<Arc<dyn Spread>>,
}

impl PartialEq for State {
    fn eq(&self, other: &Self) -> bool {
        (self.dimensions, self.precision, self.progress)
            == (other.dimensions, other.precision, other.progress)
            && self.each_body().eq(other.each_body())
            && self.each_spring().eq(other.each_spring())
    }
}

impl State {
    /// The hash that `motes run` prints.
    pub fn hash(&self) -> StateHash {
        let mut hasher = StateHasher::new(&self.progress);
        self.each_body().for_each(|body| hasher.add(&body));
        self.each_spring().for_each(|spring| hasher.add_spring(&spring));
        hasher.finish()
    }

    /// How many bodies it has, here or on MPI ranks.
    pub fn body_count(&self) -> usize {
        self.list().len()
    }

    /// The bodies in id order. Those on MPI ranks come a few thousand at a time.
    pub fn each_body(&self) -> impl Iterator<Item = Body> + Clone + use<'_> {
        self.list().iter()
    }

    /// The same state with all of its bodies and springs here.
    pub fn gathered(&self) -> Cow<'_, Self> {
        match self.spread {
            None => Cow::Borrowed(self),
            Some(_) => Cow::Owned(Self {
                springs: self.each_spring().collect(),
                ..self.with_bodies(self.each_body().collect())
            }),
        }
    }

    /// The body with this id.
    #[doc(hidden)]
    pub fn body(&self, id: u32) -> Option<&Body> {
        self.index_of(id).map(|index| &self.bodies[index])
    }

    /// Whether it has a body with this id, here or on MPI ranks.
    #[doc(hidden)]
    pub fn has_body(&self, id: u32) -> bool {
        let first = |spread: &dyn Spread| spread.page(id).0.first().map(|body| body.id);
        self.index_of(id).is_some() || self.spread.as_deref().and_then(first) == Some(id)
    }

    pub(crate) fn empty(dimensions: usize, precision: Precision, progress: Progress) -> Self {
        Self { dimensions, precision, progress, bodies: Vec::new(), springs: Vec::new(), spread: None }
    }

    pub(crate) fn list(&self) -> BodyList<'_> {
        self.spread.as_deref().map_or(BodyList::Here(&self.bodies), |spread| BodyList::Elsewhere(spread))
    }

    pub(crate) fn each_spring(&self) -> impl Iterator<Item = ContactSpring> + use<'_> {
        let mut paged = Paged::from_page(0);
        let elsewhere = std::iter::from_fn(move || {
            let spread = self.spread.as_deref()?;
            paged.next(|from| spread.springs(from)).copied()
        });
        self.springs.iter().copied().chain(elsewhere)
    }

    pub(crate) fn index_of(&self, id: u32) -> Option<usize> {
        self.bodies.binary_search_by_key(&id, |body| body.id).ok()
    }

    /// The same world with other bodies, and no springs.
    pub(crate) fn with_bodies(&self, bodies: Vec<Body>) -> Self {
        Self { bodies, ..Self::empty(self.dimensions, self.precision, self.progress) }
    }

    /// The same with the bodies of a store, which stay on any ranks that they are on.
    pub(crate) fn with_store(&self, store: Store) -> Self {
        let (bodies, spread) = store.finish((self.precision, self.dimensions), self.progress);
        Self { spread: spread.map(Arc::from), ..self.with_bodies(bodies) }
    }

    /// The same with some bodies, on the ranks that this one is on.
    pub(crate) fn with_each(&self, bodies: impl Iterator<Item = Body>) -> Self {
        let mut store = Store::on(self.spread.as_deref().map(Spread::shelf));
        store.extend(bodies);
        self.with_store(store)
    }

    #[cfg(feature = "mpi")]
    pub(crate) fn on(self, spread: Box<dyn Spread>) -> Self {
        Self { spread: Some(spread.into()), ..self }
    }

    /// A copy on some ranks.
    #[cfg_attr(not(feature = "mpi"), expect(dead_code, reason = "there are no ranks"))]
    pub(crate) fn spread_on(&self, shelf: Box<dyn Shelf>) -> Self {
        let mut store = Store::on(Some(shelf));
        store.extend(self.each_body());
        let state = self.with_store(store);
        state.spread.iter().for_each(|spread| _ = spread.add_springs(&self.gathered().springs));
        state
    }

    /// What a picture shows of it: all, unless too many bodies are on ranks. Then it has every so many, and any that are
    /// larger than all of those.
    pub(crate) fn thinned(&self) -> Cow<'_, Self> {
        let stride = self.body_count().div_ceil(MOST_GATHERED);
        if self.spread.is_none() || stride <= 1 {
            return self.gathered();
        }
        let mut bodies: Vec<_> = self.each_body().step_by(stride).collect();
        let largest = bodies.iter().map(|body| body.radius).fold(0.0, f64::max);
        bodies.extend(self.each_body().filter(|body| body.radius > largest).take(MOST_GATHERED / 16));
        bodies.sort_unstable_by_key(|body| body.id);
        Cow::Owned(self.with_bodies(bodies))
    }
}

type Visitor<'a> = &'a mut dyn FnMut(&Body);

/// What one member of a team has of a state.
pub(crate) struct Part<'a> {
    /// Its bodies are this member's own and their neighbours, if a question needs those.
    pub state: &'a State,
    /// For each, whether it is another member's. Empty if none is.
    pub ghosts: &'a [bool],
    /// Visits the member's own bodies in id order.
    pub own: &'a dyn Fn(Visitor<'_>),
    pub team: &'a dyn Team,
}

/// Whether a pair of bodies, by their indices, is one member's to count.
pub(crate) fn counts(ghosts: &[bool], one: usize, other: usize) -> bool {
    ghosts.get(one.min(other)) != Some(&true)
}
