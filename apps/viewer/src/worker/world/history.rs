//! Changing a world, and going back in it.

use std::sync::Arc;

use motes::recording::Action;
use motes::{Error, Settings};

use super::World;
use crate::worker::grip::Hand;
use crate::worker::marks::Mark;
use crate::worker::timeline::{Timeline, room_for};
use crate::worker::{Edit, Grip, Seen};

pub struct History {
    marks: Marks,
    /// Whether the world has been edited since they were set.
    is_unsettled: bool,
    /// The moment before each change, with the marks of that time.
    undone: Vec<(Arc<Seen>, Marks)>,
    /// That of a change that has yet to happen.
    remembered: Option<(Arc<Seen>, Marks)>,
    /// The conductors that touched when they were made. Those that only meet later can be parted again.
    welds: Vec<Vec<usize>>,
    pub edition: u64,
    pub jumps: u64,
}

#[derive(Clone)]
struct Marks {
    /// At step 0.
    start: Mark,
    /// Just after the last edit.
    latest: Mark,
}

impl History {
    pub fn new(seen: &Arc<Seen>, settings: &Settings) -> Self {
        let start = Mark { seen: seen.clone(), settings: settings.clone(), is_edited: false };
        let marks = Marks { latest: start.clone(), start };
        Self {
            marks,
            is_unsettled: false,
            undone: Vec::new(),
            remembered: None,
            welds: Vec::new(),
            edition: 0,
            jumps: 0,
        }
    }

    pub fn can_undo(&self) -> bool {
        !self.undone.is_empty()
    }

    fn note_change(&mut self) {
        if let Some(before) = self.remembered.take() {
            self.undone.drain(..(self.undone.len() + 1).saturating_sub(room_for(&before.0)));
            self.undone.push(before);
        }
    }

    fn note_edit(&mut self) {
        self.note_change();
        self.is_unsettled = true;
        self.edition += 1;
    }
}

impl World {
    pub fn is_edited(&self) -> bool {
        self.history.is_unsettled || self.history.marks.latest.is_edited
    }

    /// The world just after its last edit. This must be called before it moves on from there.
    pub fn settled(&mut self) -> Result<Mark, Error> {
        if self.history.is_unsettled {
            self.sample()?;
            let settings = self.session.simulation().settings().clone();
            self.history.marks.latest = Mark { seen: self.seen.clone(), settings, is_edited: true };
            if self.now() == 0 {
                self.history.marks.start = self.history.marks.latest.clone();
            }
            self.history.is_unsettled = false;
        }
        Ok(self.history.marks.latest.clone())
    }

    pub fn edit(&mut self, edits: Vec<Edit>) -> Result<(), Error> {
        self.show_again();
        let (before, serial) = (self.session.save()?, self.serial);
        let outcome = edits.into_iter().try_for_each(|edit| {
            let actions = edit.actions(self.session.simulation_mut())?;
            self.apply(actions)
        });
        match outcome {
            Err(_) => self.session.restore(&before)?,
            Ok(()) if self.serial > serial => self.history.note_edit(),
            Ok(()) => {}
        }
        outcome
    }

    pub fn grip(&mut self, grip: Option<Grip>) -> Result<(), Error> {
        if grip.is_none() && self.hand.holds_a_thing() {
            self.history.note_edit();
        }
        let welds = self.welds();
        let actions = self.hand.set(grip, self.session.simulation_mut(), &welds)?;
        if grip.is_none_or(|grip| grip.stride.is_some()) {
            return self.apply(actions);
        }
        // A solid stays where it was while the cursor crosses another.
        if self.apply(actions).is_ok() {
            self.history.note_edit();
        }
        Ok(())
    }

    /// Moves what the hand holds during the next `steps` steps.
    pub fn steer(&mut self, steps: u64) -> Result<(), Error> {
        self.settled()?;
        let actions = self.hand.steer(self.session.simulation_mut(), steps)?;
        if !actions.is_empty() {
            self.history.note_change();
        }
        self.apply(actions)
    }

    /// A world that has blown up has nothing worth coming back to.
    pub fn remember(&mut self) {
        let is_whole = self.settled().is_ok() && self.sample().is_ok();
        self.history.remembered = is_whole.then(|| (self.seen.clone(), self.history.marks.clone()));
    }

    /// Says whether there was anything to undo.
    pub fn undo(&mut self) -> Result<bool, Error> {
        let Some((seen, marks)) = self.history.undone.pop() else { return Ok(false) };
        self.start_over(&seen, marks).map(|()| true)
    }

    /// Says whether that has dropped a change to the forces.
    pub fn reset(&mut self) -> Result<bool, Error> {
        self.settled().ok();
        self.history.note_change();
        let start = self.history.marks.start.clone();
        let (first, latest) = (start.settings.rules(), self.history.marks.latest.settings.rules());
        let drops = (first.forces, first.formulas) != (latest.forces, latest.formulas);
        self.start_over(&start.seen.clone(), Marks { latest: start.clone(), start }).map(|()| drops)
    }

    /// Goes to the kept moment nearest to a step. The present is kept first, unless it has blown up.
    pub fn rewind(&mut self, step: u64) -> Result<(), Error> {
        self.settled().ok();
        self.sample().ok();
        self.go_to(&self.timeline.nearest(step))
    }

    pub(super) fn welds(&mut self) -> Vec<Vec<usize>> {
        let (simulation, welds) = (self.session.simulation(), &mut self.history.welds);
        let count = simulation.rules().conductors.len();
        if welds.iter().map(Vec::len).sum::<usize>() != count {
            let mut labels = vec![0; count];
            motes_core::charges::pieces(
                &simulation.rules(),
                simulation.progress().step,
                simulation.dimensions(),
                &mut labels,
            );
            *welds = vec![Vec::new(); count];
            labels.iter().enumerate().for_each(|(index, &label)| welds[label].push(index));
        }
        welds.clone()
    }

    fn start_over(&mut self, seen: &Seen, marks: Marks) -> Result<(), Error> {
        self.timeline = Timeline::new(marks.start.seen.clone());
        self.history.marks = marks;
        self.history.is_unsettled = false;
        self.history.edition += 1;
        self.go_to(seen)
    }

    fn go_to(&mut self, seen: &Seen) -> Result<(), Error> {
        if let Seen::Moment(moment) = seen {
            self.session.restore(moment)?;
        }
        self.hand = Hand::default();
        self.history.jumps += 1;
        self.serial += 1;
        self.sample()
    }

    fn apply(&mut self, actions: Vec<Action>) -> Result<(), Error> {
        for action in actions {
            if self.session.is_replaying() {
                // The recording's spoon would otherwise stay where it is for good.
                self.session.apply(Action::Stir(Default::default()))?;
            }
            self.session.apply(action)?;
            // The moments ahead of a rewind now belong to another history.
            self.timeline.forget_after(self.now());
            self.serial += 1;
        }
        Ok(())
    }
}
