//! Plots the share of its speed that a curvy puck hands over, under each transfer function.
//!
//! `cargo run -p motes --example transfer_functions -- transfer.svg`

use motes::picture::Plot;
use motes::{Error, Transfer};

/// The sine of the angle at which the other puck lies on the giver's own circle.
const ALIGNED: f64 = 0.3;

fn main() -> Result<(), Error> {
    let path = std::env::args().nth(1).unwrap_or("transfer.svg".into());
    let mut plot =
        Plot::new(&format!("a = {ALIGNED}"), "x, the sine of the angle to the other puck", "share f");
    for (name, transfer) in [
        ("linear", Transfer::Linear),
        ("inversion", Transfer::Inversion),
        ("ratio", Transfer::Ratio),
        ("stitched-angle", Transfer::StitchedAngle),
        ("stitched-sine", Transfer::StitchedSine),
        ("stitched-root", Transfer::StitchedRoot),
    ] {
        let sines = (-200..=200).map(|step| f64::from(step) / 200.0);
        plot = plot.line(name, sines.map(|sine| (sine, transfer.share(sine, ALIGNED))));
    }
    plot.save(path)
}
