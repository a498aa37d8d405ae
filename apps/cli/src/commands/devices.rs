//! `motes devices`.

use motes::{Adapter, Error, Instructions};
use serde_json::json;

use crate::console;

pub fn devices(json: bool) -> Result<(), Error> {
    let threads = std::thread::available_parallelism().map_or(1, usize::from);
    let instructions: Vec<_> = Instructions::available().into_iter().map(Instructions::name).collect();
    let adapters = motes::adapters();
    if json {
        let object = |adapter: &Adapter| {
            let Adapter { name, api, software, self_test, .. } = adapter;
            let (passes, fault) = (self_test.is_ok(), self_test.as_ref().err());
            json!({ "name": name, "api": api, "software": software, "passes": passes, "fault": fault })
        };
        let cpu = json!({ "threads": threads, "instructions": instructions });
        return console::print_json(
            &json!({ "cpu": cpu, "gpu": adapters.iter().map(object).collect::<Vec<_>>() }),
        );
    }
    let mut rows =
        vec![["cpu".into(), format!("{threads} threads; instructions {}", instructions.join(", "))]];
    for (number, adapter) in adapters.iter().enumerate() {
        let verdict = match &adapter.self_test {
            Ok(()) => "passes the self-test".into(),
            Err(fault) => format!("fails the self-test: {fault}"),
        };
        rows.push([format!("gpu {number}"), format!("{adapter}: {verdict}")]);
    }
    if adapters.is_empty() {
        rows.push(["gpu".into(), "none; install a graphics driver, or unset WGPU_BACKEND".into()]);
    }
    console::print(&console::table(&rows))
}
