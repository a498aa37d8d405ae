//! A state in the backend's own layout, which is saved and restored by copying memory.

use std::any::Any;
use std::fmt::Debug;
use std::panic::{RefUnwindSafe, UnwindSafe};
use std::sync::atomic::{AtomicU64, Ordering};

use motes_core::{Body, ContactSpring, Progress};

use crate::bodies::Bodies;
use crate::engine::Engine;
use crate::granular::Granular;
use crate::lanes::Scalar;
use crate::tracers::in_id_order;

/// The state of a [`Cpu`](crate::Cpu).
#[derive(Debug, Default)]
pub struct Saved(Option<Box<dyn AnyState>>);

trait AnyState: Any + Debug + Send + Sync + RefUnwindSafe + UnwindSafe {
    fn read(&self, body: &mut dyn FnMut(&Body), spring: &mut dyn FnMut(&ContactSpring));
}

#[derive(Debug, Default)]
struct State<T, const D: usize> {
    /// That of the engine that it is from.
    serial: u64,
    progress: Progress,
    homes: [Bodies<T, D>; 2],
    granular: Granular<T, D>,
}

impl<T: Scalar, const D: usize> AnyState for State<T, D> {
    fn read(&self, body: &mut dyn FnMut(&Body), spring: &mut dyn FnMut(&ContactSpring)) {
        in_id_order(&self.homes[0], &self.homes[1], |home, index| body(&home.read(index)));
        self.granular.read_between(self.homes.each_ref(), spring);
    }
}

/// A number that no other engine has.
pub(crate) fn serial() -> u64 {
    static NEXT: AtomicU64 = AtomicU64::new(0);
    NEXT.fetch_add(1, Ordering::Relaxed)
}

impl Saved {
    /// Visits the bodies and then the springs, each in order.
    pub fn read(&self, body: &mut dyn FnMut(&Body), spring: &mut dyn FnMut(&ContactSpring)) {
        self.0.iter().for_each(|state| state.read(body, spring));
    }

    pub(crate) fn take_from<T: Scalar, const D: usize>(&mut self, engine: &Engine<T, D>) {
        let old = self.0.take().and_then(|state| (state as Box<dyn Any>).downcast().ok());
        let mut state: Box<State<T, D>> = old.unwrap_or_default();
        (state.serial, state.progress) = (engine.serial, engine.progress);
        state.homes[0].copy_from(&engine.bodies);
        state.homes[1].copy_from(&engine.tracers);
        state.granular.copy_from(&engine.granular, true);
        self.0 = Some(state);
    }

    /// Says whether it holds a state of the engine's precision and dimension.
    pub(crate) fn give_to<T: Scalar, const D: usize>(&self, engine: &mut Engine<T, D>) -> bool {
        let state = self.0.as_deref().and_then(|state| (state as &dyn Any).downcast_ref::<State<T, D>>());
        let Some(State { serial, progress, homes, granular }) = state else { return false };
        let is_kin = *serial == engine.serial;
        for (own, saved) in [&mut engine.bodies, &mut engine.tracers].into_iter().zip(homes) {
            let revision = own.revision;
            own.copy_from(saved);
            // If bodies have only moved since, the caches will see that for themselves.
            own.revision = revision + u64::from(!is_kin || revision != saved.revision);
        }
        engine.progress = *progress;
        engine.granular.copy_from(granular, is_kin);
        true
    }
}
