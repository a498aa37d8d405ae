//! Sources in compact *tiles*, which depend only on the state. Each is measured by one member of a team, so a
//! measurement is the same for any number of them. Most worlds are one tile.

use motes_core::Body;
use motes_core::glam::DVec3;
use rayon::prelude::*;

use super::pairs::Source;
use crate::spread::Team;
use crate::state::Part;

/// A box with more sources is halved along its longest side.
const MOST_IN_A_TILE: u64 = 1 << 17;
/// Sources travel in this many parts. All at once, their copies would set a rank's peak of memory.
const ROUNDS: usize = 8;

pub struct Tiles {
    /// The member that has each.
    pub homes: Vec<usize>,
    /// This member's, which follow each other: the number of each, and its sources in id order.
    pub own: Vec<(usize, Vec<Source>)>,
    /// Of all tiles together.
    pub sources: u64,
}

struct Cell {
    /// This member's, with their ids.
    sources: Vec<(u32, Source)>,
    count: u64,
    is_whole: bool,
}

impl Tiles {
    /// Of the bodies that have an `amount`.
    pub fn of(part: &Part<'_>, amount: impl Fn(&Body) -> Option<f64>) -> Self {
        let (team, mut sources) = (part.team, Vec::with_capacity(part.state.bodies.len()));
        (part.own)(&mut |body| {
            sources.extend(amount(body).map(|amount| (body.id, Source { position: body.position, amount })))
        });
        let mut cells = counted(team, vec![sources]);
        let total = cells[0].count;
        cells.retain(|cell| cell.count > 0);
        while cells.iter().any(|cell| !cell.is_whole) {
            cells = halved(team, cells);
        }
        let mut before = 0;
        let home = |cell: &Cell| {
            before += cell.count;
            ((before - cell.count.div_ceil(2)) * team.size() as u64 / total) as usize
        };
        let homes: Vec<_> = cells.iter().map(home).collect();
        Self { own: brought_home(team, cells, &homes), homes, sources: total }
    }
}

fn counted(team: &dyn Team, lists: Vec<Vec<(u32, Source)>>) -> Vec<Cell> {
    let mut counts: Vec<_> = lists.iter().map(|list| list.len() as u64).collect();
    team.add_up(&mut counts);
    lists
        .into_iter()
        .zip(counts)
        .map(|(sources, count)| Cell { sources, count, is_whole: count <= MOST_IN_A_TILE })
        .collect()
}

fn halved(team: &dyn Team, mut cells: Vec<Cell>) -> Vec<Cell> {
    let corners = |cell: &Cell| {
        let positions = cell.sources.iter().map(|(_, source)| source.position);
        positions
            .fold([DVec3::MIN; 2], |[min, max], at| [min.max(-at), max.max(at)])
            .map(|corner| corner.to_array())
    };
    let mut bounds: Vec<_> = cells.iter().filter(|cell| !cell.is_whole).map(corners).collect();
    team.maximise(bounds.as_flattened_mut().as_flattened_mut());
    let halves = cells.iter_mut().filter(|cell| !cell.is_whole).zip(bounds).flat_map(|(cell, [min, max])| {
        let (min, max) = (-DVec3::from(min), DVec3::from(max));
        let axis = (max - min).max_position();
        let is_lower = |(_, source): &(u32, Source)| source.position[axis] < min[axis].midpoint(max[axis]);
        <[Vec<_>; 2]>::from(std::mem::take(&mut cell.sources).into_iter().partition(is_lower))
    });
    let mut halves = counted(team, halves.collect()).into_iter();
    let mut all = Vec::new();
    for cell in cells {
        let mut both: Vec<_> =
            halves.by_ref().take(if cell.is_whole { 0 } else { 2 }).filter(|half| half.count > 0).collect();
        match &mut both[..] {
            [] => all.push(cell),
            // Its sources are all at one point.
            [only] => only.is_whole = true,
            _ => {}
        }
        all.extend(both);
    }
    all
}

fn brought_home(team: &dyn Team, cells: Vec<Cell>, homes: &[usize]) -> Vec<(usize, Vec<Source>)> {
    let (mut own, mut leaving) = (Vec::new(), Vec::new());
    for (tile, Cell { mut sources, count, .. }) in cells.into_iter().enumerate() {
        if homes[tile] == team.rank() {
            sources.reserve_exact(count as usize - sources.len());
            own.push((tile, sources));
        } else {
            leaving.push((tile, sources));
        }
    }
    let first = own.first().map_or(0, |&(tile, _)| tile);
    for round in 0..ROUNDS {
        let mut sent = vec![Vec::new(); team.size()];
        for (tile, sources) in &leaving {
            for (id, source) in sources.iter().skip(round).step_by(ROUNDS) {
                sent[homes[*tile]].extend([*tile as f64, (*id).into()].into_iter().chain(source.numbers()));
            }
        }
        for &[tile, id, ref numbers @ ..] in team.exchange(sent).as_chunks::<6>().0 {
            own[tile as usize - first].1.push((id as u32, Source::from_numbers(numbers)));
        }
    }
    drop(leaving);
    let in_order = |(tile, mut sources): (usize, Vec<(u32, Source)>)| {
        sources.sort_by_key(|&(id, _)| id);
        (tile, sources.into_iter().map(|(_, source)| source).collect())
    };
    own.into_par_iter().map(in_order).collect()
}
