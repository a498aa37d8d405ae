//! With `?labels` in the address, `window.labels` says in JSON what is where, so that a test can find it.

use eframe::egui::{Context, FullOutput, Plugin};

pub struct Labels;

impl Plugin for Labels {
    fn debug_name(&self) -> &'static str {
        "labels"
    }

    fn setup(&mut self, context: &Context) {
        context.enable_accesskit();
    }

    fn output_hook(&mut self, _: &Context, output: &mut FullOutput) {
        let Some(tree) = output.platform_output.accesskit_update.take() else { return };
        let placed = tree.nodes.iter().filter_map(|(_, node)| {
            let bounds = node.bounds()?;
            Some((
                node.label().or(node.value())?,
                format!("{:?}", node.role()),
                [bounds.x0, bounds.y0, bounds.x1, bounds.y1],
            ))
        });
        let text = serde_json::to_string(&placed.collect::<Vec<_>>()).unwrap_or_default();
        js_sys::Reflect::set(&super::window(), &"labels".into(), &text.into()).ok();
    }
}
