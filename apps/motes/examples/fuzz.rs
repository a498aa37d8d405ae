//! Feeds the readers mutated files, and stops at the first panic, slow case or runaway allocation.
//!
//! `cargo run -p motes --example fuzz -- table|checkpoint|scene SECONDS [SEED]`
//!
//! The input that failed is saved in a file, which the message names.

use std::sync::Mutex;
use std::time::{Duration, Instant};

use motes::files::{Checkpoint, MAX_BODIES, TableOptions, parse_table};
use motes::{Builtin, Scene};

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
        b"1\nProperties=species:S:1:pos:R:3:momenta:R:3:masses:R:1\nX 1 2 3 4 5 6 7\n1\n\nH 1 2 3\n".into(),
        b"ITEM: NUMBER OF ATOMS\n1\nITEM: BOX BOUNDS\n0 4 1\n0 4 0\n0 4 0\nITEM: ATOMS type xs yu diameter\n1 0.5 3 2\n".into(),
        b"JDTDB\n X Y Z\n***\n$$SOE\n1.5 = A.D. 1\n 1 2 3\n$$EOE\n$$SOE\n1.5 = A.D. 1\n X = 1 Y =-2 Z = 3\n$$EOE\n".into(),
        b"3\n\"TimeStep\",\"v:0\",\"Points:0\"\n0,1,2\n1,3,4\n\nA note\n".into(),
        array("'<f8'", "(2, 3)"),
        array("[('pos', '>f4', (3,)), ('name', '<U1'), ('m', '<i8')]", "(2,)"),
    ]
}

fn read_table(bytes: &[u8]) -> bool {
    let mut options = TableOptions::new(3);
    let plain = parse_table("fuzz", bytes, &options).is_ok();
    options.columns = Some(["x", "y", "mass"].map(String::from).into());
    let named = parse_table("fuzz", bytes, &options).is_ok();
    options.columns = None;
    options.lines = Some([2, 3]);
    options.frame = Some(0);
    parse_table("fuzz", bytes, &options).is_ok() || named || plain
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
    let Ok(read) = Checkpoint::from_bytes(bytes) else { return false };
    let again = Checkpoint::from_bytes(&read.to_bytes()).expect("what was read can be written");
    assert_eq!(again.to_state().hash(), read.to_state().hash());
    true
}

/// The built-in scenes that need no table, with few bodies.
fn scenes() -> Vec<Vec<u8>> {
    let shrunk = |line| if str::starts_with(line, "count =") { "count = 12" } else { line };
    let whole = Builtin::ALL.iter().filter(|scene| scene.tables.is_empty());
    let texts = whole.map(|scene| {
        let lines: Vec<_> = scene.text.lines().filter(|line| !line.starts_with('#')).map(shrunk).collect();
        lines.join("\n").into_bytes()
    });
    texts.filter(|text| read_scene(text)).collect()
}

/// A scene that rightly asks for many bodies takes time and memory for them, so it is passed over.
fn read_scene(bytes: &[u8]) -> bool {
    let text = String::from_utf8_lossy(bytes);
    let count = |line: &str| {
        let words = line.split(['=', ',', '[', ']', '#', ' ', '\t']);
        words.filter_map(|word| word.parse::<f64>().ok()).product::<f64>()
    };
    let large = |line: &str| line.contains("count") && (2e4..=MAX_BODIES as f64).contains(&count(line));
    !text.split(['\n', '\r']).any(large) && Scene::parse(&text).is_ok()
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
        "scene" => (scenes(), read_scene),
        _ => return Err(USAGE.into()),
    };
    assert!(samples.iter().all(|sample| read(sample)), "each sample must be sound before it is mutated");
    let mut random = Random(seed.first().map_or(Ok(1), |seed| seed.parse())?);
    let (end, sealed) = (Instant::now() + Duration::from_secs(seconds.parse()?), target == "checkpoint");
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
