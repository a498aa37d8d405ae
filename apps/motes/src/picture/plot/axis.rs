//! An axis with ticks at round numbers.

pub(super) struct Axis {
    /// Taken off every value, when they differ only in their late digits. A conserved energy does.
    offset: f64,
    low: f64,
    high: f64,
    step: f64,
    from: f64,
    to: f64,
}

/// Larger values are drawn at this one, so that no difference overflows.
const LARGEST: f64 = 1e300;

impl Axis {
    /// Fits the values between two pixels, with a share of their range to spare and ticks about `gap` apart.
    pub fn new(values: impl Iterator<Item = f64>, from: f64, to: f64, spare: f64, gap: f64) -> Self {
        let (low, high) =
            values.fold((f64::MAX, f64::MIN), |(low, high), value| (low.min(value), high.max(value)));
        let [low, high] =
            if low > high { [0.0, 1.0] } else { [low, high].map(|end| end.clamp(-LARGEST, LARGEST)) };
        let flat = high - low < 1.0 / LARGEST;
        let margin = if flat {
            (0.1 * low.abs()).max(f64::from(u8::from(low.abs() < 1e-290)))
        } else {
            spare * (high - low)
        };
        let offset = if !flat && high - low < 1e-4 * low.abs() { rounded(low, high - low) } else { 0.0 };
        let (low, high) = (low - offset - margin, high - offset + margin);
        let rough = (high - low) * gap / (to - from).abs();
        let decade = libm::exp10(libm::log10(rough).floor());
        let step =
            decade * [1.0, 2.0, 5.0].into_iter().find(|nice| 1.4 * nice * decade >= rough).unwrap_or(10.0);
        Self { offset, low, high, step, from, to }
    }

    pub fn pixel(&self, value: f64) -> f64 {
        self.place(value.clamp(-LARGEST, LARGEST) - self.offset)
    }

    fn place(&self, shifted: f64) -> f64 {
        self.from + (shifted - self.low) / (self.high - self.low) * (self.to - self.from)
    }

    pub fn ticks(&self) -> impl Iterator<Item = (f64, String)> {
        let first = (self.low / self.step - 1e-9).ceil();
        let values = (0..40).map(move |index| (first + f64::from(index)) * self.step);
        let within = values.take_while(|&value| value <= self.high + 1e-9 * self.step);
        within.map(|value| (self.place(value), short(rounded(value, self.step))))
    }

    pub fn labelled(&self, name: &str) -> String {
        let sign = if self.offset > 0.0 { '-' } else { '+' };
        if self.offset == 0.0 { name.into() } else { format!("{name} {sign} {}", short(self.offset.abs())) }
    }
}

/// Without the digits below the first of `unit`.
fn rounded(value: f64, unit: f64) -> f64 {
    let digits = libm::log10(value.abs()).floor() - libm::log10(unit).floor() + 1.0;
    format!("{value:.*e}", (digits as usize).min(16)).parse().unwrap_or(value)
}

fn short(value: f64) -> String {
    if value == 0.0 || (1e-3..1e6).contains(&value.abs()) {
        format!("{}", value + 0.0)
    } else {
        format!("{value:e}")
    }
}
