//! The coefficients of a substep. All follow from the nodes and weights of the Gauss-Radau rule on 0 to 1.

/// The nodes after the one at 0.
pub const NODES: usize = 7;

/// A coefficient for each of those nodes.
pub type Row = [f64; NODES];

/// The roots of P₇(2t − 1) + P₈(2t − 1), where P is Legendre's polynomial.
pub const TIMES: Row = [
    0.05626256053692215,
    0.18024069173689236,
    0.3526247171131696,
    0.5471536263305554,
    0.7342101772154105,
    0.8853209468390958,
    0.9775206135612875,
];

/// The rule's weights for those nodes as they are rounded.
pub const WEIGHTS: Row = [
    0.09267907740148969,
    0.1520653103233925,
    0.18825877269455937,
    0.19578608372624673,
    0.17350739781725066,
    0.1248239506649325,
    0.057254407372128585,
];

/// What rounding took from each weight. The same error in every substep would make the energy creep.
pub const WEIGHT_RESTS: Row = [
    -6.925059727783487e-19,
    -8.888714727577061e-18,
    7.391856311445767e-18,
    -6.629769515866781e-18,
    -5.640490253701852e-18,
    2.4388028082745613e-18,
    1.094082703513491e-18,
];

/// The polynomial of degree 7 that is 1 at one node, and 0 at the others and at 0.
const fn lagrange(node: usize, time: f64) -> f64 {
    let (mut product, mut other) = (time / TIMES[node], 0);
    while other < NODES {
        if other != node {
            product *= (time - TIMES[other]) / (TIMES[node] - TIMES[other]);
        }
        other += 1;
    }
    product
}

/// Each such polynomial's integral from 0 to `time`, once or `twice`. The rule itself gives them exactly.
const fn integrals(time: f64, twice: bool) -> Row {
    let (mut row, mut index) = ([0.0; NODES], 0);
    while index < NODES * NODES {
        let (node, sample) = (index / NODES, index % NODES);
        let lever = if twice { time * (1.0 - TIMES[sample]) } else { 1.0 };
        row[node] += time * lever * WEIGHTS[sample] * lagrange(node, time * TIMES[sample]);
        index += 1;
    }
    row
}

const fn integrals_to_nodes(twice: bool) -> [Row; NODES] {
    let (mut rows, mut node) = ([[0.0; NODES]; NODES], 0);
    while node < NODES {
        rows[node] = integrals(TIMES[node], twice);
        node += 1;
    }
    rows
}

/// What the acceleration at each node adds to the velocity at one node.
pub const VELOCITIES: [Row; NODES] = integrals_to_nodes(false);
/// The same for the position.
pub const POSITIONS: [Row; NODES] = integrals_to_nodes(true);
/// The same for the position at the end.
pub const LAST_POSITION: Row = integrals(1.0, true);

/// What the acceleration at each node adds to the coefficients of t, t², and so on to t⁷.
pub const POWERS: [Row; NODES] = {
    let (mut rows, mut node) = ([[0.0; NODES]; NODES], 0);
    while node < NODES {
        rows[0][node] = 1.0 / TIMES[node];
        let mut other = 0;
        while other < NODES {
            let mut power = if other == node { 0 } else { NODES };
            while power > 0 {
                power -= 1;
                let lower = if power == 0 { 0.0 } else { rows[power - 1][node] };
                rows[power][node] = (lower - TIMES[other] * rows[power][node]) / (TIMES[node] - TIMES[other]);
            }
            other += 1;
        }
        node += 1;
    }
    rows
};

#[cfg(test)]
mod tests {
    use super::*;

    fn apply(row: &Row, power: i32) -> f64 {
        row.iter().zip(TIMES).map(|(weight, time)| weight * time.powi(power)).sum()
    }

    #[test]
    fn the_rule_is_exact_to_degree_14_and_no_further() {
        let error = |power| (apply(&WEIGHTS, power) - 1.0 / f64::from(power + 1)).abs();
        assert!((1..=14).all(|power| error(power) < 1e-16));
        assert!(error(15) > 1e-10);
    }

    #[test]
    fn each_table_is_exact_for_the_powers_up_to_7() {
        for power in 1..=7 {
            let (once, twice) = (f64::from(power + 1), f64::from((power + 1) * (power + 2)));
            for (node, time) in TIMES.into_iter().enumerate() {
                assert!((apply(&VELOCITIES[node], power) - time.powi(power + 1) / once).abs() < 1e-15);
                assert!((apply(&POSITIONS[node], power) - time.powi(power + 2) / twice).abs() < 1e-15);
                assert!((apply(&POWERS[node], power) - f64::from(node as i32 + 1 == power)).abs() < 1e-10);
            }
            assert!((apply(&LAST_POSITION, power) - 1.0 / twice).abs() < 1e-15);
        }
    }
}
