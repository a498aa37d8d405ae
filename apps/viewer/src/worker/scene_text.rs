//! The present world as the text of a scene file.

use motes::glam::DVec3;
use motes::picture::View;
use motes::{Collisions, Column, Force, Rules, Shape, Softening, State};

/// A scene that starts where this world now is, with its bodies in the file `table`.
pub fn write(state: &State, rules: &Rules<'_>, view: &View, table: &str) -> String {
    let mut text = Text { lines: Vec::new(), dimensions: state.dimensions };
    text.add(format!("dimensions = {}\ndt = {:?}", state.dimensions, rules.dt));
    text.word("precision", state.precision).word("integrator", rules.integrator);
    text.add(format!("\n[[bodies]]\nfile = {}", toml::Value::from(table)));
    rules.forces.iter().for_each(|force| text.force(force));
    if let Some(arena) = rules.arena {
        text.add("\n[arena]").shape(arena.shape).number("restitution", arena.restitution);
    }
    if let Some(radius) = rules.escape {
        text.add("\n[escape]").number("radius", radius);
    }
    for metal in rules.conductors {
        text.add("\n[[conductors]]").shape(metal.shape_at(state.progress.step, rules.dt));
        text.vector("velocity", metal.velocity);
    }
    if rules.charges != motes::Charges::DEFAULT {
        text.add(format!("\n[charges]\ntimeshare = {}", rules.charges.timeshare));
        text.number("recombine", rules.charges.recombine);
    }
    for emitter in rules.emitters {
        text.add(format!("\n[[emitters]]\nevery = {}", emitter.every));
        for &column in Column::ALL {
            let value = column.get(&emitter.body);
            if column == Column::X || column != Column::Id && value != column.get(&Default::default()) {
                text.number(&format!("body.{}", column.name()), value);
            }
        }
    }
    if let Some(collisions) = rules.collisions {
        text.add("\n[collisions]");
        match collisions {
            Collisions::Curvy(curvy) => {
                text.add("type = \"curvy\"").word("rules", curvy.rules).word("transfer", curvy.transfer)
            }
            Collisions::Solid(solids) => text
                .add("type = \"solid\"")
                .number("bin", solids.bin)
                .number("restitution", solids.restitution),
            other => text.word("type", other),
        };
    }
    text.view(view);
    text.lines.join("\n") + "\n"
}

struct Text {
    lines: Vec<String>,
    dimensions: usize,
}

impl Text {
    fn add(&mut self, line: impl Into<String>) -> &mut Self {
        self.lines.push(line.into());
        self
    }

    fn number(&mut self, key: &str, value: f64) -> &mut Self {
        self.add(format!("{key} = {value:?}"))
    }

    fn vector(&mut self, key: &str, value: DVec3) -> &mut Self {
        self.add(format!("{key} = {:?}", &value.to_array()[..self.dimensions]))
    }

    /// A variant such as `StitchedRoot`, as "stitched-root".
    fn word(&mut self, key: &str, variant: impl std::fmt::Debug) -> &mut Self {
        let mut word = String::new();
        for letter in format!("{variant:?}").chars() {
            word.extend((letter.is_uppercase() && !word.is_empty()).then_some('-'));
            word.push(letter.to_ascii_lowercase());
        }
        self.add(format!("{key} = \"{word}\""))
    }

    fn shape(&mut self, shape: Shape) -> &mut Self {
        match shape {
            Shape::Box { min, max } => self.add("shape = \"box\"").vector("min", min).vector("max", max),
            Shape::Ball { center, radius } => {
                self.add("shape = \"ball\"").vector("center", center).number("radius", radius)
            }
            _ => self,
        }
    }

    fn softening(&mut self, softening: Softening) -> &mut Self {
        let (name, length, ceiling) = match softening {
            Softening::Floor(law) => ("floor", law.length, law.ceiling),
            Softening::Plummer(law) => ("plummer", law.length, None),
            Softening::Spline(law) => ("spline", law.length, None),
            _ => return self,
        };
        let ceiling = ceiling.map(|ceiling| format!(", ceiling = {ceiling:?}")).unwrap_or_default();
        self.add(format!("softening = {{ type = \"{name}\", length = {length:?}{ceiling} }}"))
    }

    fn force(&mut self, force: &Force) {
        self.add(format!("\n[[forces]]\ntype = \"{}\"", force.name()));
        match *force {
            Force::Wind(law) => self.vector("force", law.force),
            Force::Weight(law) => self.vector("acceleration", law.acceleration),
            Force::Attractor(law) => {
                self.vector("at", law.at).number("mass", law.mass).number("g", law.g).softening(law.softening)
            }
            Force::Electric(law) => self.vector("field", law.field),
            Force::Leash(law) => {
                self.vector("at", law.at).number("radius", law.radius).number("stiffness", law.stiffness)
            }
            Force::Drag(law) => self.number("rate", law.rate),
            Force::Gas(law) => {
                self.vector("at", law.at).number("rate", law.rate).number("gm", law.gm).number("lag", law.lag)
            }
            Force::Mutual(law) => {
                law.theta.map(|theta| self.number("theta", theta));
                let constant = if law.is_coulomb() { "k" } else { "g" };
                self.number(constant, law.constant).word("solver", law.solver).softening(law.softening)
            }
            Force::Contact(law) => {
                self.number("stiffness", law.stiffness).number("damping", law.damping);
                self.add(format!("sticky = {}", law.sticky))
            }
            _ => self,
        };
    }

    fn view(&mut self, view: &View) {
        self.add("\n[view]").word("color", view.colour).number("exposure", view.exposure);
        if let Some(frame) = view.frame {
            self.add(format!("min = {:?}\nmax = {:?}", frame.min.to_array(), frame.max.to_array()));
        }
        if self.dimensions == 3 {
            self.number("tilt", view.tilt).number("azimuth", view.azimuth);
        }
        let View { y_down, field, circles, trails, .. } = view;
        self.add(format!("y_down = {y_down}\nfield = {field}\ncircles = {circles}\ntrails = {trails}"));
    }
}

#[test]
fn every_built_in_scene_is_written_as_it_was_read() {
    let folder = tempfile::tempdir().unwrap();
    let (path, table) = (folder.path().join("saved.toml"), "it's bodies.csv");
    for builtin in motes::Builtin::ALL {
        let small = motes::Scene::load_with(builtin.name, &["bodies.0.count=64"]);
        let scene = small.or_else(|_| motes::Scene::load(builtin.name)).unwrap();
        motes::files::write_state(folder.path().join(table), scene.state()).unwrap();
        std::fs::write(&path, write(scene.state(), &scene.rules(), scene.view(), table)).unwrap();
        let saved = motes::Scene::load(&path).unwrap();
        assert_eq!((saved.rules(), saved.state().hash()), (scene.rules(), scene.state().hash()));
        assert_eq!((saved.view().frame, saved.view().colour), (scene.view().frame, scene.view().colour));
    }
}
