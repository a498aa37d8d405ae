//! A force of your own, which gives the same bits on every backend.
//!
//! ```sh
//! cargo run -p motes --example custom_force -- gpu
//! ```

use motes::{BackendKind, Error, ForceLaw, Number, Particle, Scene, Simulation, Vector};

/// A drag that grows with the square of the speed.
struct Air {
    resistance: f64,
}

impl ForceLaw for Air {
    const NAME: &'static str = "air";

    fn force<N: Number, const D: usize>(&self, body: &Particle<N, D>, _time: N) -> Vector<N, D> {
        body.velocity * (body.velocity.length_squared().root() * N::parameter(-self.resistance))
    }
}

const SCENE: &str = r#"
dt = 0.001

[[bodies]]
shape = "disc"
count = 500
dispersion = 0.5
"#;

fn main() -> Result<(), Error> {
    let backend: BackendKind = std::env::args().nth(1).as_deref().unwrap_or("cpu").parse()?;
    let scene = Scene::parse(SCENE)?;
    let mut simulation =
        Simulation::builder(&scene).backend(backend).custom_forces(Air { resistance: 2.0 }).build()?;
    simulation.step(500)?;
    simulation.custom_forces_mut().resistance = 0.5;
    simulation.step(500)?;
    println!("{} on {}", simulation.hash()?, simulation.device());
    Ok(())
}
