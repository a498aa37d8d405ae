//! A state in a checkpoint: its counters, then its bodies one column at a time.

use super::value::{Taken, Value, each_field, put_field, record, unknown};
use crate::files::MAX_BODIES;
use crate::{Body, Column, Precision, Progress, State};

record!(Progress = Progress::default(); 1 step = 0, 2 next_id = 0, 3 escaped = 0, 4 recombined = 0,
    5 emitted = 0, 6 merged = 0, 7 stalled = 0);

const IDS: u16 = 16;
const PARENTS: u16 = 31;
const COLUMNS: [(u16, Column); 14] = {
    use Column::*;
    [
        (17, X),
        (18, Y),
        (19, Z),
        (20, Vx),
        (21, Vy),
        (22, Vz),
        (23, Mass),
        (24, Radius),
        (25, Charge),
        (26, Turn),
        (27, Hx),
        (28, Hy),
        (29, Hz),
        (30, Fixed),
    ]
};

pub(super) fn blank() -> State {
    State { dimensions: 2, precision: Precision::F32, progress: Progress::default(), bodies: Vec::new() }
}

impl Value for State {
    fn put(&self, out: &mut Vec<u8>) {
        (self.dimensions as u32).put_unless(&2, 1, out);
        self.precision.put_unless(&Precision::F32, 2, out);
        self.progress.put_unless(&Progress::default(), 3, out);
        put_field(out, IDS, |out| self.bodies.iter().for_each(|body| body.id.put(out)));
        for (tag, column) in COLUMNS {
            let values = || self.bodies.iter().map(|body| column.get(body));
            let default = column.get(&Body::default());
            if values().all(|value| value.to_bits() == default.to_bits()) {
                continue;
            }
            let narrow = values().all(|value| f64::from(value as f32) == value);
            put_field(out, tag, |out| {
                values().for_each(|value| if narrow { (value as f32).put(out) } else { value.put(out) });
            });
        }
        if self.bodies.iter().any(|body| body.parent.is_some()) {
            let parents = self.bodies.iter().map(|body| body.parent.map_or(0, |index| u32::from(index) + 1));
            put_field(out, PARENTS, |out| parents.for_each(|parent| parent.put(out)));
        }
    }

    fn take(bytes: &[u8]) -> Taken<Self> {
        let mut state = blank();
        each_field(bytes, |tag, field| {
            match tag {
                1 => state.dimensions = u32::take(field)? as usize,
                2 => state.precision = Value::take(field)?,
                3 => state.progress = Value::take(field)?,
                IDS => state.bodies = take_ids(field)?,
                _ => take_column(&mut state.bodies, tag, field)?,
            }
            Ok(())
        })?;
        let flat = |body: &Body| [body.position.z, body.velocity.z, body.half.z] == [0.0; 3];
        if !(state.dimensions == 3 || state.dimensions == 2 && state.bodies.iter().all(flat)) {
            return Err("its bodies do not fit its number of dimensions".into());
        }
        if !state.bodies.iter().map(|body| body.id).chain([state.progress.next_id]).is_sorted_by(|a, b| a < b)
        {
            return Err("its ids are out of order".into());
        }
        Ok(state)
    }
}

fn take_ids(field: &[u8]) -> Taken<Vec<Body>> {
    if field.len() / 4 > MAX_BODIES {
        return Err(format!("it has more than the limit of {MAX_BODIES} bodies"));
    }
    let body = |id| {
        let mut body = Body::default();
        body.id = id;
        body
    };
    let mut bodies = Vec::new();
    bodies.try_reserve_exact(field.len() / 4).map_err(|error| error.to_string())?;
    field.chunks(4).try_for_each(|id| u32::take(id).map(|id| bodies.push(body(id))))?;
    Ok(bodies)
}

fn take_column(bodies: &mut [Body], tag: u16, field: &[u8]) -> Taken<()> {
    let column = COLUMNS.iter().find(|&&(known, _)| known == tag).map(|&(_, column)| column);
    if column.is_none() && tag != PARENTS {
        return Err(unknown("State", tag));
    }
    let width = [4, 8].into_iter().find(|width| width * bodies.len() == field.len());
    let width = width.ok_or("a column has the wrong length")?;
    for (body, bytes) in bodies.iter_mut().zip(field.chunks(width)) {
        if let Some(column) = column {
            let value = if width == 4 { f32::take(bytes)?.into() } else { f64::take(bytes)? };
            column.set(body, value).map_err(|error| format!("body {}: {error}", body.id))?;
        } else {
            let parent = u32::take(bytes)?.checked_sub(1).map(u16::try_from).transpose();
            body.parent = parent.map_err(|_| "a parent is out of range")?;
        }
    }
    Ok(())
}
