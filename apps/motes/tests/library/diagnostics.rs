//! Elastic energy, the orbits of clumps and Lagrangian radii, against what they must be.

use motes::glam::DVec3;
use motes::measure::{self, Energies};
use motes::{Scene, Simulation};

use crate::{assert_near, scene};

#[test]
fn with_that_of_its_contacts_an_elastic_world_keeps_its_energy() {
    let grains = "{ shape = 'lattice', count = 27, min = MIN, max = MAX, radius = 0.15, radius_spread = 0.6, dispersion = 1 }";
    let solids = "{ rows = [{ x = 0.9 }, { x = -0.9, fixed = true }], hx = 0.2, hy = 0.3 }";
    for (dimensions, rest) in [
        (2, format!("bodies = [{grains}]\narena = {{ shape = 'box', min = MIN, max = MAX }}")),
        (3, format!("bodies = [{grains}]\narena = {{ shape = 'ball', radius = 0.7 }}")),
        (2, format!("bodies = [{grains}, {solids}]\ncollisions = {{ type = 'solid', restitution = 1 }}")),
    ] {
        let text = format!(
            "dt = 1e-5\nprecision = 'f64'\ndimensions = {dimensions}\nforces = [{{ type = 'contact', stiffness = 300 }}]\n{rest}"
        );
        let corner = |value: f64| format!("{:?}", vec![value; dimensions]);
        let scene = scene(&text.replace("MIN", &corner(-0.6)).replace("MAX", &corner(0.6)));
        let (first, mut simulation) =
            (Energies::of(scene.state(), &scene.rules()), Simulation::new(&scene).unwrap());
        assert!(first.elastic > 0.1 * first.total(), "{first:?}");
        for _ in 0..5 {
            simulation.step(3000).unwrap();
            let now = Energies::of(&simulation.state().unwrap(), &scene.rules());
            assert_near(now.total() / first.total(), 1.0, 2e-3);
        }
    }
}

#[test]
fn a_seam_holds_the_energy_of_one_contact_and_a_corner_that_of_two() {
    let elastic = |x: f64, second: &str| {
        let scene = scene(&format!(
            "dt = 1e-4\nprecision = 'f64'\ncollisions.type = 'solid'\nforces = [{{ type = 'contact', stiffness = 100 }}]
            bodies = [{{ rows = [{{ x = {x}, y = 0.4, radius = 0.5, mass = 3 }}] }},
                {{ rows = [{{ x = -1, y = -1 }}, {{ x = 1, {second} }}], hx = 1, hy = 1, fixed = true }}]"
        ));
        measure::elastic_energy(scene.state(), &scene.rules())
    };
    [-0.7, -0.1, 0.0, 0.2].into_iter().for_each(|x| assert_near(elastic(x, "y = -1"), 3.0, 1e-9));
    assert_near(elastic(-0.4, "y = 0"), 6.0, 1e-9);
}

#[test]
fn a_moonlet_orbits_the_dust_within_it_as_well_as_the_star() {
    // The speed of a circle of radius 5 about a mass of 1 + 9. The far ring has no pull on it.
    let scene = scene(
        "dt = 0.01\nprecision = 'f64'\nforces = [{ type = 'attractor', mass = 1 }, { type = 'gravity' }]
        bodies = [{ shape = 'lattice', count = 100, min = [-1, -1], max = [1, 1], total_mass = 9 },
            { rows = [{ x = 4.99 }, { x = 5.01 }], vy = 1.4142135623730951, radius = 0.02, mass = 1e-9 },
            { rows = [{ x = 50 }, { x = -50 }, { y = 50 }, { y = -50 }] }]",
    );
    let orbit = measure::clumps(scene.state(), &scene.rules())[0].orbit.unwrap();
    assert_near(orbit.semi_major_axis, 5.0, 1e-6);
    assert_near(orbit.eccentricity, 0.0, 1e-6);
}

#[test]
fn a_plummer_sphere_has_its_lagrangian_radii_however_far_some_bodies_escape() {
    let text = "dt = 0.01\ndimensions = 3
        bodies = [{ shape = 'plummer', count = 20000, total_mass = 1, outer = 1000, center = [3, 4, 5] }]";
    let scene = Scene::parse_with(text, &["bodies.1={ rows = [{ x = 1e6, mass = 1e-4 }] }"]).unwrap();
    let center = measure::density_center(scene.state());
    assert_near(center.distance(DVec3::new(3.0, 4.0, 5.0)), 0.0, 0.04);
    let shares = [0.1, 0.5, 0.9];
    for (radius, share) in measure::lagrangian_radii(scene.state(), center, &shares).into_iter().zip(shares) {
        assert_near(radius * (share.powf(-2.0 / 3.0) - 1.0).sqrt(), 1.0, 0.01);
    }
    assert!(measure::half_mass_radius(scene.state()) > 90.0);
}

#[test]
fn the_density_centre_of_few_bodies_ignores_an_escaper() {
    let center = |rows: &str| {
        measure::density_center(scene(&format!("dt = 1\nbodies = [{{ rows = [{rows}] }}]")).state())
    };
    assert_near(center("{ x = 1 }, { x = 3 }, { x = 1000 }").x, 2.0, 0.01);
    assert_eq!(
        [center("{ x = 7 }"), center("{ x = 7 }, { x = 7 }, { x = 9 }"), center("")],
        [7.0, 7.0, 0.0].map(|x| x * DVec3::X)
    );
}
