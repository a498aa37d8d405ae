//! Feeds the readers mutated files, and stops at the first panic, slow case or runaway allocation.
//!
//! `cargo run -p motes --example fuzz -- table|checkpoint|scene SECONDS [SEED]`
//!
//! Before each case it runs, the input is kept in a file that it names, so a crash leaves its cause behind.

use std::fs::File;
use std::io::{Seek, Write};
use std::time::{Duration, Instant};

use motes::files::{Checkpoint, TableOptions, parse_table};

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

fn tables() -> Vec<Vec<u8>> {
    let array = |descr: &str, shape: &str| {
        let header = format!("{{'descr': {descr}, 'fortran_order': True, 'shape': {shape}, }}\n");
        [b"\x93NUMPY\x01\x00", &[header.len() as u8, 0][..], header.as_bytes(), &[0x3F; 48]].concat()
    };
    vec![
        b"id,x,y,mass,fixed\n0,1.5,-2e3,1,0\n1,\"1,000.5\",3,2,true\n".into(),
        b"Title\r\n;X [m];Y;note\r\n0;1,5;1.234,5;\"a\r\nb\"\r\n;;;\r\n".into(),
        b"# x y z\n 1.0D+03  0.3-101\t2 # remark\n".into(),
        "\u{FEFF}x\ty\n1\t2\n".encode_utf16().flat_map(u16::to_le_bytes).collect(),
        array("'<f8'", "(2, 3)"),
        array("[('pos', '>f4', (3,)), ('name', '<U1'), ('m', '<i8')]", "(2,)"),
    ]
}

fn read_table(bytes: &[u8]) -> bool {
    let mut options = TableOptions::new(3);
    let plain = parse_table("fuzz", bytes, &options).is_ok();
    options.columns = Some(["x", "y", "mass"].map(String::from).into());
    parse_table("fuzz", bytes, &options).is_ok() || plain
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

fn read_checkpoint(bytes: &[u8]) -> bool {
    let Ok(read) = Checkpoint::from_bytes("fuzz", bytes) else { return false };
    let again = Checkpoint::from_bytes("rewritten", &read.to_bytes()).expect("what was read can be written");
    assert_eq!(again.state.hash(), read.state.hash());
    true
}

/// Linux tells the most memory that the process has ever mapped.
fn peak_memory_kb() -> Option<u64> {
    let status = std::fs::read_to_string("/proc/self/status").ok()?;
    status.split_once("VmPeak:")?.1.split_whitespace().next()?.parse().ok()
}

fn main() -> Result<(), Box<dyn std::error::Error>> {
    const USAGE: &str = "usage: fuzz table|checkpoint|scene SECONDS [SEED]";
    let arguments: Vec<String> = std::env::args().skip(1).collect();
    let [target, seconds, seed @ ..] = &arguments[..] else { return Err(USAGE.into()) };
    let (samples, read): (_, fn(&[u8]) -> bool) = match target.as_str() {
        "table" => (tables(), read_table),
        "checkpoint" => (vec![include_bytes!("../tests/files/format-1.checkpoint").into()], read_checkpoint),
        _ => return Err(USAGE.into()),
    };
    assert!(samples.iter().all(|sample| read(sample)), "each sample must be sound before it is mutated");
    let mut random = Random(seed.first().map_or(Ok(1), |seed| seed.parse())?);
    let path = std::env::temp_dir().join(format!("motes-fuzz-{}", std::process::id()));
    let mut kept = File::create_new(&path)?;
    eprintln!("If a case fails or hangs, its input is in {}", path.display());

    let (end, memory) =
        (Instant::now() + Duration::from_secs(seconds.parse()?), peak_memory_kb().unwrap_or(0));
    let (mut cases, mut accepted) = (0u64, 0u64);
    while Instant::now() < end {
        let mut bytes = samples[random.below(samples.len())].clone();
        (0..=random.below(4)).for_each(|_| random.mutate(&mut bytes));
        if target == "checkpoint" {
            seal(&mut bytes);
        }
        kept.rewind()?;
        kept.write_all(&bytes)?;
        kept.set_len(bytes.len() as u64)?;
        let start = Instant::now();
        accepted += u64::from(read(&bytes));
        cases += 1;
        assert!(start.elapsed() < SLOW, "case {cases} took {:?}", start.elapsed());
        assert!(peak_memory_kb().unwrap_or(0) < memory + MOST_MEMORY_KB, "case {cases} took over a gigabyte");
    }
    println!("{cases} cases, {accepted} accepted; no panic, slow case or runaway allocation");
    Ok(std::fs::remove_file(path)?)
}
