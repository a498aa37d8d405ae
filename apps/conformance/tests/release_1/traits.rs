//! The other traits that release 1 left open, and the engine's own implementations of them.

use std::convert::Infallible;

use motes::curvy::{Circle, CurvyVector, Twist, WezorekVector};
use motes::solids::SweptBins;
use motes::{Number, Vector};
use motes_core::backend::Broadphase;

struct AllPairs;

impl Broadphase for AllPairs {
    type Bodies = [[[f32; 2]; 2]];
    type Pairs<'p> = Vec<(usize, usize)>;
    type Error = Infallible;

    fn rebuild(&mut self, _: &Self::Bodies) -> Result<(), Infallible> {
        Ok(())
    }

    fn propose(&mut self, bodies: &Self::Bodies, pairs: &mut Self::Pairs<'_>) -> Result<(), Infallible> {
        let all = (0..bodies.len()).flat_map(|a| (0..bodies.len()).map(move |b| (a, b)));
        pairs.extend(all.filter(|(a, b)| a != b));
        Ok(())
    }
}

#[test]
fn swept_bins_propose_each_bodys_partners() -> Result<(), Box<dyn std::error::Error>> {
    let boxes = [[[0.0, 0.0], [2.0, 2.0]], [[1.0, 1.0], [3.0, 3.0]], [[1.5, 0.0], [4.0, 1.5]]];
    let (mut bins, mut found, mut all) = (SweptBins::<f32, 2>::new(1.0)?, Vec::new(), Vec::new());
    bins.rebuild(&boxes)?;
    bins.propose(&boxes, &mut |a, b| found.push((a, b)))?;
    AllPairs.rebuild(&boxes)?;
    AllPairs.propose(&boxes, &mut all)?;
    assert_eq!(found, all);

    let mut bins = SweptBins::<f64, 3>::default();
    let (one, other) = (bins.insert([0.0; 3], [1.0; 3])?, bins.insert([5.0; 3], [6.0; 3])?);
    bins.move_to(other, [0.5; 3], [1.5; 3])?;
    assert_eq!(bins.pairs().collect::<Vec<_>>(), [(one, other)]);
    bins.remove(one)?;
    assert_eq!(bins.len(), 1);
    Ok(())
}

/// Adds velocities, and keeps the first turn rate.
#[derive(Clone, Copy)]
struct Stubborn<N>(Twist<N>);

impl<N: Number> CurvyVector<N> for Stubborn<N> {
    fn new(velocity: Vector<N, 2>, turn: N) -> Self {
        Self(Twist { velocity, turn })
    }

    fn velocity(self) -> Vector<N, 2> {
        self.0.velocity
    }

    fn turn(self) -> N {
        self.0.turn
    }

    fn add(self, other: Self) -> Self {
        Self::new(self.velocity() + other.velocity(), self.turn())
    }

    fn subtract(self, other: Self) -> Self {
        Self::new(self.velocity() - other.velocity(), self.turn())
    }
}

#[test]
fn curvy_vectors_add_in_their_own_ways() {
    fn doubled_radius<V: CurvyVector<f64>>() -> f64 {
        let here = Vector([0.0, 0.0]);
        let one = V::from_circle(Circle::new(Vector([0.0, 4.0]), 4.0, 1.0, 2.0), here);
        one.add(one).to_circle(here).radius
    }
    let radii =
        [doubled_radius::<Twist<_>>(), doubled_radius::<WezorekVector<_>>(), doubled_radius::<Stubborn<_>>()];
    assert_eq!(radii, [4.0, 4.0, 8.0]);
}
