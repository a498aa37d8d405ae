//! Scene files. `docs/scenes.md` describes them.

mod arrays;
mod bodies;
mod builder;
mod builtin;
mod conform;
mod data;
mod document;
mod grammar;
mod keys;
mod laws;
mod orbits;
mod paths;
mod schema;
mod shapes;
mod text;
mod view;

use std::path::{Path, PathBuf};
use std::sync::OnceLock;

use motes_core::Rules;

pub use self::builder::SceneBuilder;
pub use self::builtin::Builtin;
pub use self::data::{Change, Data};
pub(crate) use self::text::first_difference;

use self::bodies::{Gathered, Home};
use self::document::{Node, Origin};
use self::laws::Laws;
use crate::check::{self, Advice, Complaint, Range};
use crate::files::{Fingerprint, decode_text, read_text};
use crate::limits::{LARGEST_SCENE_FILE, MOST_STEPS};
use crate::spread::Store;
use crate::view::View;
use crate::{Error, Settings, State, Units};

const SET: &str = "--set ";

/// A world at step 0, with its laws: read, checked and ready to [run](crate::Simulation).
///
/// It comes from a [file or a built-in name](Self::load), from [Rust code](Self::builder), or from text:
///
/// ```
/// let scene = motes::Scene::parse(r#"
///     dt = 0.01
///     bodies = [{ shape = "disc", count = 100 }]
///     forces = [{ type = "gravity", softening = { type = "plummer", length = 0.1 } }]
/// "#)?;
/// assert_eq!(scene.state().bodies.len(), 100);
/// # Ok::<(), motes::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Scene {
    name: String,
    description: String,
    state: State,
    /// If that is spread over ranks, and someone has asked for its bodies.
    gathered: OnceLock<State>,
    settings: Settings,
    units: Option<Units>,
    steps: u64,
    view: View,
    picture: Option<String>,
    inputs: Vec<PathBuf>,
    warnings: Vec<String>,
    /// How many of them, at the end, are about accuracy.
    doubts: usize,
}

impl Scene {
    /// Starts a scene in Rust code, with steps of length `dt`.
    pub fn builder(dt: f64) -> SceneBuilder {
        SceneBuilder::new(dt)
    }

    /// Reads a scene file or, if there is no such file, the [built-in scene](Builtin) of that name.
    ///
    /// # Errors
    ///
    /// If the scene or one of its tables cannot be read or is invalid. The message names the line and the key.
    pub fn load(scene: impl AsRef<Path>) -> Result<Self, Error> {
        Self::load_with(scene, &[])
    }

    /// [Loads](Self::load) a scene with overrides such as `"forces.0.softening.length=4"`.
    ///
    /// # Errors
    ///
    /// As for [`load`](Self::load), or if an override is invalid.
    pub fn load_with(scene: impl AsRef<Path>, overrides: &[&str]) -> Result<Self, Error> {
        Self::load_into(Store::default(), scene.as_ref(), overrides)
    }

    /// The same with the bodies wherever an empty store keeps them.
    pub(crate) fn load_into(store: Store, scene: &Path, overrides: &[&str]) -> Result<Self, Error> {
        Self::load_edited(store, scene, SET, |root| apply_overrides(overrides, root))
    }

    #[cfg(feature = "mpi")]
    pub(crate) fn spread_on(&self, shelf: Box<dyn crate::spread::Shelf>) -> Self {
        Self { state: self.state.spread_on(shelf), gathered: OnceLock::new(), ..self.clone() }
    }

    /// `flag` is what messages put before a key that was edited.
    fn load_edited(
        store: Store,
        path: &Path,
        flag: &str,
        edit: impl FnOnce(&mut Node) -> Result<(), Error>,
    ) -> Result<Self, Error> {
        let label = path.display().to_string();
        let bare = path.extension().is_none() && path.components().count() == 1;
        if bare && !path.is_file() {
            let builtin = Builtin::named(&label)
                .map_err(|error| Error::input(format!("there is no file {label}, and {error}")))?;
            return Self::read(&label, builtin.text, (Home::Builtin(builtin), store), flag, edit);
        }
        Self::read_at(path, &Self::decode(path, None)?, (&[], store), flag, edit)
    }

    fn read_at(
        path: &Path,
        text: &str,
        (files, store): (&[(&str, &[u8])], Store),
        flag: &str,
        edit: impl FnOnce(&mut Node) -> Result<(), Error>,
    ) -> Result<Self, Error> {
        let home = Home::Folder(path.parent().unwrap_or(path), files);
        let mut scene = Self::read(&path.display().to_string(), text, (home, store), flag, edit)?;
        scene.name = path.file_stem().unwrap_or_default().to_string_lossy().into_owned();
        scene.inputs.push(path.into());
        Ok(scene)
    }

    /// Reads the text of a scene. Any `file` in it is relative to the current folder.
    ///
    /// # Errors
    ///
    /// As for [`load`](Self::load).
    pub fn parse(text: &str) -> Result<Self, Error> {
        Self::parse_with(text, &[])
    }

    /// [Parses](Self::parse) a scene with overrides such as `"bodies.0.count=500"`.
    ///
    /// # Errors
    ///
    /// As for [`load_with`](Self::load_with).
    pub fn parse_with(text: &str, overrides: &[&str]) -> Result<Self, Error> {
        let text = Self::decode(Path::new("scene"), Some(text.as_bytes()))?;
        Self::read("scene", &text, (Home::Folder(Path::new(""), &[]), Store::default()), SET, |root| {
            apply_overrides(overrides, root)
        })
    }

    /// The JSON Schema of scene files.
    pub fn schema() -> String {
        schema::text()
    }

    /// The text of a scene that starts where a world now is. `table` names the file that is to hold its bodies.
    #[doc(hidden)]
    pub fn text_of(state: &State, rules: &Rules<'_>, view: &View, table: &str) -> String {
        text::write(state, rules, view, text::Bodies::Table(table), None)
    }

    /// The same with the bodies in the text itself, and with its `steps`.
    #[doc(hidden)]
    pub fn text_with_rows(state: &State, rules: &Rules<'_>, view: &View, steps: u64) -> String {
        text::write(state, rules, view, text::Bodies::Rows, Some(steps))
    }

    /// The text of a scene file.
    #[doc(hidden)]
    pub fn decode(path: &Path, bytes: Option<&[u8]>) -> Result<String, Error> {
        let label = path.display().to_string();
        match bytes {
            None => read_text(path, LARGEST_SCENE_FILE as u64),
            Some(bytes) if bytes.len() <= LARGEST_SCENE_FILE => Ok(decode_text(&label, bytes)?.into_owned()),
            Some(_) => {
                Err(Error::input(format!("{label} is larger than the limit of {LARGEST_SCENE_FILE} bytes")))
            }
        }
    }

    /// Reads a text as if it were at a path. Its tables are among some named files, or else beside that path.
    #[doc(hidden)]
    pub fn parse_at(
        path: &Path,
        text: &str,
        files: &[(&str, &[u8])],
        overrides: &[&str],
    ) -> Result<Self, Error> {
        Self::read_at(path, text, (files, Store::default()), SET, |root| apply_overrides(overrides, root))
    }

    /// The built-in's name, or the file's without its extension.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// Its `description`, which may be empty.
    pub fn description(&self) -> &str {
        &self.description
    }

    /// The bodies at step 0, rounded to the scene's precision.
    pub fn state(&self) -> &State {
        match self.state.spread {
            None => &self.state,
            Some(_) => self.gathered.get_or_init(|| self.state.gathered().into_owned()),
        }
    }

    /// The same, left on any ranks that it is spread over.
    #[doc(hidden)]
    pub fn first_state(&self) -> &State {
        &self.state
    }

    /// Its laws, in a form that can be cloned and kept.
    pub fn settings(&self) -> &Settings {
        &self.settings
    }

    /// The same laws, in the form that measurements and pictures take.
    pub fn rules(&self) -> Rules<'_> {
        self.settings.rules()
    }

    /// What its numbers are measured in, if it says.
    pub fn units(&self) -> Option<Units> {
        self.units
    }

    /// How many steps it is meant to run.
    pub fn steps(&self) -> u64 {
        self.steps
    }

    /// How pictures show it.
    pub fn view(&self) -> &View {
        &self.view
    }

    /// The name of the picture that it asks a run to leave.
    pub fn picture(&self) -> Option<&str> {
        self.picture.as_deref()
    }

    /// The files that it was read from.
    pub fn inputs(&self) -> &[PathBuf] {
        &self.inputs
    }

    /// What is allowed but probably not meant, for the user to see.
    pub fn warnings(&self) -> &[String] {
        &self.warnings
    }

    /// Those of the [`warnings`](Self::warnings) which say that the result will probably be wrong.
    pub fn accuracy_warnings(&self) -> &[String] {
        &self.warnings[self.warnings.len() - self.doubts..]
    }

    /// A scene that no text describes, such as the start of a recording.
    pub(crate) fn from_parts(name: String, state: State, settings: Settings, steps: u64, view: View) -> Self {
        let (description, inputs, warnings) = Default::default();
        Self {
            name,
            description,
            state,
            gathered: OnceLock::new(),
            settings,
            units: None,
            steps,
            view,
            picture: None,
            inputs,
            warnings,
            doubts: 0,
        }
    }

    pub(crate) fn fingerprint(&self) -> Fingerprint {
        Fingerprint::of(&self.state, &self.settings)
    }

    fn read(
        label: &str,
        text: &str,
        home: (Home<'_>, Store),
        flag: &str,
        edit: impl FnOnce(&mut Node) -> Result<(), Error>,
    ) -> Result<Self, Error> {
        let mut root = Node::parse(&paths::with_slashes(text))
            .map_err(|(line, cause)| Error::input(format!("{label}, line {line}: {cause}")))?;
        edit(&mut root)?;
        Self::of_document(label, root, home, flag)
    }

    fn of_document(label: &str, mut root: Node, home: (Home<'_>, Store), flag: &str) -> Result<Self, Error> {
        let conformed = conform::scene(&mut root);
        let placed = |complaint: Complaint| match root.locate(&complaint.path) {
            Origin::Line(line) => format!("{label}, line {line}: {complaint}"),
            Origin::Override => format!("{label}, {flag}{complaint}"),
            Origin::Program | Origin::Nowhere => format!("{label}: {complaint}"),
        };
        let built = conformed.and_then(|()| Self::build(label, &root, home));
        let (scene, warnings) = built.map_err(|complaint| Error::input(placed(complaint)))?;
        Ok(Self { warnings: warnings.into_iter().map(placed).collect(), ..scene })
    }

    fn build(name: &str, root: &Node, home: (Home<'_>, Store)) -> Result<(Self, Vec<Complaint>), Complaint> {
        let Laws { precision, mut settings } = Laws::read(root)?;
        let units = laws::apply_units(&mut settings, root);
        let range = Range::new(precision, root.whole(keys::DIMENSIONS) as usize);
        let view =
            root.get(keys::VIEW).map(view::read).transpose().map_err(|complaint| complaint.within("view"))?;
        let (view, picture) = view.unwrap_or_default();

        let mut gathered = Gathered::read(root, home, &settings.forces, &range)?;
        let fineness =
            root.optional(keys::TUNED_FOR).map_or(1.0, |tuned| gathered.bodies.len().max(1) as f64 / tuned);
        let steps = libm::round(root.number(keys::STEPS) * libm::sqrt(fineness)) as u64;
        if steps > MOST_STEPS {
            let message = format!("it scales `steps` to {steps}, past the limit of {MOST_STEPS}");
            return Err(Complaint::new(keys::TUNED_FOR.name, message));
        }
        let settings = laws::tuned(settings, root, fineness)?;
        range.settings(&settings)?;
        gathered.set_orbits(root, &settings.rules(), &range)?;
        gathered.add_shear(&settings);
        if root.flag(keys::BARYCENTRIC) {
            orbits::move_to_barycenter(&mut gathered.bodies);
            gathered.check(root.list(keys::BODIES), &range)?;
        }
        gathered.check_solids(root, &settings, &range)?;
        let bodies = gathered.take_sorted(root)?;
        range.scales(&settings, bodies.list(), steps)?;

        let Gathered { inputs, mut warnings, .. } = gathered;
        let Advice { intent, accuracy } = check::advice(&range, &settings, bodies.list(), steps);
        let doubts = accuracy.len();
        warnings.extend(intent.into_iter().chain(accuracy));
        let (name, description) = (name.into(), root.text(keys::DESCRIPTION).into());
        let state = bodies::first_state(bodies, &range, &settings.rules());
        let scene = Self {
            name,
            description,
            state,
            gathered: OnceLock::new(),
            settings,
            units,
            steps,
            view,
            picture,
            inputs,
            warnings: Vec::new(),
            doubts,
        };
        Ok((scene, warnings))
    }
}

fn apply_overrides(overrides: &[&str], root: &mut Node) -> Result<(), Error> {
    overrides.iter().try_for_each(|assignment| {
        root.apply(assignment).map_err(|cause| Error::input(format!("{SET}{assignment}: {cause}")))
    })
}
