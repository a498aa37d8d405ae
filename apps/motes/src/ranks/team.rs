//! The ranks as a team that answers questions.

use motes_cpu::ranks::{Item, Network, Parcel};

use crate::spread::{Question, Team};

impl Team for Network {
    fn rank(&self) -> usize {
        self.rank()
    }

    fn size(&self) -> usize {
        self.size()
    }

    fn add_up(&self, counts: &mut [u64]) {
        self.add_up(counts);
    }

    fn maximise(&self, values: &mut [f64]) {
        self.maximise(values);
    }

    fn gather(&self, own: Vec<f64>) -> Vec<f64> {
        self.gather(&own.into_iter().collect()).into_iter().flat_map(Parcel::rest).collect()
    }

    fn exchange(&self, sent: Vec<Vec<f64>>) -> Vec<f64> {
        self.exchange(sent.into_iter().map(Parcel::from_iter).collect())
            .into_iter()
            .flat_map(Parcel::rest)
            .collect()
    }
}

impl Item for Question {
    fn put(&self, parcel: &mut Parcel) {
        parcel.put(&match *self {
            Self::Squeeze => [0, 0],
            Self::ContactStress => [1, 0],
            Self::PairEnergy(force) => [2, force],
            Self::MutualEnergy(force) => [3, force],
            Self::DensityCenter => [4, 0],
        });
    }

    fn take(parcel: &mut Parcel) -> Self {
        match parcel.take::<[usize; 2]>() {
            [0, _] => Self::Squeeze,
            [1, _] => Self::ContactStress,
            [2, force] => Self::PairEnergy(force),
            [3, force] => Self::MutualEnergy(force),
            _ => Self::DensityCenter,
        }
    }
}
