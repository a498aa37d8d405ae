//! Seeded numbers of awkward kinds.

pub struct Dice(pub u64);

impl Dice {
    pub fn between(&mut self, from: f64, to: f64) -> f64 {
        self.0 = self.0.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1_442_695_040_888_963_407);
        from + (to - from) * (self.0 >> 11) as f64 / (1u64 << 53) as f64
    }

    pub fn below(&mut self, count: usize) -> usize {
        self.between(0.0, count as f64) as usize
    }

    /// Every order of magnitude is as likely.
    pub fn power(&mut self, from: f64, to: f64) -> f64 {
        self.between(from.ln(), to.ln()).exp()
    }

    /// Negative, zero or positive.
    pub fn signed(&mut self, from: f64, to: f64) -> f64 {
        self.power(from, to) * [-1.0, -1.0, 0.0, 1.0, 1.0][self.below(5)]
    }
}
