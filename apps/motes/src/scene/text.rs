//! A world as the text of a scene file.

use std::fmt::{self, Display};

use motes_core::granular::Pose;
use motes_core::{Conductor, Rules};

use super::laws::{self, Laws};
use super::{keys, view};
use crate::check::Range;
use crate::files::formats::Kind;
use crate::view::View;
use crate::{Column, Settings, State};

/// A table's keys and values, in the order in which they are written.
pub type Entries = Vec<(&'static str, Text)>;

/// A value in TOML.
#[derive(PartialEq)]
pub enum Text {
    Plain(String),
    Table(Entries),
    Tables(Vec<Text>),
}

impl Text {
    pub fn plain(value: impl Display) -> Self {
        Self::Plain(value.to_string())
    }

    /// With the fewest digits that read back exactly.
    pub fn number(number: f64) -> Self {
        Self::Plain(format!("{number:?}"))
    }

    pub fn numbers(numbers: &[f64]) -> Self {
        Self::Plain(format!("{numbers:?}"))
    }

    pub fn quoted(text: &str) -> Self {
        Self::plain(toml::Value::from(text))
    }

    /// Its entries, each with its key or its place.
    fn parts(&self) -> Vec<(String, &Self)> {
        match self {
            Self::Plain(_) => Vec::new(),
            Self::Table(entries) => entries.iter().map(|(key, value)| (key.to_string(), value)).collect(),
            Self::Tables(tables) => {
                tables.iter().enumerate().map(|(place, one)| (place.to_string(), one)).collect()
            }
        }
    }

    fn part(&self, key: &str) -> Option<&Self> {
        self.parts().into_iter().find_map(|(own, part)| (own == key).then_some(part))
    }

    fn lines(&self, separator: &str) -> String {
        let lines: Vec<_> = match self {
            Self::Plain(text) => return text.clone(),
            Self::Table(entries) => entries.iter().map(|(key, value)| format!("{key} = {value}")).collect(),
            Self::Tables(tables) => tables.iter().map(Self::to_string).collect(),
        };
        lines.join(separator)
    }
}

/// On one line.
impl Display for Text {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Plain(text) => f.write_str(text),
            Self::Table(_) => write!(f, "{{ {} }}", self.lines(", ")),
            Self::Tables(_) => write!(f, "[{}]", self.lines(", ")),
        }
    }
}

/// The first key of a scene at which two settings differ, with both values.
pub(crate) fn first_difference(pair: [&Settings; 2], range: &Range) -> Option<(String, [String; 2])> {
    let text = |settings: &Settings| {
        let laws = Laws { precision: range.precision, settings: settings.clone() };
        Text::Table(laws::entries(laws, range.dimensions))
    };
    let (mut path, texts) = (Vec::new(), pair.map(text));
    let mut pair = texts.each_ref().map(Some);
    while let [Some(one), Some(other)] = pair {
        let keys = one.parts().into_iter().chain(other.parts()).map(|(key, _)| key);
        let mut parts = keys.map(|key| ([one, other].map(|text| text.part(&key)), key));
        let Some((differing, key)) = parts.find(|([one, other], _)| one != other) else { break };
        pair = differing;
        path.push(key);
    }
    let shown = |text: Option<&Text>| text.map_or("not set".into(), Text::to_string);
    (!path.is_empty()).then(|| (path.join("."), pair.map(shown)))
}

/// Where a scene's text has its bodies.
pub enum Bodies<'a> {
    /// In the file of this name.
    Table(&'a str),
    Rows,
}

pub fn write(
    state: &State,
    rules: &Rules<'_>,
    view: &View,
    bodies: Bodies<'_>,
    steps: Option<u64>,
) -> String {
    let mut settings = Settings::from(*rules);
    // The new scene starts at step 0.
    for metal in &mut settings.conductors {
        metal.shape = metal.shape_at(state.progress.step, rules.dt);
    }
    start_walls_at(&mut settings, state.progress.step as f64 * rules.dt);
    let group = match bodies {
        Bodies::Table(name) => Some((keys::FILE.name, Text::quoted(name))),
        Bodies::Rows => (state.body_count() > 0).then(|| (keys::ROWS.name, rows(state))),
    };
    let mut entries = vec![
        (keys::DIMENSIONS.name, Text::plain(state.dimensions)),
        (keys::BODIES.name, Text::Tables(group.into_iter().map(|key| Text::Table(vec![key])).collect())),
    ];
    entries.extend(steps.map(|steps| (keys::STEPS.name, Text::plain(steps))));
    entries.extend(laws::entries(Laws { precision: state.precision, settings }, state.dimensions));
    entries.push((keys::VIEW.name, Text::Table(view::entries(view, state.dimensions))));
    lines(entries)
}

/// A line for each body, with the columns that are not at their defaults.
fn rows(state: &State) -> Text {
    let mut text = b"[\n".to_vec();
    for (place, body) in (0..).zip(&state.gathered().bodies) {
        let mut lead = "  {";
        let is_needed = |column: &&Column| match column {
            Column::X => true,
            Column::Id => body.id != place,
            other => other.is_set(body),
        };
        for &column in Column::ALL.iter().filter(is_needed) {
            text.extend(format!("{} {column} = ", std::mem::replace(&mut lead, ",")).bytes());
            match column.get(body) {
                // TOML would read -0 as a whole number, which has no sign.
                zero @ 0.0 if zero.is_sign_negative() => text.extend(b"-0.0"),
                value => Kind::of(column, state).push_text(&mut text, value),
            }
        }
        text.extend(b" },\n");
    }
    Text::plain(String::from_utf8_lossy(&text) + "]")
}

pub fn lines(entries: Entries) -> String {
    let (mut top, mut tables) = (String::new(), String::new());
    for (key, text) in entries {
        match text {
            Text::Plain(text) => top += &format!("{key} = {text}\n"),
            Text::Table(_) => tables += &format!("\n[{key}]\n{}\n", text.lines("\n")),
            Text::Tables(list) => {
                tables.extend(list.iter().map(|one| format!("\n[[{key}]]\n{}\n", one.lines("\n"))))
            }
        }
    }
    top + &tables
}

/// Moves the walls to where their steady motion has taken them. A shake starts again, and so does an arena's turn.
fn start_walls_at(settings: &mut Settings, time: f64) {
    for wall in &mut settings.walls {
        let mut steady = *wall;
        steady.shake = None;
        let pose = Pose::of_wall(&steady, time);
        (wall.normal, wall.at) = (pose.turned(wall.normal), pose.placed(wall.at));
        let points =
            settings.wall_points.iter_mut().skip(wall.first_point as usize).take(wall.point_count as usize);
        points.for_each(|point| *point = pose.placed(*point));
    }
    if let Some(arena) = settings.arena.as_mut().filter(|arena| arena.moves()) {
        let mut carried = Conductor::new(arena.shape);
        carried.velocity = arena.velocity;
        arena.shape = carried.shape_at(1, time);
    }
}
