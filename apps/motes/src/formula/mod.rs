//! Forces that are written as text, and their way to the core's [tapes](motes_core::formula).

mod assemble;
mod graph;
mod list;
mod parse;
mod slope;

use motes_core::formula::{Code, Role, TIME, Tape};

pub(crate) use self::graph::exactly;
pub use self::list::FormulaList;

use self::assemble::Assembly;
use self::graph::{Graph, Id, Node};
use crate::Error;
use crate::error::Complaint;
use crate::limits::MOST_PARAMETERS;

/// What a formula for one body is of, in the order of the registers.
const OF_ONE_BODY: [&str; 10] = ["x", "y", "z", "vx", "vy", "vz", "mass", "radius", "charge", "kind"];
/// Likewise for a pair, but that the first register holds the square of `r`.
const OF_A_PAIR: [&str; 9] =
    ["r", "mass1", "radius1", "charge1", "kind1", "mass2", "radius2", "charge2", "kind2"];
/// The registers of the velocity.
pub(crate) const VELOCITY: std::ops::Range<usize> = 3..6;

/// A force that is written as text, and runs on every backend with the same bits. `docs/formulas.md` has the syntax.
///
/// ```
/// use motes::{Body, Formula, Scene, Simulation, glam::DVec3};
///
/// let well = Formula::potential("k * (x^2 + y^2) / 2", &[("k", 3.0)])?;
/// let scene = Scene::builder(0.01).bodies([Body::at(DVec3::X)]).formula(&well).build()?;
/// let mut simulation = Simulation::new(&scene)?;
/// assert_eq!(simulation.net_forces()?[0].x, -3.0);
/// simulation.set_parameter(0, "k", 5.0)?;
/// assert_eq!(simulation.net_forces()?[0].x, -5.0);
/// # Ok::<(), motes::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq)]
pub struct Formula {
    source: Source,
    tape: Tape,
    assembly: Assembly,
    pub(crate) cutoff: Option<f64>,
}

/// A formula as it was written.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Source {
    pub role: Role,
    /// One for each component.
    pub texts: Vec<String>,
    pub parameters: Vec<(String, f64)>,
}

impl Formula {
    /// A force on each body, with a formula for each axis of the world.
    ///
    /// # Errors
    ///
    /// If a formula has a mistake, at which the message points, or a parameter's name cannot be used.
    pub fn force(axes: &[&str], parameters: &[(&str, f64)]) -> Result<Self, Error> {
        Self::of(Role::Force, axes, parameters)
    }

    /// The energy of each body, from which its force is derived.
    ///
    /// # Errors
    ///
    /// As for [`force`](Self::force).
    pub fn potential(energy: &str, parameters: &[(&str, f64)]) -> Result<Self, Error> {
        Self::of(Role::Potential, &[energy], parameters)
    }

    /// A magnetic field: three components, or in two dimensions the one along z.
    ///
    /// # Errors
    ///
    /// As for [`force`](Self::force).
    pub fn magnetic_field(components: &[&str], parameters: &[(&str, f64)]) -> Result<Self, Error> {
        Self::of(Role::MagneticField, components, parameters)
    }

    /// The energy of any two bodies that are nearer than a cutoff.
    ///
    /// # Errors
    ///
    /// As for [`force`](Self::force).
    pub fn pair(energy: &str, cutoff: f64, parameters: &[(&str, f64)]) -> Result<Self, Error> {
        Ok(Self { cutoff: Some(cutoff), ..Self::of(Role::PairPotential, &[energy], parameters)? })
    }

    fn of(role: Role, texts: &[&str], parameters: &[(&str, f64)]) -> Result<Self, Error> {
        let texts = texts.iter().map(|&text| text.into()).collect();
        let parameters = parameters.iter().map(|&(name, value)| (name.into(), value)).collect();
        Ok(Source { role, texts, parameters }.compile()?)
    }
}

impl Source {
    /// The key of the parameters in a scene.
    pub const PARAMETERS: &str = "parameters";

    /// The key in a scene of a formula with some role.
    pub const fn key(role: Role) -> &'static str {
        match role {
            Role::Force => "force",
            Role::Potential | Role::PairPotential => "potential",
            Role::MagneticField => "magnetic_field",
        }
    }

    pub fn compile(self) -> Result<Formula, Complaint> {
        let (key, mut graph) = (Self::key(self.role), Graph::default());
        let (counts, wanted) = match self.role {
            Role::Force => ([2, 3], "a formula for each axis"),
            Role::MagneticField => ([1, 3], "three formulas, or in two dimensions the one along z"),
            Role::Potential | Role::PairPotential => ([1, 1], "one formula"),
        };
        if !counts.contains(&self.texts.len()) {
            return Err(Complaint::new(key, format!("must be {wanted}")));
        }
        let (zero, names) = (graph.constant(0.0), self.names(&mut graph)?);
        let mut value = [zero; 3];
        let first = if self.role == Role::MagneticField { 3 - self.texts.len() } else { 0 };
        for (place, text) in self.texts.iter().enumerate() {
            let path = if self.texts.len() > 1 { format!("{key}.{place}") } else { key.into() };
            value[first + place] =
                parse::parse(text, &names, &mut graph).map_err(|why| Complaint::new(path, why))?;
        }
        let force = match self.role {
            Role::Force => value,
            Role::Potential => graph.slopes(value[0], -1.0),
            Role::MagneticField => lorentz(&mut graph, value),
            // The force is towards the partner, and the slope is by the square of the distance.
            Role::PairPotential => [graph.slopes::<1>(value[0], 2.0)[0], zero, zero],
        };
        let numbers: Vec<_> = self.parameters.iter().map(|&(_, value)| value).collect();
        let mut assembly = Assembly { operations: Vec::new(), parameters: numbers.len(), numbers };
        let of_force = assembly.add(&graph, force);
        let of_value = if force == value { of_force } else { assembly.add(&graph, value) };
        let too_wide =
            || Complaint::new(key, "it holds too many values at once; split it between several forces");
        let (force, value) = of_force.zip(of_value).ok_or_else(too_wide)?;
        Ok(Formula {
            tape: Tape { role: self.role, first_number: 0, force, value },
            source: self,
            assembly,
            cutoff: None,
        })
    }

    /// Each name that it may use, and some that it may not.
    fn names(&self, graph: &mut Graph) -> Result<Vec<parse::Name<'_>>, Complaint> {
        let is_pair = self.role == Role::PairPotential;
        let mut names = Vec::new();
        for (register, &name) in if is_pair { &OF_A_PAIR[..] } else { &OF_ONE_BODY }.iter().enumerate() {
            let input = graph.node(Node::Input(register));
            names.push((
                name,
                match self.role {
                    Role::PairPotential if register == 0 => {
                        graph.square = Some(input);
                        Ok(graph.power(input, 1))
                    }
                    Role::Potential | Role::MagneticField if VELOCITY.contains(&register) => {
                        Err("is a velocity, on which only a `force` can depend")
                    }
                    _ => Ok(input),
                },
            ));
        }
        names.extend([
            ("t", Ok(graph.node(Node::Input(TIME)))),
            ("pi", Ok(graph.constant(std::f64::consts::PI))),
        ]);
        if self.parameters.len() > MOST_PARAMETERS {
            let message = format!("there are {}, and the limit is {MOST_PARAMETERS}", self.parameters.len());
            return Err(Complaint::new(Self::PARAMETERS, message));
        }
        for (place, (name, _)) in self.parameters.iter().enumerate() {
            let mut known =
                names.iter().map(|known| known.0).chain(parse::FUNCTIONS.map(|function| function.0));
            let is_word =
                name.chars().all(parse::in_name) && name.starts_with(|first: char| !first.is_ascii_digit());
            let message = if !is_word || name.len() > 64 {
                "a name is up to 64 ASCII letters, digits and `_`, and starts with no digit"
            } else if known.any(|known| known == name) {
                "this name is taken"
            } else {
                names.push((name, Ok(graph.node(Node::Parameter(place)))));
                continue;
            };
            return Err(Complaint::new(name, message).within(Self::PARAMETERS));
        }
        // These come after the parameters, which may take them.
        if is_pair {
            let columns = OF_ONE_BODY[6..]
                .iter()
                .map(|&name| (name, Err("needs a 1 or a 2 after it, for one of the bodies")));
            names.extend(columns);
        } else {
            names.push(("r", Err("is only for a `pair`; write sqrt(x^2 + y^2 + z^2), or `radius`")));
        }
        Ok(names)
    }

    /// The parameters that no text names.
    pub fn idle_parameters(&self) -> impl Iterator<Item = &str> {
        let words = || self.texts.iter().flat_map(|text| text.split(|letter| !parse::in_name(letter)));
        self.parameters
            .iter()
            .map(|(name, _)| name.as_str())
            .filter(move |name| !words().any(|word| word == *name))
    }
}

/// q v × B.
fn lorentz(graph: &mut Graph, field: [Id; 3]) -> [Id; 3] {
    let [x, y, z, charge] = ["vx", "vy", "vz", "charge"]
        .map(|name| graph.node(Node::Input(OF_ONE_BODY.iter().take_while(|&&other| other != name).count())));
    [(1, 2), (2, 0), (0, 1)].map(|(a, b)| {
        let products = [graph.multiply([x, y, z][a], field[b]), graph.multiply([x, y, z][b], field[a])];
        let cross = graph.apply(Code::Subtract, &products);
        graph.multiply(cross, charge)
    })
}
