//! Feeds the readers mutated files, and stops at the first panic, slow case or runaway allocation.
//!
//! `cargo run -p motes --example fuzz -- READER SECONDS [SEED]`
//!
//! The input that failed is saved in a file, which the message names.

mod readers;

use std::sync::Mutex;
use std::time::{Duration, Instant};

use readers::Reader;

const SLOW: Duration = Duration::from_secs(5);
const MOST_MEMORY_KB: u64 = 1 << 20;
const WORDS: &[&str] = &[
    ",",
    ";",
    "\t",
    " ",
    "\n",
    "\r",
    "\"",
    "#",
    ".",
    "-",
    "0",
    "1e308",
    "nan",
    "D+3",
    "\u{2212}",
    "\u{FEFF}",
    "é",
    "[",
    "]",
    "(",
    ")",
    "{",
    "}",
    "'",
    "=",
    "^",
    "/",
    "if(",
    "\u{FFFD}",
    "x",
    "mass",
    "4294967295",
    "18446744073709551615",
    "\0\0\0\0\0\0\0\0",
];

/// SplitMix64.
struct Random(u64);

impl Random {
    fn below(&mut self, limit: usize) -> usize {
        self.0 = self.0.wrapping_add(0x9E37_79B9_7F4A_7C15);
        let mix = |z: u64, (shift, factor): (u32, u64)| (z ^ z >> shift).wrapping_mul(factor);
        let mixed =
            [(30, 0xBF58_476D_1CE4_E5B9), (27, 0x94D0_49BB_1331_11EB), (31, 1)].into_iter().fold(self.0, mix);
        (mixed % limit as u64) as usize
    }

    fn mutate(&mut self, bytes: &mut Vec<u8>) {
        let at = self.below(bytes.len() + 1);
        let span = at..(at + 1 + self.below(12)).min(bytes.len());
        let word = WORDS[self.below(WORDS.len())].bytes();
        match self.below(12) {
            0 => bytes.truncate(at),
            1 => drop(bytes.drain(span)),
            2 => drop(bytes.splice(at..at, bytes[span].repeat(1 + self.below(40)))),
            3..6 => drop(bytes.splice(at..at, word)),
            6..9 => bytes[at..].iter_mut().zip(word).for_each(|(byte, new)| *byte = new),
            _ => bytes[span].iter_mut().take(1).for_each(|byte| *byte ^= 1 << self.below(8)),
        }
    }
}

/// Mends the length and the checksum, or no mutation would reach the sections behind them.
fn seal(bytes: &mut [u8]) {
    let length = bytes.len();
    if length >= 24 {
        bytes[12..20].copy_from_slice(&(length as u64).to_le_bytes());
        let checksum = crc32fast::hash(&bytes[..length - 4]);
        bytes[length - 4..].copy_from_slice(&checksum.to_le_bytes());
    }
}

/// Linux tells the most memory that the process has ever mapped.
fn peak_memory_kb() -> Option<u64> {
    let status = std::fs::read_to_string("/proc/self/status").ok()?;
    status.split_once("VmPeak:")?.1.split_whitespace().next()?.parse().ok()
}

fn main() -> Result<(), Box<dyn std::error::Error>> {
    const USAGE: &str = "usage: fuzz table|scene|formula|checkpoint|recording|log SECONDS [SEED]";
    let arguments: Vec<String> = std::env::args().skip(1).collect();
    let [target, seconds, seed @ ..] = &arguments[..] else { return Err(USAGE.into()) };
    let Reader { samples, read, sealed } = Reader::named(target).ok_or(USAGE)?;
    assert!(samples.iter().all(|sample| read(sample)), "each sample must be sound before it is mutated");
    let mut random = Random(seed.first().map_or(Ok(1), |seed| seed.parse())?);
    let end = Instant::now() + Duration::from_secs(seconds.parse()?);
    static CURRENT: Mutex<Option<(Instant, Vec<u8>)>> = Mutex::new(None);
    let memory = peak_memory_kb().unwrap_or(0);
    let worker = std::thread::spawn(move || {
        let (mut cases, mut accepted) = (0u64, 0u64);
        while Instant::now() < end {
            let mut bytes = samples[random.below(samples.len())].clone();
            (0..=random.below(4)).for_each(|_| random.mutate(&mut bytes));
            if sealed {
                seal(&mut bytes);
            }
            *CURRENT.lock().unwrap() = Some((Instant::now(), bytes.clone()));
            accepted += u64::from(read(&bytes));
            cases += 1;
            let checked = cases % 64 != 0 || peak_memory_kb().unwrap_or(0) < memory + MOST_MEMORY_KB;
            assert!(checked, "one of the last 64 cases, up to number {cases}, took over a gigabyte");
        }
        format!("{cases} cases, {accepted} accepted; no panic, hang or runaway allocation")
    });

    let hung = || CURRENT.lock().unwrap().as_ref().is_some_and(|(start, _)| start.elapsed() > SLOW);
    while !worker.is_finished() && !hung() {
        std::thread::sleep(Duration::from_millis(100));
    }
    let failure = match worker.is_finished().then(|| worker.join()) {
        Some(Ok(summary)) => {
            println!("{summary}");
            return Ok(());
        }
        Some(Err(_)) => "a panic",
        None => "a hang",
    };
    let path = std::env::temp_dir().join(format!("motes-fuzz-{}", std::process::id()));
    std::fs::write(&path, CURRENT.lock().unwrap().take().map(|(_, bytes)| bytes).unwrap_or_default())?;
    Err(format!("{failure}; the last input is in {}", path.display()).into())
}
