//! What a page asks of its browser.

pub mod card;
pub mod child;
pub mod files;
pub mod labels;

use motes::Error;
use wasm_bindgen::JsValue;

pub fn window() -> web_sys::Window {
    web_sys::window().expect("only the page asks for its window")
}

pub fn refused(cause: JsValue) -> Error {
    Error::run(format!("the browser refused: {}", js_sys::Object::from(cause).to_string()))
}
