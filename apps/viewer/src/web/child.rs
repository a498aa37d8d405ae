//! Web Workers that run this same module. They share no memory, so the page needs no special headers.

use std::cell::RefCell;
use std::rc::Rc;

use js_sys::{Array, Uint8Array};
use motes::Error;
use serde::Serialize;
use serde::de::DeserializeOwned;
use wasm_bindgen::prelude::*;
use web_sys::{
    Blob, BlobPropertyBag, DedicatedWorkerGlobalScope, MessageEvent, Url, WorkerOptions, WorkerType,
};

#[wasm_bindgen]
extern "C" {
    #[wasm_bindgen(thread_local_v2, js_namespace = ["import", "meta"], js_name = url)]
    static SCRIPT: String;
}

/// The first message brings the script and the compiled module, which then takes the later ones.
const BOOTSTRAP: &str = "onmessage = ({ data: [script, module_or_path] }) => import(script)
    .then((loaded) => loaded.default({ module_or_path })).catch((error) => postMessage(String(error)));";

/// A worker, which ends when this is dropped. It posts `null` once it listens, and a text if it crashes.
pub struct Child {
    worker: web_sys::Worker,
    /// What was sent before it listened.
    early: Rc<RefCell<Option<Vec<Uint8Array>>>>,
    _listener: Closure<dyn FnMut(MessageEvent)>,
}

impl Child {
    pub fn spawn<M: DeserializeOwned>(
        role: &str,
        mut hear: impl FnMut(Result<M, Error>) + 'static,
    ) -> Result<Self, Error> {
        let worker = start(role).map_err(super::refused)?;
        let early = Rc::new(RefCell::new(Some(Vec::<Uint8Array>::new())));
        let (held, target) = (early.clone(), worker.clone());
        let listener = Closure::new(move |event: MessageEvent| match event.data() {
            data if data.is_null() => {
                held.take().into_iter().flatten().for_each(|bytes| post(&target, &bytes))
            }
            data => hear(decode(data)),
        });
        worker.set_onmessage(Some(listener.as_ref().unchecked_ref()));
        Ok(Self { worker, early, _listener: listener })
    }

    pub fn send(&self, message: &impl Serialize) {
        match &mut *self.early.borrow_mut() {
            Some(early) => early.push(encode(message)),
            None => post(&self.worker, &encode(message)),
        }
    }
}

impl Drop for Child {
    fn drop(&mut self) {
        self.worker.set_onmessage(None);
        self.worker.terminate();
    }
}

fn start(role: &str) -> Result<web_sys::Worker, JsValue> {
    let (kind, options) = (BlobPropertyBag::new(), WorkerOptions::new());
    kind.set_type("text/javascript");
    options.set_type(WorkerType::Module);
    options.set_name(role);
    let bootstrap = Blob::new_with_str_sequence_and_options(&Array::of1(&BOOTSTRAP.into()), &kind)?;
    let worker = web_sys::Worker::new_with_options(&Url::create_object_url_with_blob(&bootstrap)?, &options)?;
    worker.post_message(&Array::of2(&SCRIPT.with(|script| script.into()), &wasm_bindgen::module()))?;
    Ok(worker)
}

fn post(worker: &web_sys::Worker, bytes: &Uint8Array) {
    worker.post_message_with_transfer(bytes, &Array::of1(&bytes.buffer())).expect("bytes can be posted");
}

fn encode(message: &impl Serialize) -> Uint8Array {
    postcard::to_allocvec(message).expect("every message has an encoding")[..].into()
}

fn decode<M: DeserializeOwned>(data: JsValue) -> Result<M, Error> {
    match data.as_string() {
        Some(why) => {
            Err(Error::run(format!("the simulation has stopped, perhaps for lack of memory: {why}")))
        }
        None => postcard::from_bytes(&data.unchecked_into::<Uint8Array>().to_vec())
            .map_err(|_| Error::input("a number is out of range")),
    }
}

/// The scope of the worker that this code runs in, unless it runs in the page.
pub fn scope() -> Option<DedicatedWorkerGlobalScope> {
    js_sys::global().dyn_into().ok()
}

/// In a worker, takes its parent's messages from now on.
pub fn listen<M: DeserializeOwned>(mut hear: impl FnMut(Result<M, Error>) + 'static) {
    let listener = Closure::<dyn FnMut(_)>::new(move |event: MessageEvent| hear(decode(event.data())));
    scope().expect("this is a worker").set_onmessage(Some(listener.into_js_value().unchecked_ref()));
    std::panic::set_hook(Box::new(|panic| tell(&panic.to_string().into(), &Array::new())));
    tell(&JsValue::NULL, &Array::new());
}

pub fn reply(message: &impl Serialize) {
    let bytes = encode(message);
    tell(&bytes, &Array::of1(&bytes.buffer()));
}

fn tell(message: &JsValue, given_up: &Array) {
    scope().expect("this is a worker").post_message_with_transfer(message, given_up).ok();
}

/// Lets messages in.
pub async fn pause() {
    let mut later = |resolve, _| drop(scope().map(|scope| scope.set_timeout_with_callback(&resolve)));
    wasm_bindgen_futures::JsFuture::from(js_sys::Promise::new(&mut later)).await.ok();
}
