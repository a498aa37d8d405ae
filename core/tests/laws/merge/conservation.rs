//! Random clouds against a flood fill and sums in `f64`.

use motes_core::glam::DVec3;
use motes_core::{Body, Contact, Real, Record};
use proptest::collection::vec;
use proptest::prelude::*;

use super::{grain, merged};
use crate::dice::seeded;
use crate::world::rounded;

fn any_body() -> impl Strategy<Value = Body> {
    let vector = || [-3.0..3.0, -3.0..3.0, -3.0..3.0f64].prop_map(DVec3::from);
    (vector(), vector(), 1..6, 0.0..0.8f64, -2..3).prop_map(|(position, velocity, mass, size, charge)| {
        let mut body = grain(0.0, 0.0, f64::from(mass) * 0.3, size);
        (body.position, body.velocity, body.charge) = (position, velocity, f64::from(charge));
        body
    })
}

fn flood<T: Real, const D: usize>(records: &[Record<T, D>], seed: usize) -> Vec<Body> {
    let (mut group, mut done) = (vec![records[seed]], 0);
    while let Some(&member) = group.get(done) {
        for other in records {
            let touches = Contact::touches(other.position - member.position, other.radius + member.radius);
            if touches && group.iter().all(|known| known.id != other.id) {
                group.push(*other);
            }
        }
        done += 1;
    }
    group.iter().map(Body::from).collect()
}

fn check<T: Real, const D: usize>(bodies: &[Body], within: f64) {
    let (records, (left, log)) = (rounded::<T, D>(bodies), merged::<T, D>(bodies));
    assert!(left.is_sorted_by(|first, second| first.id < second.id));
    let mut counted = 0;
    for body in &left {
        let mut group = flood(&records, body.id as usize);
        counted += group.len();
        if let [alone] = group[..] {
            assert_eq!(*body, alone);
        }
        let sum = |of: &dyn Fn(&Body) -> f64| group.iter().map(of).sum::<f64>();
        let mass = sum(&|member| member.mass);
        assert!((body.mass / mass - 1.0).abs() < within);
        assert_eq!(body.charge, sum(&|member| member.charge));
        let volume = |member: &Body| member.radius.powi(D as i32);
        assert!((volume(body) / sum(&volume) - 1.0).abs() < within);
        for axis in 0..D {
            assert!(
                (body.position[axis] - sum(&|member| member.mass * member.position[axis]) / mass).abs()
                    < within
            );
            assert!(
                (body.velocity[axis] - sum(&|member| member.mass * member.velocity[axis]) / mass).abs()
                    < within
            );
        }
        assert!(group.iter().all(|member| (member.mass, body.id) <= (group[0].mass, member.id)));
        group[1..].sort_by_key(|member| member.id);
        let absorbed = log.iter().filter(|merger| merger.survivor == body.id).map(|merger| merger.absorbed);
        assert!(absorbed.eq(group[1..].iter().map(|member| member.id)));
    }
    assert_eq!((counted, left.len() + log.len()), (bodies.len(), bodies.len()));
}

proptest! {
    #![proptest_config(seeded(1, 100))]

    #[test]
    fn each_group_becomes_one_body_with_its_totals(bodies in vec(any_body(), 0..80)) {
        check::<f32, 2>(&bodies, 4e-6);
        check::<f32, 3>(&bodies, 4e-6);
        check::<f64, 2>(&bodies, 1e-14);
        check::<f64, 3>(&bodies, 1e-14);
    }
}
