//! The program: a window on a desktop, or a page and its workers in a browser.

#[cfg(not(target_family = "wasm"))]
#[path = "main/window.rs"]
mod window;

#[cfg(not(target_family = "wasm"))]
fn main() -> std::process::ExitCode {
    window::main()
}

#[cfg(target_family = "wasm")]
fn main() {
    motes_viewer::page::main();
}
