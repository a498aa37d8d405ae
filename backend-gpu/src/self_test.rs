//! Checks an adapter before any world runs on it: that its arithmetic gives the CPU's bits, and that its
//! barriers and atomics work.

use motes_core::{Number, Real, motion};

use crate::batch::Runner;
use crate::device::{Device, Session};
use crate::law::Float;
use crate::plan::Plan;
use crate::shader::{LANES, Shader};
use crate::{Adapter, Error};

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

/// A subnormal product that a second one lifts back. WGSL lets a device take the first as zero.
fn lifted<N: Number>(one: N) -> N {
    one * N::constant(1e-30) * N::constant(1e-10) * N::constant(1e30)
}

/// How many workgroups test the barriers and atomics, and how often their lanes pass values round.
const GROUPS: u32 = 8;
const EXCHANGES: u32 = 5;

/// The twin of `exchange` in `self_test.wgsl`: what each lane ends with, then their sum and their maximum.
fn exchanged() -> Vec<u32> {
    let mut values: Vec<u32> = (0..GROUPS * LANES).collect();
    for group in values.chunks_mut(LANES as usize) {
        for _ in 0..2 * EXCHANGES {
            let before = group.to_vec();
            for (lane, value) in group.iter_mut().enumerate() {
                *value = value.wrapping_mul(3).wrapping_add(before[(5 * lane + 33) % before.len()]);
            }
        }
    }
    let sum = values.iter().fold(0u32, |sum, &value| sum.wrapping_add(value));
    let greatest = values.iter().fold(0, |greatest, &value| value.max(greatest));
    [values, vec![sum, greatest]].concat()
}

/// What the device made of the questions.
#[derive(Clone, Debug)]
pub struct Answers {
    pub probed: Vec<[f32; NAMES.len()]>,
    pub lifted: f32,
    pub exchanged: Vec<u32>,
}

pub async fn ask(session: &mut Session<'_>) -> Result<Answers, Error> {
    let inputs = inputs();
    let (count, threads) = (inputs.len() as u32, GROUPS * LANES);
    let mut shader = Shader::plain(include_str!("self_test.wgsl"));
    shader.constant("PROBES", NAMES.len() as u32).law("probe", probe::<Float>).law("lifted", lifted::<Float>);
    shader.constant("THREADS", threads).constant("EXCHANGES", EXCHANGES);
    // Where a barrier need not show writes to a buffer, no kernel relies on that.
    shader.constant("COHERENT", session.limits.coherent.into());
    let mut runner = Runner::new(session.limits);
    runner.upload(session, "questions", bytemuck::cast_slice(&inputs))?;
    let record = |plan: &mut Plan| {
        plan.reserve("answers", count, 4 * NAMES.len() as u64);
        plan.reserve("faint", 1, 4);
        plan.reserve("exchanged", threads + 2, 4);
        plan.run(&shader, "answer", count);
        plan.run(&shader, "exchange", threads);
    };
    runner.run_once(session, count, Default::default(), &record).await?;
    let storage = &mut runner.storage;
    Ok(Answers {
        probed: storage.read(session, "answers", inputs.len()).await?,
        lifted: storage.read(session, "faint", 1).await?[0],
        exchanged: storage.read(session, "exchanged", threads as usize + 2).await?,
    })
}

impl Answers {
    /// The first thing that is wrong.
    pub fn fault(&self) -> Option<String> {
        for ([a, b, c], answers) in inputs().into_iter().zip(&self.probed) {
            for ((name, got), expected) in NAMES.iter().zip(answers).zip(probe([a, b, c])) {
                if got.to_bits() != expected.to_bits() {
                    return Some(format!(
                        "{name} gave {got:e}, not {expected:e}, for a = {a:e}, b = {b:e}, c = {c:e}"
                    ));
                }
            }
        }
        let (got, kept) = (self.lifted, lifted(1.0f32));
        if got != kept && got != 0.0 {
            return Some(format!(
                "a subnormal number, scaled up, gave {got:e}, which is neither {kept:e} nor 0"
            ));
        }
        let wrong = self.exchanged.iter().zip(exchanged()).position(|(&got, expected)| got != expected)?;
        Some(match wrong < (GROUPS * LANES) as usize {
            true => "threads did not see each other's writes after a barrier".into(),
            false => "an atomic sum or maximum was wrong".into(),
        })
    }
}

/// Refuses a device that gets anything wrong. Otherwise adds what was learnt to its description.
pub async fn run(device: &Device, about: &Adapter) -> Result<Adapter, Error> {
    let refused = |reason| Error::Refused { adapter: about.to_string(), reason };
    let answers = ask(&mut device.session().await).await.map_err(|error| match error {
        Error::Lost(_) | Error::WorkDropped => error,
        other => refused(other.to_string()),
    })?;
    match answers.fault() {
        Some(reason) => Err(refused(reason)),
        None => Ok(Adapter { flushes_subnormals: answers.lifted == 0.0, ..about.clone() }),
    }
}
