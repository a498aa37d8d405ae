//! A state as a checkpoint holds it: its counters, then its bodies one column at a time.

use motes_core::declare::PARENT_TAG;

use super::springs;
use super::value::{Taken, Value, each_field, put_field, record, unknown};
use crate::files::MAX_BODIES;
use crate::{Body, Column, ContactSpring, Precision, Progress, State};

record!(Progress = Progress::default(); 1 step = 0, 2 next_id = 0, 3 escaped = 0, 4 recombined = 0,
    5 emitted = 0, 6 merged = 0, 7 stalled = 0);

pub(super) const SPRINGS: u16 = 4;
pub(super) const IDS: u16 = Column::Id.form().field.tag;
/// All but the ids.
pub(super) const COLUMNS: &[Column] = Column::ALL.split_at(1).1;

/// A [`State`] in no more memory than its file takes. For dust that is a quarter of what [`Body`]s would.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Packed {
    pub dimensions: usize,
    pub precision: Precision,
    pub progress: Progress,
    ids: Vec<u32>,
    columns: [Numbers; COLUMNS.len()],
    /// Empty if no body has one.
    parents: Vec<Option<u16>>,
    pub springs: Vec<ContactSpring>,
}

/// One column, in the smallest form that is exact.
#[derive(Clone, Debug, Default, PartialEq)]
enum Numbers {
    #[default]
    Defaults,
    Narrow(Vec<f32>),
    Wide(Vec<f64>),
}

impl Numbers {
    /// Adds a value after `count` others.
    fn push(&mut self, value: f64, default: f64, count: usize) {
        match self {
            Self::Defaults if value.to_bits() == default.to_bits() => return,
            Self::Narrow(values) if f64::from(value as f32) == value => return values.push(value as f32),
            Self::Wide(values) => return values.push(value),
            Self::Defaults => *self = Self::Narrow(vec![default as f32; count]),
            Self::Narrow(values) => *self = Self::Wide(values.iter().copied().map(f64::from).collect()),
        }
        self.push(value, default, count);
    }

    fn get(&self, index: usize) -> Option<f64> {
        match self {
            Self::Defaults => None,
            Self::Narrow(values) => Some(values[index].into()),
            Self::Wide(values) => Some(values[index]),
        }
    }
}

impl Packed {
    /// With no bodies yet.
    pub fn new(dimensions: usize, precision: Precision, progress: Progress) -> Self {
        let (ids, columns, parents, springs) = Default::default();
        Self { dimensions, precision, progress, ids, columns, parents, springs }
    }

    pub fn push(&mut self, body: &Body) {
        let count = self.ids.len();
        self.ids.push(body.id);
        for (column, numbers) in COLUMNS.iter().zip(&mut self.columns) {
            numbers.push(column.get(body), column.default_value(), count);
        }
        if body.parent.is_some() || !self.parents.is_empty() {
            self.parents.resize(count, None);
            self.parents.push(body.parent);
        }
    }

    pub fn bodies(&self) -> impl ExactSizeIterator<Item = Body> {
        self.ids.iter().enumerate().map(|(index, &id)| {
            let mut body = Body::default();
            body.id = id;
            body.parent = self.parents.get(index).copied().flatten();
            for (column, numbers) in COLUMNS.iter().zip(&self.columns) {
                numbers.get(index).into_iter().for_each(|value| column.set_unchecked(&mut body, value));
            }
            body
        })
    }

    /// About how many bytes it holds.
    pub fn size(&self) -> usize {
        let width = |numbers: &Numbers| match numbers {
            Numbers::Defaults => 0,
            Numbers::Narrow(_) => 4,
            Numbers::Wide(_) => 8,
        };
        size_of_val(&self.springs[..])
            + 4 * self.parents.len()
            + self.ids.len() * (4 + self.columns.iter().map(width).sum::<usize>())
    }

    pub fn unpacked(&self) -> State {
        let Self { dimensions, precision, progress, .. } = *self;
        State {
            bodies: self.bodies().collect(),
            springs: self.springs.clone(),
            ..State::empty(dimensions, precision, progress)
        }
    }

    /// The fields that come before the springs and the bodies.
    pub(super) fn counters(&self) -> Vec<u8> {
        let mut out = Vec::new();
        (self.dimensions as u32).put_unless(&2, 1, &mut out);
        self.precision.put_unless(&Precision::F32, 2, &mut out);
        self.progress.put_unless(&Progress::default(), 3, &mut out);
        out
    }

    fn take_ids(&mut self, field: &[u8]) -> Taken<()> {
        if field.len() / 4 > MAX_BODIES {
            return Err(format!("it has more than the limit of {MAX_BODIES} bodies"));
        }
        let ids = field.chunks(4).map(u32::take).collect::<Taken<_>>()?;
        *self = Self { ids, ..Self::new(self.dimensions, self.precision, self.progress) };
        Ok(())
    }

    fn take_column(&mut self, tag: u16, field: &[u8]) -> Taken<()> {
        let place = COLUMNS.iter().position(|column| column.form().field.tag == tag);
        if place.is_none() && tag != PARENT_TAG {
            return Err(unknown("State", tag));
        }
        let width = [4, 8].into_iter().find(|width| width * self.ids.len() == field.len());
        let cells = field.chunks(width.ok_or("a column has the wrong length")?);
        let Some(place) = place else {
            let parent = |bytes| {
                let index = u32::take(bytes)?.checked_sub(1).map(u16::try_from).transpose();
                index.map_err(|_| "a parent is out of range".into())
            };
            self.parents = cells.map(parent).collect::<Taken<_>>()?;
            return Ok(());
        };
        let (column, mut trial, mut numbers) = (COLUMNS[place], Body::default(), Numbers::Defaults);
        for (count, (id, bytes)) in self.ids.iter().zip(cells).enumerate() {
            let value = if bytes.len() == 4 { f32::take(bytes)?.into() } else { f64::take(bytes)? };
            column.set(&mut trial, value).map_err(|error| format!("body {id}: {error}"))?;
            numbers.push(value, column.default_value(), count);
        }
        self.columns[place] = numbers;
        Ok(())
    }
}

impl From<&State> for Packed {
    fn from(state: &State) -> Self {
        // With no `..`, so that a new field does not compile until it is stored.
        let State { dimensions, precision, progress, bodies: _, springs: _, spread: _ } = *state;
        let mut packed = Self::new(dimensions, precision, progress);
        state.each_body().for_each(|body| packed.push(&body));
        packed.springs.extend(state.each_spring());
        packed
    }
}

impl Value for Packed {
    fn put(&self, out: &mut Vec<u8>) {
        let Self { dimensions, precision, progress: _, ids, columns, parents, springs } = self;
        out.extend(self.counters());
        if !springs.is_empty() {
            put_field(out, SPRINGS, |out| springs::put(springs, (*dimensions, *precision), out));
        }
        put_field(out, IDS, |out| ids.iter().for_each(|id| id.put(out)));
        let put_columns = |optional: bool, out: &mut Vec<u8>| {
            let columns = COLUMNS.iter().zip(columns).filter(|(column, _)| column.is_optional() == optional);
            for (tag, numbers) in columns.map(|(column, numbers)| (column.form().field.tag, numbers)) {
                match numbers {
                    Numbers::Defaults => {}
                    Numbers::Narrow(all) => {
                        put_field(out, tag, |out| all.iter().for_each(|one| one.put(out)))
                    }
                    Numbers::Wide(all) => put_field(out, tag, |out| all.iter().for_each(|one| one.put(out))),
                }
            }
        };
        // Tags ascend, and that of the parents lies between release 1's columns and the later ones.
        put_columns(false, out);
        if !parents.is_empty() {
            let numbers = parents.iter().map(|parent| parent.map_or(0, |index| u32::from(index) + 1));
            put_field(out, PARENT_TAG, |out| numbers.for_each(|number| number.put(out)));
        }
        put_columns(true, out);
    }

    fn take(bytes: &[u8]) -> Taken<Self> {
        let (mut state, mut of_springs) = (Self::new(2, Precision::F32, Progress::default()), &[][..]);
        each_field(bytes, |tag, field| {
            match tag {
                1 => state.dimensions = u32::take(field)? as usize,
                2 => state.precision = Value::take(field)?,
                3 => state.progress = Value::take(field)?,
                SPRINGS => of_springs = field,
                IDS => state.take_ids(field)?,
                _ => state.take_column(tag, field)?,
            }
            Ok(())
        })?;
        let flat = |body: Body| COLUMNS.iter().all(|column| column.exists_in(2) || column.get(&body) == 0.0);
        if !(state.dimensions == 3 || state.dimensions == 2 && state.bodies().all(flat)) {
            return Err("its bodies do not fit its number of dimensions".into());
        }
        if !state.ids.iter().chain([&state.progress.next_id]).is_sorted_by(|a, b| a < b) {
            return Err("its ids are out of order".into());
        }
        state.springs = springs::take(of_springs, (state.dimensions, state.precision), |id| {
            state.ids.binary_search(&id).is_ok()
        })?;
        Ok(state)
    }
}

impl Value for Column {
    fn put(&self, out: &mut Vec<u8>) {
        self.form().field.tag.put(out);
    }

    fn take(bytes: &[u8]) -> Taken<Self> {
        let tag = u16::take(bytes)?;
        Self::ALL
            .iter()
            .copied()
            .find(|column| column.form().field.tag == tag)
            .ok_or_else(|| unknown("list of columns", tag))
    }
}
