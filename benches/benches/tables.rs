//! Loading a CSV of a million rows. `docs/files.md` compares it with `numpy.loadtxt` on the same file.

use std::io::Write;
use std::path::Path;

use criterion::{Criterion, Throughput};
use motes::files::{TableOptions, read_table, write_atomically};

const ROWS: u32 = 1_000_000;

fn write_rows(out: &mut dyn Write) -> std::io::Result<()> {
    writeln!(out, "x,y,z,vx,vy,vz,mass")?;
    (1..=ROWS).map(f64::from).try_for_each(|row| {
        let [x, y, z, vx, vy, vz] = [1.1, 1.3, 1.7, 1.9, 2.3, 2.9].map(|rate| (rate * row).sin());
        writeln!(out, "{x},{y},{z},{vx},{vy},{vz},{}", 2.0 + x)
    })
}

fn main() {
    let path = Path::new(env!("CARGO_TARGET_TMPDIR")).join("million.csv");
    write_atomically(&path, write_rows).expect("the target folder has room for 140 MB");
    let mut criterion = Criterion::default().sample_size(10).configure_from_args();
    let mut group = criterion.benchmark_group("tables");
    group.throughput(Throughput::Elements(ROWS.into()));
    group.bench_function("csv", |bencher| bencher.iter(|| read_table(&path, &TableOptions::new(3)).unwrap()));
    group.finish();
}
