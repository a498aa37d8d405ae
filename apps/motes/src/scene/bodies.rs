//! From the groups of a conformed document to a state.

use std::collections::HashMap;
use std::f64::consts::TAU;
use std::fmt::Display;
use std::ops::Range as Span;
use std::path::{Path, PathBuf};

use motes_core::{Body, Force, Precision, Progress, Real, Record, Rules, extras};

use super::builtin::Builtin;
use super::document::{Node, Origin};
use super::orbits::{self, Primary, is_given};
use super::{arrays, keys, shapes};
use crate::check::{Checked, Complaint, Range};
use crate::column::{MASSLESS, with_inertia};
use crate::files::{TableOptions, parse_table_into, read_table_into};
use crate::generate::{Context, Layout, Recipe, drawn_elements, set_in_equilibrium, set_orbiting};
use crate::settings::gravitational_constant;
use crate::spread::Store;
use crate::wrap::Wrap;
use crate::{Column, Settings, State, memory};

/// Where a scene's tables are.
#[derive(Clone, Copy)]
pub enum Home<'a> {
    /// With any files in memory, by name, which come first.
    Folder(&'a Path, &'a [(&'a str, &'a [u8])]),
    Builtin(Builtin),
}

impl<'a> Home<'a> {
    /// The folder, and the table itself if it is in memory.
    fn find(self, name: &str) -> (&'a Path, Option<&'a [u8]>) {
        match self {
            Self::Builtin(builtin) => (
                Path::new(""),
                builtin.tables.iter().find(|table| table.0 == name).map(|table| table.1.as_bytes()),
            ),
            Self::Folder(folder, files) => {
                (folder, files.iter().find(|file| Path::new(name).ends_with(file.0)).map(|file| file.1))
            }
        }
    }
}

/// A scene's bodies, in the order written.
#[derive(Default)]
pub struct Gathered {
    pub bodies: Store,
    pub inputs: Vec<PathBuf>,
    pub warnings: Vec<Complaint>,
    groups: Vec<(Span<usize>, Option<Recipe>)>,
    /// For each group, whether the scene gives all of its bodies a mass.
    are_weighed: Vec<bool>,
}

/// The body, with each column that the table has.
pub fn with_columns(mut body: Body, table: &Node) -> Body {
    for column in Column::ALL {
        if let Some(value) = table.child(column.name()).and_then(Node::as_number) {
            column.set_unchecked(&mut body, value);
        }
    }
    body
}

impl Gathered {
    pub fn read(
        root: &Node,
        (home, bodies): (Home<'_>, Store),
        forces: &[Force],
        range: &Range,
    ) -> Result<Self, Complaint> {
        let groups = root.list(keys::BODIES);
        let mut promised = 0;
        for (index, group) in groups.iter().enumerate() {
            promised += group.whole(keys::COUNT);
            within_limit(promised, &bodies)
                .map_err(|complaint| in_group(complaint.within("count"), index))?;
        }
        let g = gravitational_constant(forces).unwrap_or(1.0).max(0.0);
        let mut gathered = Self { bodies, ..Self::default() };
        let context =
            |group| Context { dimensions: range.dimensions, seed: root.whole(keys::SEED), group, g };
        for (index, group) in groups.iter().enumerate() {
            gathered.add(group, home, &context(index)).map_err(|complaint| in_group(complaint, index))?;
        }
        for index in 0..groups.len() {
            set_in_equilibrium(&mut gathered.bodies, &gathered.groups, forces, &context(index));
        }
        gathered.place_orbits(root, forces, range)?;
        gathered.check(groups, range)?;
        memory::ensure_each(gathered.bodies.share_of(gathered.bodies.len()), memory::SCRATCH, "check")
            .map_err(|why| Complaint::new("bodies", why.to_string()))?;
        gathered.warnings.extend(rescaled_overrides(root, forces, gathered.bodies.len()));
        Ok(gathered)
    }

    fn add(&mut self, group: &Node, home: Home<'_>, context: &Context) -> Checked {
        let start = self.bodies.len();
        let mut template = with_columns(Body::default(), group);
        orbits::read(&mut template, group, group)?;
        let (mut recipe, mut numbered) = (None, false);
        let mut are_weighed = [keys::MASS, keys::TOTAL_MASS].iter().any(|key| is_given(group, key.name));
        let first = if group.get(keys::ID).is_some() { group.whole(keys::ID) } else { start as u64 };
        let number = |body: &mut Body, index: usize| {
            let id = (first + index as u64) as f64;
            Column::Id.set(body, id).map_err(|error| Complaint::new("id", error.to_string()))
        };
        if group.get(keys::SHAPE).is_some() {
            let count = group.whole(keys::COUNT) as usize;
            template = with_inertia(template);
            if template.mass == 0.0 {
                return Err(Complaint::new(keys::MASS.name, format!("must be positive, not 0{MASSLESS}")));
            }
            let recipe = recipe.insert(shapes::recipe(group, template, context.dimensions)?);
            let doubt = shapes::misplaced_radius(group, recipe, context.dimensions);
            self.warnings.extend(doubt.map(|doubt| in_group(doubt, context.group)));
            self.reserve(count).map_err(|complaint| complaint.within("count"))?;
            self.bodies.extend(std::iter::repeat_n(template, count));
            recipe.fill(&mut self.bodies.stretch(start..start + count), context);
            if group.get(keys::PRIMARY).is_some() {
                let turn = if group.text(keys::ANGLES) == "degrees" { 360.0 } else { TAU };
                let mut draw = drawn_elements(keys::SPREADS.map(|key| group.number(key)), turn, context);
                self.bodies
                    .stretch(start..start + count)
                    .update(|body| orbits::hold(body, draw(body.position)));
            }
        } else if group.get(keys::FILE).is_some() {
            let columns = self
                .add_file(group, template, home, context)
                .map_err(|complaint| complaint.within("file"))?;
            numbered = columns.contains(&Column::Id);
            are_weighed |= columns.contains(&Column::Mass);
        } else if let Some(rows) = group.get(keys::ROWS) {
            self.reserve(rows.count())?;
            let mut rows_are_weighed = true;
            for (index, row) in (0..rows.count()).filter_map(|index| rows.item(index)).enumerate() {
                let mut body = with_inertia(with_columns(template, &row));
                orbits::read(&mut body, &row, group)
                    .map_err(|complaint| complaint.within(index).within("rows"))?;
                if row.get(keys::ID).is_none() {
                    number(&mut body, self.bodies.len() - start)?;
                }
                rows_are_weighed &= body.tracer || is_given(&row, keys::MASS.name);
                self.bodies.push(body);
            }
            are_weighed |= rows_are_weighed;
            numbered = true;
        } else if let Some((_, first)) = group.arrays().next() {
            self.reserve(first.len())?;
            self.bodies.extend(std::iter::repeat_n(template, first.len()));
        }
        let span = start..self.bodies.len();
        let mut bodies = self.bodies.stretch(span.clone());
        if !numbered {
            bodies.try_update(|index, body| number(body, index))?;
        }
        if group.arrays().next().is_some() {
            arrays::fill(&mut bodies, group)?;
            bodies.update(|body| *body = with_inertia(*body));
        }
        self.groups.push((span, recipe));
        self.are_weighed.push(are_weighed);
        Ok(())
    }

    /// Returns the columns that the table has.
    fn add_file(
        &mut self,
        group: &Node,
        template: Body,
        home: Home<'_>,
        context: &Context,
    ) -> Result<Vec<Column>, Complaint> {
        let name = group.text(keys::FILE).replace('\\', "/");
        let mut options = TableOptions::new(context.dimensions);
        options.defaults = template;
        if group.get(keys::PRIMARY).is_some() {
            (options.dimensions, options.elements) = (3, true);
        }
        options.columns = group
            .get(keys::COLUMN_NAMES)
            .map(|list| list.items().iter().filter_map(Node::as_text).map(String::from).collect());
        options.frame = group.optional(keys::FRAME).map(|frame| frame as usize);
        options.one_frame = true;
        if let Some(lines) = group.get(keys::LINES) {
            let lines: Vec<_> =
                lines.items().iter().filter_map(Node::as_number).map(|n| n as usize).collect();
            let not_two = |_| Complaint::new("", "its `lines` must be two numbers, as in [first, last]");
            options.lines = Some(lines.try_into().map_err(not_two)?);
        }
        let (folder, held) = home.find(&name);
        let table = match held {
            Some(bytes) => parse_table_into(&mut self.bodies, &name, bytes, &options),
            None if cfg!(target_family = "wasm") => {
                Err(crate::Error::input(format!("open {name} together with the scene")))
            }
            None => {
                self.inputs.push(folder.join(&name));
                read_table_into(&mut self.bodies, &folder.join(&name), &options)
            }
        };
        let table = table.map_err(|error| Complaint::new("", error.to_string()))?;
        let path = format!("bodies.{}.file", context.group);
        self.warnings.extend(table.warnings.into_iter().map(|warning| Complaint::new(&path, warning)));
        Ok(table.columns)
    }

    fn reserve(&mut self, more: usize) -> Checked {
        let count = self.bodies.len() + more;
        within_limit(count as u64, &self.bodies)?;
        let short = |why: &dyn Display| Complaint::new("", why.to_string());
        memory::ensure_each(self.bodies.share_of(more), memory::STATE + memory::SCRATCH, "make")
            .map_err(|why| short(&why))?;
        self.bodies
            .try_reserve(more)
            .map_err(|_| short(&format_args!("too little memory for {count} bodies")))
    }

    /// Puts the bodies of each group that has a `primary` on their orbits, in the scene's order.
    fn place_orbits(&mut self, root: &Node, forces: &[Force], range: &Range) -> Checked {
        let groups = root.list(keys::BODIES);
        for (number, group) in
            groups.iter().enumerate().filter(|(_, group)| group.get(keys::PRIMARY).is_some())
        {
            let placed = (0..groups.len())
                .filter(|&other| other < number || groups[other].get(keys::PRIMARY).is_none());
            let find = |id| {
                placed
                    .clone()
                    .flat_map(|other| self.bodies.within(self.groups[other].0.clone()))
                    .find(|body| body.id == id)
            };
            let primary =
                Primary::of(group, forces, find).map_err(|complaint| in_group(complaint, number))?;
            let span = self.groups[number].0.clone();
            let doubts =
                primary.doubts([root, group], self.bodies.within(span.clone()), self.are_weighed[number]);
            self.warnings.extend(doubts.into_iter().map(|doubt| in_group(doubt, number)));
            let place = |row, body: &mut Body| {
                primary.place(body, range.dimensions).map_err(|complaint| (row, complaint))
            };
            let outcome = self.bodies.stretch(span.clone()).try_update(place);
            outcome.map_err(|(row, complaint)| self.at_body(groups, span.start + row, complaint))?;
        }
        Ok(())
    }

    pub fn check(&self, groups: &[Node], range: &Range) -> Checked {
        for (index, body) in self.bodies.list().iter().enumerate() {
            range.body(&body).map_err(|complaint| self.at_body(groups, index, complaint))?;
        }
        Ok(())
    }

    /// Checks each solid by itself, then that none overlap.
    pub fn check_solids(&self, root: &Node, settings: &Settings, range: &Range) -> Checked {
        for (index, body) in self.bodies.list().iter().enumerate() {
            let placed = |complaint| self.at_body(root.list(keys::BODIES), index, complaint);
            range.solid(&body, settings).map_err(placed)?;
        }
        range.apart(self.bodies.list()).map_err(|complaint| complaint.within("bodies"))
    }

    /// Points a complaint about one body's column at the row, or else the group, that it came from.
    fn at_body(&self, groups: &[Node], index: usize, complaint: Complaint) -> Complaint {
        let number = self.groups.partition_point(|(span, _)| span.end <= index);
        let (group, row) = (&groups[number], index - self.groups[number].0.start);
        let column = complaint.path.as_str();
        let complaint = match group.get(keys::ROWS).and_then(|rows| rows.item(row)) {
            _ if group.arrays().any(|(name, _)| name == column) => {
                Complaint::new(column, format!("row {row}: {}", complaint.message))
            }
            Some(node) if node.child(column).is_some() || group.child(column).is_none() => {
                complaint.within(row).within("rows")
            }
            None if group.get(keys::FILE).is_some() => {
                Complaint::new("file", format!("{}, row {}: {complaint}", group.text(keys::FILE), row + 1))
            }
            _ => complaint,
        };
        in_group(complaint, number)
    }

    /// In a shearing box, generated bodies go with the flow.
    pub fn add_shear(&mut self, settings: &Settings) {
        let Some(omega) = settings.boundary.and_then(|boundary| boundary.omega()) else { return };
        for (span, _) in self.groups.iter().filter(|(_, recipe)| recipe.is_some()) {
            self.bodies.stretch(span.clone()).update(|body| body.velocity.y -= 1.5 * omega * body.position.x);
        }
    }

    /// Gives rings and discs their `orbit`, which needs every body and every force.
    pub fn set_orbits(&mut self, root: &Node, rules: &Rules<'_>, range: &Range) -> Checked {
        let groups = root.list(keys::BODIES);
        for (index, (span, recipe)) in self.groups.iter().enumerate() {
            let factor = groups[index].number(keys::ORBIT);
            let Some(Recipe { layout: Layout::Ring(ring), template, .. }) =
                recipe.as_ref().filter(|_| factor != 0.0)
            else {
                continue;
            };
            let adrift =
                set_orbiting(&mut self.bodies, span.clone(), (ring, template.position), factor, rules);
            if adrift > span.len() / 20 {
                let message = format!(
                    "{adrift} of {} bodies are not pulled towards the centre, so they have no orbit; \
                     add mass there, or make the ring wider, lighter or more tapered",
                    span.len()
                );
                self.warnings.push(in_group(Complaint::new("orbit", message), index));
            }
        }
        self.check(groups, range)
    }

    /// Takes the bodies, as yet unrounded, and [sorts](Store::sort) them.
    pub fn take_sorted(&mut self, root: &Node) -> Result<Store, Complaint> {
        let ids = || self.bodies.list().iter().map(|body| body.id);
        if !ids().is_sorted_by(|a, b| a < b) {
            if let Some((id, [first, second])) = lowest_repeated(ids()) {
                let owner = self.groups.partition_point(|(span, _)| span.end <= first);
                let (span, _) = &self.groups[owner];
                let message = if span.contains(&second)
                    && root.list(keys::BODIES)[owner].get(keys::FILE).is_some()
                {
                    let row = first - span.start + 1;
                    format!("row {row} already has the id {id}; of a trajectory, keep the rows of one step")
                } else {
                    format!(
                        "a body of bodies.{owner} already has the id {id}; a body without one takes its place in the scene, from 0"
                    )
                };
                return Err(self.at_body(root.list(keys::BODIES), second, Complaint::new("id", message)));
            }
            self.bodies.sort();
        }
        Ok(std::mem::take(&mut self.bodies))
    }
}

/// The lowest id that comes twice, and its first two places.
fn lowest_repeated(ids: impl Iterator<Item = u32> + Clone) -> Option<(u32, [usize; 2])> {
    // A bit for each id.
    let mut seen = HashMap::<u32, u64>::new();
    let is_repeated = |id: &u32| {
        let (word, bit) = (seen.entry(id / 64).or_default(), 1 << (id % 64));
        std::mem::replace(word, *word | bit) & bit != 0
    };
    let id = ids.clone().filter(is_repeated).min()?;
    let mut places = ids.enumerate().filter(|&(_, other)| other == id).map(|(place, _)| place);
    Some((id, [places.next()?, places.next()?]))
}

/// Step 0, inside any box, and rounded as a backend would round it.
pub fn first_state(
    mut bodies: Store,
    &Range { precision, dimensions, .. }: &Range,
    rules: &Rules<'_>,
) -> State {
    let (wrap, mut next_id) = (Wrap::at(rules, dimensions, 0), 0);
    bodies.all().update(|body| {
        wrap.iter().for_each(|wrap| wrap.bring_in(body));
        match precision {
            Precision::F32 => round::<f32>(body),
            _ => round::<f64>(body),
        }
        next_id = next_id.max(body.id + 1);
    });
    State::empty(dimensions, precision, Progress::start(next_id)).with_store(bodies)
}

fn round<T: Real>(body: &mut Body) {
    let layout = extras::Layout::default().with(body);
    let mut row = vec![T::ZERO; layout.width()];
    layout.pack(body, &mut row);
    *body = Body::from(&Record::<T, 3>::from(&*body));
    layout.unpack(&row, body);
}

/// `--set steps=10` reads as a promise of ten steps, which `tuned_for` would break unseen.
fn rescaled_overrides(root: &Node, forces: &[Force], count: usize) -> Vec<Complaint> {
    let Some(tuned) = root.optional(keys::TUNED_FOR).filter(|&tuned| tuned != count as f64) else {
        return Vec::new();
    };
    let contacts = forces.iter().enumerate().filter(|(_, force)| matches!(force, Force::Contact(_)));
    let stiffnesses = contacts.map(|(index, _)| format!("forces.{index}.stiffness"));
    let scaled = ["dt".to_owned(), "steps".to_owned()].into_iter().chain(stiffnesses);
    let message = format!(
        "is taken to be for {tuned} bodies, and rescaled for {count}; to use it as written, add --set tuned_for="
    );
    let overridden = scaled.filter(|path| root.locate(path) == Origin::Override);
    overridden.map(|path| Complaint::new(path, &message)).collect()
}

fn in_group(complaint: Complaint, index: usize) -> Complaint {
    complaint.within(index).within("bodies")
}

fn within_limit(count: u64, bodies: &Store) -> Checked {
    let limit = bodies.limit();
    match count <= limit as u64 {
        true => Ok(()),
        false => Err(Complaint::new("", format!("that makes {count} bodies, and the limit is {limit}"))),
    }
}
