//! The input that both measurements share: 100,000 boxes that jiggle in a cube of side 100.

use std::array::from_fn;
use std::time::Instant;

/// A box's least and greatest corner.
pub type Corners = ([f32; 3], [f32; 3]);

struct Random(u64);

impl Random {
    /// In (0, 1].
    fn unit(&mut self) -> f32 {
        self.0 = self.0.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1_442_695_040_888_963_407);
        ((self.0 >> 40) + 1) as f32 / (1 << 24) as f32
    }

    fn gaussian(&mut self) -> f32 {
        (-2.0 * self.unit().ln()).sqrt() * (std::f32::consts::TAU * self.unit()).cos()
    }
}

/// The boxes in each frame. Sides are 0.5 to 1.5, one box in a hundred is 50 times longer on one axis, and
/// each moves by a Gaussian of deviation 0.05 a frame.
pub fn frames(count: usize) -> Vec<Vec<Corners>> {
    let mut random = Random(5);
    let mut boxes: Vec<([f32; 3], [f32; 3])> = (0..100_000)
        .map(|index| {
            let stretch = |axis| if index % 100 == 0 && index / 100 % 3 == axis { 50.0 } else { 1.0 };
            (from_fn(|_| 100.0 * random.unit()), from_fn(|axis| 0.5 * (0.5 + random.unit()) * stretch(axis)))
        })
        .collect();
    let mut frame = |_| {
        let moved = boxes.iter_mut().map(|(centre, half)| {
            *centre = centre.map(|value| value + 0.05 * random.gaussian());
            (from_fn(|axis| centre[axis] - half[axis]), from_fn(|axis| centre[axis] + half[axis]))
        });
        moved.collect()
    };
    (0..count).map(&mut frame).collect()
}

/// How many milliseconds some work takes.
pub fn milliseconds(work: impl FnOnce()) -> f64 {
    let start = Instant::now();
    work();
    start.elapsed().as_secs_f64() * 1e3
}
