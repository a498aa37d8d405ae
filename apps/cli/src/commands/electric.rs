//! The part of a summary that is about charge.

use motes::glam::DVec3;
use motes::measure::{self, ChargeAccount, MetalPiece, Probe};
use motes::{Error, Rules, State};
use serde_json::{Value, json};

use super::summary::{components, list, short};

/// The text lists this many pieces of metal. The JSON has them all.
const MOST_LISTED: usize = 16;

pub struct Electric {
    dimensions: usize,
    charged: bool,
    left: f64,
    account: Option<ChargeAccount>,
    pieces: Vec<MetalPiece>,
    probes: Vec<(DVec3, Probe)>,
}

/// Reads each `--probe X,Y[,Z]`.
pub fn points(texts: &[String], dimensions: usize) -> Result<Vec<DVec3>, Error> {
    let point = |text: &String| {
        let number = |part: &str| part.trim().parse().ok().filter(|value: &f64| value.abs() < 1e100);
        match text.split(',').map(number).collect::<Option<Vec<_>>>().as_deref() {
            Some(&[x, y]) if dimensions == 2 => Ok(DVec3::new(x, y, 0.0)),
            Some(&[x, y, z]) if dimensions == 3 => Ok(DVec3::new(x, y, z)),
            _ => Err(Error::input(format!(
                "--probe {text}: expected {dimensions} numbers, with commas between"
            ))),
        }
    };
    texts.iter().map(point).collect()
}

impl Electric {
    /// `start` is the total at step 0, unless the world may have been edited since.
    pub fn new(start: Option<f64>, state: &State, rules: &Rules<'_>, points: &[DVec3]) -> Self {
        let account = start.map(|start| measure::charge_account(start, state, rules));
        let had_charge = account.is_some_and(|account| account.start != 0.0 || account.emitted != 0.0);
        Self {
            dimensions: state.dimensions,
            charged: had_charge || state.each_body().any(|body| body.charge != 0.0),
            left: measure::total_charge(state) + 0.0,
            account,
            pieces: measure::metal_pieces(state, rules),
            probes: points.iter().map(|&point| (point, measure::probe(state, rules, point))).collect(),
        }
    }

    pub fn add_to(&self, object: &mut Value) {
        object["charge"] = self.left.into();
        if let Some(account) = self.account {
            object["initial_charge"] = (account.start + 0.0).into();
            object["emitted_charge"] = account.emitted.into();
            object["escaped_charge"] = account.escaped.into();
        }
        let piece = |piece: &MetalPiece| json!({ "conductors": piece.conductors, "bodies": piece.bodies, "charge": piece.charge });
        let probe = |&(point, probe): &(DVec3, Probe)| {
            let [at, field] = [point, probe.field].map(|vector| components(vector, self.dimensions));
            json!({ "at": at, "potential": probe.potential, "field": field })
        };
        object["pieces"] = self.pieces.iter().map(piece).collect();
        object["probes"] = self.probes.iter().map(probe).collect();
    }

    pub fn rows(&self) -> Vec<(&'static str, String)> {
        let mut rows = Vec::new();
        if self.charged {
            let history = self.account.map(|account| {
                let [start, emitted, escaped] = [account.start, account.emitted, account.escaped].map(short);
                format!(": {start} at the start, {emitted} emitted, {escaped} escaped")
            });
            rows.push(("charge", short(self.left) + &history.unwrap_or_default()));
        }
        for piece in self.pieces.iter().take(MOST_LISTED) {
            let place = match piece.conductors.len() {
                1 => format!("conductor {}", piece.conductors[0]),
                count => format!("conductor {} and {} more joined to it", piece.conductors[0], count - 1),
            };
            rows.push(("metal", format!("{} in {} bodies, on {place}", short(piece.charge), piece.bodies)));
        }
        if let Some(more @ 1..) = self.pieces.len().checked_sub(MOST_LISTED) {
            rows.push(("metal", format!("{more} more pieces, which --json lists")));
        }
        for &(point, probe) in &self.probes {
            let [at, field] = [point, probe.field].map(|vector| list(&components(vector, self.dimensions)));
            rows.push(("probe", format!("at ({at}): potential {}, field ({field})", short(probe.potential))));
        }
        rows
    }
}
