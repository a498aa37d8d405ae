//! A force of your own, which gives the same bits on every backend.
//!
//! ```sh
//! cargo run -p motes --example custom_force -- gpu
//! ```

use motes::{BackendKind, Error, ForceLaw, Number, Particle, Scene, Simulation, Vector};

/// A magnetic field along z, which bends each charge's path into a circle.
struct Magnet {
    field: f64,
}

impl ForceLaw for Magnet {
    const NAME: &'static str = "magnet";

    fn force<N: Number, const D: usize>(&self, body: &Particle<N, D>, _time: N) -> Vector<N, D> {
        body.velocity.perp() * (body.charge * N::parameter(-self.field))
    }
}

const SCENE: &str = r#"
dt = 0.001

[[bodies]]
shape = "disc"
count = 500
charge = 1
dispersion = 0.5
"#;

fn main() -> Result<(), Error> {
    let backend: BackendKind = std::env::args().nth(1).as_deref().unwrap_or("cpu").parse()?;
    let scene = Scene::parse(SCENE)?;
    let mut simulation =
        Simulation::builder(&scene).backend(backend).custom_forces(Magnet { field: 2.0 }).build()?;
    simulation.step(500)?;
    simulation.custom_forces_mut().field = -2.0;
    simulation.step(500)?;
    println!("{} on {}", simulation.hash()?, simulation.device());
    Ok(())
}
