//! Files that the user chooses, and downloads.

use js_sys::{Array, Promise, Uint8Array};
use motes::Error;
use wasm_bindgen::prelude::*;
use wasm_bindgen_futures::JsFuture;
use web_sys::{Blob, HtmlAnchorElement, HtmlInputElement, Url};

use super::{refused, window};

const LARGEST_FILE: f64 = 100e6;

fn element<T: JsCast>(tag: &str) -> Result<T, Error> {
    let document = window().document().expect("a page has a document");
    Ok(document.create_element(tag).map_err(refused)?.unchecked_into())
}

/// The name and the contents of each file that the user picks.
pub async fn choose() -> Result<Vec<(String, Vec<u8>)>, Error> {
    let input: HtmlInputElement = element("input")?;
    input.set_type("file");
    input.set_multiple(true);
    let chosen = Promise::new(&mut |resolve, _| input.set_onchange(Some(&resolve)));
    input.click();
    JsFuture::from(chosen).await.map_err(refused)?;
    let mut files = Vec::new();
    for file in (0..).map_while(|index| input.files()?.get(index)) {
        if file.size() > LARGEST_FILE {
            return Err(Error::input(format!("{} is larger than the page's limit of 100 MB", file.name())));
        }
        let bytes = JsFuture::from(file.array_buffer()).await.map_err(refused)?;
        files.push((file.name(), Uint8Array::new(&bytes).to_vec()));
    }
    Ok(files)
}

pub fn download(name: &str, bytes: &[u8]) -> Result<(), Error> {
    let blob = Blob::new_with_u8_array_sequence(&Array::of1(&Uint8Array::from(bytes))).map_err(refused)?;
    let anchor: HtmlAnchorElement = element("a")?;
    anchor.set_href(&Url::create_object_url_with_blob(&blob).map_err(refused)?);
    anchor.set_download(name);
    anchor.click();
    Url::revoke_object_url(&anchor.href()).map_err(refused)
}
