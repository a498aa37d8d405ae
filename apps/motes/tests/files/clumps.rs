use motes::files::write_clumps;
use motes::glam::DVec3;
use motes::measure::{clump_labels, clumps};
use motes::{Attractor, Body, Force, Mutual, Rules};

use crate::state_of;

fn grain(position: DVec3, radius: f64) -> Body {
    let mut body = Body::at(position);
    body.radius = radius;
    body
}

#[test]
fn clumps_are_those_that_all_pairs_give() {
    for (dimensions, size) in [(2, 0.05), (3, 0.16)] {
        let grains = (0..400).map(f64::from).map(|i| {
            let [x, y, z, r] = [1.1, 2.3, 3.7, 4.3].map(|rate| (rate * i * i).sin());
            grain(
                DVec3::new(x, y, z * (dimensions - 2) as f64),
                if i == 9.0 { 0.5 } else { size * r.max(0.0) },
            )
        });
        let state = state_of(dimensions, grains);
        let mut expected = vec![None; state.bodies.len()];
        for first in &state.bodies {
            let mut open = vec![first];
            while let Some(a) = open.pop() {
                for b in state
                    .bodies
                    .iter()
                    .filter(|b| a.id != b.id && a.position.distance(b.position) < a.radius + b.radius)
                {
                    if expected[b.id as usize].is_none() {
                        expected[b.id as usize] = Some(first.id);
                        open.push(b);
                    }
                }
            }
        }
        assert!((50..380).contains(&expected.iter().flatten().count()));
        assert_eq!(clump_labels(&state), expected);
    }
}

#[test]
fn the_catalogue_gives_keplers_orbit() {
    // At the near end of an orbit with GM = 8, a = 4 and e = 0.5, the distance is 2 and the speed √6.
    let mut bodies = [-0.25, 0.25].map(|y| grain(DVec3::new(2.0, y, 0.0), 0.5)).to_vec();
    bodies.iter_mut().for_each(|body| body.velocity.y = 6f64.sqrt());
    bodies.push(Body::default());
    bodies[2].mass = 6.0;
    let state = state_of(2, bodies);
    let star = |mass| Force::Attractor(Attractor::new(DVec3::ZERO, mass));
    for forces in [&[star(1.0), star(8.0)][..], &[Force::Mutual(Mutual::gravity(1.0))]] {
        let [clump] = clumps(&state, &Rules::new(1.0, forces))[..] else { panic!("one clump was expected") };
        let orbit = clump.orbit.unwrap();
        assert_eq!((clump.bodies, clump.mass, clump.radius, orbit.inclination), (2, 2.0, 0.75, 0.0));
        assert!((orbit.semi_major_axis - 4.0).abs() + (orbit.eccentricity - 0.5).abs() < 1e-12, "{orbit:?}");
    }
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("clumps.csv");
    write_clumps(&path, &clumps(&state, &Rules::new(1.0, &[]))).unwrap();
    let text = std::fs::read_to_string(path).unwrap();
    assert!(
        text.ends_with("inclination\n0,2,2,0.75,2,0,0,0,2.449489742783178,0,NaN,NaN,NaN,NaN\n"),
        "{text}"
    );
}
