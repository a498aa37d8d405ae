//! Scenes from the lists, tables and arrays of another language.

use std::path::Path;
use std::rc::Rc;

use super::bodies::Home;
use super::document::{Node, Origin, Value};
use super::laws::{self, Laws};
use super::{Scene, conform, keys, text};
use crate::check::Range;
use crate::spread::Store;
use crate::{Error, Precision, Settings, Units};

/// What a scene file could hold at a key, or an array.
#[derive(Clone, Debug)]
#[allow(missing_docs, reason = "they are the kinds of TOML")]
pub enum Data {
    Whole(i128),
    Number(f64),
    Flag(bool),
    Text(String),
    List(Vec<Self>),
    Table(Vec<(String, Self)>),
    /// For a column or an orbital element of a group: one value for each body.
    Array(Vec<f64>),
}

/// A dotted key and its new value. With none, the key is removed.
pub type Change = (String, Option<Data>);

impl Data {
    fn into_node(self, origin: Origin) -> Node {
        let value = match self {
            Self::Whole(whole) => Value::Whole(whole),
            Self::Number(number) => Value::Number(number),
            Self::Flag(flag) => Value::Flag(flag),
            Self::Text(text) => Value::Text(text),
            Self::List(items) => Value::List(items.into_iter().map(|item| item.into_node(origin)).collect()),
            Self::Table(entries) => {
                Value::Table(entries.into_iter().map(|(key, item)| (key, item.into_node(origin))).collect())
            }
            Self::Array(values) => Value::Array(Rc::new(values)),
        };
        Node { value, origin }
    }
}

fn apply(changes: Vec<Change>, root: &mut Node) -> Result<(), Error> {
    changes.into_iter().try_for_each(|(key, value)| {
        let value = value.map(|value| value.into_node(Origin::Override));
        root.set(&key, value).map_err(|cause| Error::input(format!("{}: {cause}", key.escape_debug())))
    })
}

#[doc(hidden)]
impl Scene {
    /// Reads a table with a scene's keys.
    pub fn from_data(data: Data, changes: Vec<Change>) -> Result<Self, Error> {
        let mut root = data.into_node(Origin::Program);
        apply(changes, &mut root)?;
        Self::of_document("scene", root, (Home::Folder(Path::new(""), &[]), Store::default()), "")
    }

    /// [Loads](Self::load) a scene with some changes.
    pub fn load_changed(path: &Path, changes: Vec<Change>) -> Result<Self, Error> {
        Self::load_edited(Store::default(), path, "", |root| apply(changes, root))
    }
}

#[doc(hidden)]
impl Settings {
    /// Their keys in a scene file.
    pub fn text(&self, precision: Precision, dimensions: usize) -> String {
        text::lines(laws::entries(Laws { precision, settings: self.clone() }, dimensions))
    }

    /// The same with some of those keys changed, yet to be checked. New gravity takes its `g` from the units.
    pub(crate) fn changed(
        &self,
        range: &Range,
        units: Option<Units>,
        changes: Vec<Change>,
    ) -> Result<Self, Error> {
        let mut root = Node::parse(&self.text(range.precision, range.dimensions))
            .map_err(|(_, cause)| Error::input(cause))?;
        let laws = laws::keys();
        for (key, _) in &changes {
            let head = key.split(['.', '[']).next();
            if head == Some("precision") || !laws.iter().any(|law| Some(law.name) == head) {
                let known = laws.iter().map(|law| law.name).filter(|&name| name != "precision");
                let advice = crate::suggest::suggest(head.unwrap_or(""), known);
                return Err(Error::input(format!(
                    "{}: this cannot change in mid-run; {advice}",
                    key.escape_debug()
                )));
            }
        }
        let dimensions = (keys::DIMENSIONS.name.into(), Some(Data::Whole(range.dimensions as i128)));
        apply([dimensions].into_iter().chain(changes).collect(), &mut root)?;
        conform::scene(&mut root)?;
        let mut settings = Laws::read(&root)?.settings;
        units.into_iter().for_each(|units| laws::default_to_units(&mut settings, &root, units));
        // A scene has no key for this.
        for (new, old) in
            settings.conductors.iter_mut().zip(&self.conductors).filter(|(new, old)| new.shape == old.shape)
        {
            new.since = old.since;
        }
        Ok(laws::tuned(settings, &root, 1.0)?)
    }
}
