//! Checks that an adapter's arithmetic gives the CPU's bits, before any world runs on it.

use motes_core::{Number, Real, motion};

use crate::batch::Runner;
use crate::device::Device;
use crate::law::Float;
use crate::shader::Shader;

const NAMES: [&str; 16] = [
    "a + b",
    "a - b",
    "a * b",
    "a * b + c",
    "(a + b) - a",
    "a * b + a * c",
    "(a * 3) * 0.1",
    "a + 0",
    "a * 0",
    "-(a - b)",
    "the smaller of a and b",
    "floor(a)",
    "1 / a",
    "1 / sqrt(a)",
    "a tiny product, flushed",
    "whether an overflow is seen",
];

/// Expressions that a careless compiler or an inexact adder gets wrong.
#[allow(clippy::eq_op, reason = "infinity less itself is not zero")]
fn probe<N: Number>([a, b, c]: [N; 3]) -> [N; NAMES.len()] {
    let huge = a * N::constant(1e30);
    [
        a + b,
        a - b,
        a * b,
        a * b + c,
        (a + b) - a,
        a * b + a * c,
        (a * N::constant(3.0)) * N::constant(0.1),
        a + N::zero(),
        a * N::zero(),
        -(a - b),
        a.smaller(b),
        a.floor(),
        a.inverse(),
        a.inverse_sqrt(),
        motion::flush(a * b * N::constant(1e-30)),
        N::constant(1.0).only_if((huge - huge).beyond(f32::LIMIT)),
    ]
}

/// Zeros, ties in rounding, the ends of the range, and numbers with full mantissas.
fn inputs() -> Vec<[f32; 3]> {
    let (ulp, least, most) = (f32::EPSILON, f32::FLUSH as f32, f32::LIMIT as f32);
    let sizes =
        [0.0, least, 1e-9, ulp / 2.0, 0.1, 1.0 / 3.0, 1.0, 1.0 + ulp, 2.5, 4097.0, 16_777_215.0, most];
    let values: Vec<f32> = sizes.iter().flat_map(|&size| [size, -size]).collect();
    values.iter().flat_map(|&a| values.iter().flat_map(move |&b| [[a, b, -(a * b)], [a, b, 0.7]])).collect()
}

/// Says what the device got wrong, if anything.
pub fn run(device: &Device) -> Result<(), String> {
    let inputs = inputs();
    let count = inputs.len() as u32;
    let mut shader = Shader::plain(include_str!("self_test.wgsl"));
    shader.constant("PROBES", NAMES.len() as u32).law("probe", probe::<Float>);
    let session = &mut device.session();
    let mut runner = Runner::new(device.limits);
    let mut evaluate = || {
        runner.storage.reserve(session, "questions", size_of_val(&inputs[..]) as u64)?;
        runner.storage.write(session, "questions", 0, &inputs);
        runner.run_once(session, count, 0.0, &|plan| {
            plan.reserve("answers", count, 4 * NAMES.len() as u64);
            plan.run(&shader, "answer", count);
        })?;
        runner.storage.read::<[f32; NAMES.len()]>(session, "answers", inputs.len())
    };
    let answers = evaluate().map_err(|error| error.to_string())?;
    for (&[a, b, c], answers) in inputs.iter().zip(answers) {
        for ((name, got), expected) in NAMES.iter().zip(answers).zip(probe([a, b, c])) {
            if got.to_bits() != expected.to_bits() {
                return Err(format!(
                    "{name} gave {got:e}, not {expected:e}, for a = {a:e}, b = {b:e}, c = {c:e}"
                ));
            }
        }
    }
    Ok(())
}
