//! The scenes that come with Motes.

/// A scene that comes with Motes. Each is an ordinary scene file.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Builtin {
    /// What [`Scene::load`](crate::Scene::load) knows it by.
    pub name: &'static str,
    /// The scene file.
    pub text: &'static str,
    /// The name and text of each table that it reads.
    pub tables: &'static [(&'static str, &'static str)],
}

macro_rules! builtin {
    ($name:literal $(, $table:literal)*) => {
        Builtin {
            name: $name,
            text: include_str!(concat!("../../scenes/", $name, ".toml")),
            tables: &[$(($table, include_str!(concat!("../../scenes/", $table)))),*],
        }
    };
}

impl Builtin {
    /// All of them.
    pub const ALL: &[Self] = &[
        builtin!("dust-ring"),
        builtin!("dust-cloud"),
        builtin!("swarm", "swarm.csv"),
        builtin!("pile"),
        builtin!("galaxy"),
        builtin!("dust-ring-3d"),
        builtin!("accretion"),
        builtin!("charge-sharing"),
        builtin!("capacitor"),
        builtin!("crt"),
        builtin!("faraday-cage"),
        builtin!("curvy-cradle"),
        builtin!("curvy-billiards"),
        builtin!("curvy-gas"),
        builtin!("needle-and-peg"),
        builtin!("bullets"),
        builtin!("hourglass", "hourglass.csv"),
        builtin!("galaxy-merger"),
        builtin!("dust-million"),
        builtin!("solar-system"),
        builtin!("kirkwood", "trojans.csv"),
        builtin!("three-body"),
        builtin!("comet"),
        builtin!("sandpile"),
        builtin!("silo"),
        builtin!("drum"),
        builtin!("brazil-nut"),
        builtin!("rubble-pile"),
        builtin!("saturn-wakes"),
        builtin!("cyclotron"),
        builtin!("paul-trap"),
        builtin!("magnetic-bottle"),
        builtin!("liquid"),
        builtin!("sand"),
        builtin!("projectile"),
        builtin!("wind-and-mass"),
        builtin!("kepler"),
        builtin!("ideal-gas"),
        builtin!("recombination"),
        builtin!("shorted-capacitor"),
        builtin!("needle-puzzle"),
        builtin!("narrow-ring"),
    ];

    /// The one with this name.
    ///
    /// # Errors
    ///
    /// If there is none. The message suggests the nearest.
    pub fn named(name: &str) -> Result<Self, crate::Error> {
        Self::ALL.iter().copied().find(|builtin| builtin.name == name).ok_or_else(|| {
            let advice = crate::suggest::suggest(name, Self::ALL.iter().map(|builtin| builtin.name));
            crate::Error::input(format!("no built-in scene is called {name:?}; {advice}"))
        })
    }

    /// One line about it.
    pub fn description(&self) -> String {
        super::document::Node::parse(self.text)
            .map(|root| root.text(super::keys::DESCRIPTION).to_owned())
            .unwrap_or_default()
    }
}
