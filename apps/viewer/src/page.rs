//! Where the module starts in a browser: as the page, or as one of its workers.

use eframe::egui_wgpu::{WgpuSetup, WgpuSetupCreateNew};
use wasm_bindgen::JsCast;
use wasm_bindgen_futures::spawn_local;

use crate::web::{child, labels::Labels, window};
use crate::worker::platform::{ANALYSIS, SIMULATION, serve_analysis, serve_simulation};
use crate::{Start, Viewer, check};

struct App(Viewer);

impl eframe::App for App {
    fn ui(&mut self, ui: &mut eframe::egui::Ui, _frame: &mut eframe::Frame) {
        self.0.ui(ui);
    }
}

/// Takes up the role that this thread was started for.
pub fn main() {
    match child::scope().map(|scope| scope.name()).as_deref() {
        Some(SIMULATION) => serve_simulation(),
        Some(ANALYSIS) => serve_analysis(),
        Some(check::ROLE) => spawn_local(check::run()),
        _ => spawn_local(show()),
    }
}

async fn show() {
    let document = window().document().expect("a page has a document");
    let [canvas, notice] =
        ["world", "notice"].map(|id| document.get_element_by_id(id).expect("it is in index.html"));
    // Steps have a device of their own, in a worker. So every browser draws the same way, and never waits for one.
    let mut setup = WgpuSetupCreateNew::without_display_handle();
    setup.instance_descriptor.backends = wgpu::Backends::GL;
    let mut options = eframe::WebOptions::default();
    options.wgpu_options.wgpu_setup = WgpuSetup::CreateNew(setup);
    let create = |context: &eframe::CreationContext<'_>| {
        let state = context.wgpu_render_state.as_ref().ok_or("there is no graphics device")?;
        let light = state.adapter.get_texture_format_features(wgpu::TextureFormat::Rgba16Float);
        if !light.allowed_usages.contains(wgpu::TextureUsages::RENDER_ATTACHMENT) {
            return Err("it cannot draw into floating-point textures".into());
        }
        if window().location().search().is_ok_and(|query| query == "?labels") {
            context.egui_ctx.add_plugin(Labels);
        }
        Ok(Box::new(App(Viewer::new(&context.egui_ctx, state, Start::default()))) as Box<dyn eframe::App>)
    };
    match eframe::WebRunner::new().start(canvas.unchecked_into(), options, Box::new(create)).await {
        Ok(()) => notice.remove(),
        Err(why) => notice.set_text_content(Some(&format!(
            "Motes needs WebGL 2, and cannot draw in this browser: {}",
            why.as_string().unwrap_or_default()
        ))),
    }
}
