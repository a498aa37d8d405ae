//! One scene of each kind, at any number of bodies and about the same density.

/// A kind of world.
pub struct World {
    pub name: &'static str,
    /// N, in the comparison of N with 10 N.
    pub bodies: usize,
    /// In it `$count` is the number of bodies and `$half` half of it. `$side` and `$edge` are the sides of a square
    /// and a cube with a unit of room for each.
    scene: &'static str,
}

impl World {
    pub fn text(&self, count: usize) -> String {
        let row = |index| format!("{{ x = {index}, vy = 1 }},\n");
        let rows = if self.scene.contains("$rows") { (0..count).map(row).collect() } else { String::new() };
        let number = count as f64;
        let values =
            [("$count", number), ("$half", number / 2.0), ("$side", number.sqrt()), ("$edge", number.cbrt())];
        let text = values
            .iter()
            .fold(self.scene.to_owned(), |text, (name, value)| text.replace(name, &value.to_string()));
        text.replace("$rows", &rows)
    }
}

const fn world(name: &'static str, bodies: usize, scene: &'static str) -> World {
    World { name, bodies, scene }
}

#[rustfmt::skip]
pub const WORLDS: &[World] = &[
    world("one-body forces", 20_000, r#"
        dt = 0.01
        bodies = [{ shape = "ring", count = $count, orbit = 1 }]
        forces = [{ type = "attractor", mass = 1 }, { type = "gas", rate = 0.1, gm = 1 }]"#),
    world("rows in the scene", 20_000, r#"
        dt = 0.01
        bodies = [{ rows = [$rows] }]"#),
    world("direct gravity", 2_000, r#"
        dt = 0.01
        bodies = [{ shape = "disc", count = $count, total_mass = 1 }]
        forces = [{ type = "gravity", solver = "direct", softening = { type = "plummer", length = 0.05 } }]"#),
    world("pyramid, flat ring", 20_000, r#"
        dt = 0.01
        bodies = [{ shape = "ring", count = $count, total_mass = 0.01, orbit = 1 }]
        forces = [{ type = "attractor", mass = 1 }, { type = "gravity", softening = { type = "plummer", length = 0.01 } }]"#),
    world("pyramid, sphere", 20_000, r#"
        dt = 0.01
        dimensions = 3
        bodies = [{ shape = "plummer", count = $count, total_mass = 1 }]
        forces = [{ type = "gravity", softening = { type = "plummer", length = 0.01 } }]"#),
    world("multipole, galaxy", 20_000, r#"
        dt = 0.01
        dimensions = 3
        bodies = [{ shape = "exponential", count = $half, total_mass = 1 }, { shape = "hernquist", count = $half, total_mass = 4, scale = 3 }]
        forces = [{ type = "gravity", solver = "multipole", softening = { type = "plummer", length = 0.01 } }]"#),
    world("plasma, recombining", 20_000, r#"
        dt = 0.01
        bodies = [{ shape = "disc", count = $half, outer = $side, charge = 1 }, { shape = "disc", count = $half, outer = $side, charge = -1 }]
        forces = [{ type = "coulomb", softening = { type = "plummer", length = 0.5 } }]
        charges = { recombine = 0.1 }"#),
    world("charges among neutrals", 20_000, r#"
        dt = 0.001
        bodies = [{ shape = "disc", count = $count }, { rows = [{ x = 9, charge = 1 }, { x = 19, charge = -1 }] }]
        charges = { recombine = 0.2 }"#),
    world("conductors", 20_000, r#"
        dt = 0.01
        bodies = [{ shape = "disc", count = $count, outer = $side, charge = 0.1, dispersion = 1 }]
        forces = [{ type = "electric", field = [1, 0] }]
        conductors = [{ shape = "ball", radius = $side }, { shape = "box", min = [0, 0], max = [$side, $side] }]"#),
    world("emitters and escapes", 20_000, r#"
        dt = 0.01
        bodies = [{ shape = "disc", count = $count, outer = $side, dispersion = 1 }]
        escape = { radius = $side }
        emitters = [{ every = 1, body = { vx = 1 } }]"#),
    world("contacts, 2D", 20_000, r#"
        dt = 0.005
        bodies = [{ shape = "lattice", count = $count, min = [0, 0], max = [$side, $side], radius = 0.48, jitter = 0.1, dispersion = 1 }]
        forces = [{ type = "contact", stiffness = 1000, restitution = 0.5 }]
        arena = { shape = "box", min = [0, 0], max = [$side, $side] }"#),
    world("contacts, 3D, mixed sizes", 20_000, r#"
        dt = 0.005
        dimensions = 3
        bodies = [{ shape = "ball", count = $count, outer = $edge, radius = 0.3, radius_spread = 0.9, dispersion = 1 }, { rows = [{ z = $edge, radius = 10, mass = 1e4 }] }]
        forces = [{ type = "contact", stiffness = 1000 }]"#),
    world("contacts, far from the origin", 20_000, r#"
        dt = 0.005
        precision = "f64"
        dimensions = 3
        bodies = [{ shape = "disc", count = $count, outer = $side, radius = 0.4, dispersion = 1, center = [1e13, 1e13, 0] }]
        forces = [{ type = "contact", stiffness = 1000 }]"#),
    world("merging", 20_000, r#"
        dt = 0.01
        bodies = [{ shape = "disc", count = $count, outer = $side, radius = 0.1, dispersion = 1 }]
        collisions = { type = "merge" }"#),
    world("curvy pucks", 20_000, r#"
        dt = 0.01
        bodies = [{ shape = "lattice", count = $count, min = [0, 0], max = [$side, $side], radius = 0.3, jitter = 0.3, dispersion = 2, turn = 0.8 }]
        arena = { shape = "box", min = [0, 0], max = [$side, $side] }
        collisions = { type = "curvy" }"#),
    world("solids, a gas", 20_000, r#"
        dt = 0.01
        bodies = [{ shape = "lattice", count = $count, min = [0, 0], max = [$side, $side], hx = 0.25, hy = 0.25, jitter = 0.3, dispersion = 2 }]
        collisions = { type = "solid", restitution = 1 }"#),
    world("solids, settling", 2_000, r#"
        dt = 0.01
        bodies = [{ shape = "lattice", count = $count, min = [0, 0], max = [$side, $side], hx = 0.4, hy = 0.48, jitter = 0.01 }]
        forces = [{ type = "weight", acceleration = [0, -40] }]
        arena = { shape = "box", min = [0, 0], max = [$side, $side] }
        collisions = { type = "solid" }"#),
    world("solids, an elastic row", 40, r#"
        dt = 0.01
        bodies = [{ rows = [{ x = -0.5, vx = 100 }], hx = 0.4995, hy = 0.5 }, { shape = "lattice", count = $count, min = [0, -0.5], max = [$count, 0.5], hx = 0.4995, hy = 0.5 }]
        collisions = { type = "solid", restitution = 1 }"#),
    world("a crowd that merges", 1_500, r#"
        dt = 0.001
        bodies = [{ shape = "disc", count = $count, radius = 1 }]
        collisions = { type = "merge" }"#),
    world("a crowd in contact", 400, r#"
        dt = 0.001
        bodies = [{ shape = "disc", count = $count, radius = 1 }]
        forces = [{ type = "contact", stiffness = 1 }]"#),
];
