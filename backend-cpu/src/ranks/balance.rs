//! Where to cut the sorted order, so that every rank is busy for as long. It goes by the clock, and so differs from
//! run to run, which never shows in a result.

use std::time::{Duration, Instant};

use super::Network;

/// No rank is given more than this many times its even share, which bounds its memory.
const MOST_SHARE: f64 = 1.25;
/// How far the cuts go towards where one measurement would put them.
const TRUST: f64 = 0.5;

#[derive(Debug, Default)]
pub(crate) struct Balance {
    /// Where each rank's stretch ends, as a share of all bodies. Empty until it is first asked for.
    ends: Vec<f64>,
    /// Since the cuts last moved.
    pub busy: Duration,
}

/// Measures the time that a rank spends outside MPI.
pub(crate) struct Stopwatch(Instant, Duration);

impl Stopwatch {
    pub fn start(network: &Network) -> Self {
        Self(Instant::now(), network.waited())
    }

    pub fn busy(&self, network: &Network) -> Duration {
        self.0.elapsed().saturating_sub(network.waited() - self.1)
    }
}

impl Balance {
    /// Moves the cuts by what has been measured, and returns the end of each rank's stretch.
    pub fn cut(&mut self, network: &Network) -> &[f64] {
        let busy = network.gather_each(std::mem::take(&mut self.busy).as_nanos() as u64);
        if self.ends.is_empty() {
            self.ends = even(busy.len()).collect();
        } else {
            self.ends = moved(&self.ends, &Vec::from_iter(busy.into_iter().map(|time| time as f64 + 1.0)));
        }
        &self.ends
    }
}

fn even(ranks: usize) -> impl Iterator<Item = f64> {
    (1..=ranks).map(move |rank| rank as f64 / ranks as f64)
}

fn stretches(ends: &[f64]) -> impl Iterator<Item = (f64, f64)> {
    [&0.0].into_iter().chain(ends).zip(ends).map(|(&start, &end)| (start, end - start))
}

/// Takes the cost to be spread evenly within each stretch.
fn moved(ends: &[f64], costs: &[f64]) -> Vec<f64> {
    let (total, old) = (costs.iter().sum::<f64>(), Vec::from_iter(stretches(ends)));
    let (mut rank, mut before) = (0, 0.0);
    let towards = |(share, end): (f64, &f64)| {
        while rank + 1 < costs.len() && before + costs[rank] < share * total {
            before += costs[rank];
            rank += 1;
        }
        let fair = old[rank].0 + old[rank].1 * (share * total - before) / costs[rank];
        end + TRUST * (fair - end)
    };
    let mut ends: Vec<_> = even(ends.len()).zip(ends).map(towards).collect();
    // A stretch that is too long hands bodies to the next, and what the last cannot take comes back.
    let (longest, mut before, mut after) = (MOST_SHARE / ends.len() as f64, 0.0, 1.0);
    for end in &mut ends {
        *end = end.min(before + longest);
        before = *end;
    }
    for end in ends.iter_mut().rev() {
        *end = end.max(after).min(1.0);
        after = *end - longest;
    }
    ends
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The cost of each stretch, once the cuts have settled, given that of all bodies before a place.
    fn settled(ranks: usize, cost_before: impl Fn(f64) -> f64) -> (Vec<f64>, Vec<f64>) {
        let costs = |ends: &[f64]| {
            Vec::from_iter(
                stretches(ends).map(|(start, length)| cost_before(start + length) - cost_before(start)),
            )
        };
        let ends = (0..30).fold(Vec::from_iter(even(ranks)), |ends, _| moved(&ends, &costs(&ends)));
        (costs(&ends), stretches(&ends).map(|(_, length)| length).collect())
    }

    #[test]
    fn a_costly_clump_is_shared_out() {
        let (costs, _) = settled(8, |place| place + 2.0 * (place.clamp(0.3, 0.4) - 0.3));
        assert!(costs.iter().all(|cost| (cost / (1.2 / 8.0) - 1.0).abs() < 0.01), "{costs:?}");
    }

    #[test]
    fn no_rank_is_given_too_many_bodies() {
        let (_, lengths) = settled(4, |place| place + 1000.0 * place.min(0.01));
        assert!(
            lengths.iter().all(|length| (0.0..=MOST_SHARE / 4.0 + 1e-12).contains(length)),
            "{lengths:?}"
        );
        let least = 1.0 - 3.0 * MOST_SHARE / 4.0;
        assert!(
            lengths[0] < least + 1e-9 && (lengths.iter().sum::<f64>() - 1.0).abs() < 1e-12,
            "{lengths:?}"
        );
    }
}
