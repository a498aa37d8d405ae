//! What was probably meant by a word that scenes do not have.

/// A word of ours, and what other programs and textbooks call it.
const SYNONYMS: &[(&str, &[&str])] = &[
    ("bodies", &["body", "particle", "particles", "objects"]),
    ("dt", &["timestep", "time_step"]),
    ("arena", &["walls", "bounds", "boundary"]),
    ("f32", &["single", "float", "float32"]),
    ("f64", &["double", "float64"]),
    ("leapfrog", &["verlet"]),
    ("wisdom-holman", &["whfast"]),
    ("radau", &["ias15"]),
    ("inc", &["i", "inclination"]),
    ("node", &["Omega", "om"]),
    ("peri", &["omega", "w"]),
    ("anomaly", &["ma"]),
    ("mass", &["m", "density"]),
    ("charge", &["q"]),
    ("radius", &["r"]),
    ("stiffness", &["k"]),
    ("restitution", &["e", "bounce", "elasticity"]),
    ("count", &["n", "number"]),
    ("center", &["at", "position"]),
    ("at", &["center", "centre", "position"]),
    ("ball", &["circle", "sphere", "disc", "disk"]),
    ("box", &["rectangle", "square", "cube"]),
    ("lattice", &["grid"]),
    ("drag", &["friction"]),
    ("ln", &["log"]),
    ("t", &["time"]),
];

/// "did you mean …?" if one of the names is close to `word` in spelling or sense, and otherwise all of them.
pub fn suggest<'a>(word: &str, names: impl Iterator<Item = &'a str> + Clone) -> String {
    let synonym = |word: &str| {
        names
            .clone()
            .find(|name| SYNONYMS.iter().any(|(ours, theirs)| ours == name && theirs.contains(&word)))
    };
    let as_written = synonym(word);
    let word: String = word.to_lowercase().chars().take(64).collect();
    let distance = |name: &&str| strsim::damerau_levenshtein(&word, name);
    let close = |name: &&str| {
        let shared = word.len().min(name.len());
        // Any two single letters are one edit apart.
        distance(name) <= (name.len() / 3).max(1).min(word.len().max(name.len()) - 1)
            || (shared >= 4 && (name.contains(&word) || word.contains(name)))
    };
    let spelt_alike = names.clone().filter(close).min_by_key(distance);
    match as_written.or(spelt_alike).or_else(|| synonym(&word)) {
        Some(name) => format!("did you mean `{name}`?"),
        None => format!("choose from {}", names.collect::<Vec<_>>().join(", ")),
    }
}
