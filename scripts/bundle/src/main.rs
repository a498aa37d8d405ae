//! `bundle MODULE.wasm FOLDER` writes `motes.js` and `motes_bg.wasm` there.

use std::error::Error;

use wasm_bindgen_cli_support::Bindgen;

fn main() -> Result<(), Box<dyn Error>> {
    let [_, module, folder] = &std::env::args().collect::<Vec<_>>()[..] else {
        return Err("usage: bundle MODULE.wasm FOLDER".into());
    };
    let mut bindgen = Bindgen::new();
    bindgen.input_path(module).out_name("motes").web(true)?.omit_default_module_path(false);
    Ok(bindgen.remove_name_section(true).remove_producers_section(true).generate(folder)?)
}
