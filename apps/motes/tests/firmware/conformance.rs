//! A microcontroller's hashes are those of the snapshots that the other backends are held to.

use crate::catalog::{Case, all_cases, m0_cases, m4f_cases, risc_v_cases};
use crate::emulator::{M0, M4F, M33, Processor, Qemu, RISC_V, build};

fn check(processor @ Processor { machine, .. }: Processor, cases: &[Case]) {
    assert!(cases.len() >= 3, "only {} scenes fit", cases.len());
    let printed = Qemu::start(machine, &build("conformance", processor, "all"), &["-semihosting"]).finish();
    for Case { board, snapshot, .. } in cases {
        let prefix = format!("{} ", board.name);
        let got: Vec<_> = printed.iter().filter_map(|line| line.strip_prefix(&prefix)).collect();
        let expected: Vec<_> =
            snapshot.iter().map(|(step, hash)| format!("step {step} hash {hash}")).collect();
        assert_eq!(got, expected, "{} on {machine}", board.name);
    }
}

#[test]
fn a_cortex_m33_matches_every_snapshot_that_fits() {
    check(M33, &all_cases());
}

#[test]
fn a_32_bit_risc_v_matches_those_of_short_scenes() {
    check(RISC_V, &risc_v_cases());
}

#[test]
fn a_cortex_m4f_with_no_neighbour_lists_matches_those_of_flat_scenes() {
    check(M4F, &m4f_cases());
}

#[test]
fn a_cortex_m0_matches_those_of_the_smallest_scenes() {
    check(Processor { machine: "microbit", ..M0 }, &m0_cases());
}
