//! Colours and spacing. The colours are those of the library's pictures.

use eframe::egui::{self, Color32, Margin, Stroke, vec2};

const fn rgb(hex: u32) -> Color32 {
    Color32::from_rgb((hex >> 16) as u8, (hex >> 8) as u8, hex as u8)
}

pub const GROUND: Color32 = rgb(0x06_08_12);
pub const PANEL: Color32 = rgb(0x12_16_26);
pub const RAISED: Color32 = rgb(0x23_2A_44);
pub const WALL: Color32 = rgb(0x5C_6B_8F);
pub const FAINT: Color32 = rgb(0x8A_95_B3);
pub const INK: Color32 = rgb(0xDD_E3_F3);
pub const BLUE: Color32 = rgb(0x58_A8_FF);
pub const AMBER: Color32 = rgb(0xFF_B0_4A);
pub const GREEN: Color32 = rgb(0x5F_DD_9A);
pub const RED: Color32 = rgb(0xFF_70_8A);

pub fn apply(context: &egui::Context) {
    context.set_theme(egui::Theme::Dark);
    context.all_styles_mut(|style| {
        let (spacing, visuals) = (&mut style.spacing, &mut style.visuals);
        spacing.item_spacing = vec2(7.0, 6.0);
        spacing.button_padding = vec2(8.0, 3.0);
        spacing.interact_size.y = 21.0;
        spacing.slider_width = 112.0;
        spacing.slider_rail_height = 4.0;
        visuals.panel_fill = PANEL;
        visuals.window_fill = PANEL;
        visuals.extreme_bg_color = GROUND;
        visuals.selection.bg_fill = rgb(0x2B_5F_B0);
        visuals.selection.stroke.color = Color32::WHITE;
        visuals.slider_trailing_fill = true;
        visuals.weak_text_color = Some(FAINT);
        let widgets = &mut visuals.widgets;
        widgets.noninteractive.fg_stroke.color = INK;
        widgets.noninteractive.bg_stroke.color = RAISED;
        widgets.inactive.bg_fill = rgb(0x30_39_5A);
        widgets.inactive.weak_bg_fill = RAISED;
        widgets.hovered.bg_fill = rgb(0x3C_48_72);
        widgets.hovered.weak_bg_fill = rgb(0x30_39_5A);
        widgets.inactive.fg_stroke.color = INK;
    });
}

pub fn bar() -> egui::Frame {
    egui::Frame::new().fill(PANEL).inner_margin(Margin::symmetric(12, 8))
}

/// Something laid over the world.
pub fn card(edge: Color32) -> egui::Frame {
    bar().stroke(Stroke::new(1.0, edge)).corner_radius(6)
}

/// A number with four figures.
pub fn figures(value: f64) -> String {
    match value.abs() {
        0.0 => "0".into(),
        size @ 1e-3..1e5 => format!("{value:.*}", (3.0 - size.log10().floor()).max(0.0) as usize),
        _ => format!("{value:.3e}"),
    }
}

/// A count with its thousands set apart.
pub fn grouped(count: u64) -> String {
    if count < 1000 { count.to_string() } else { format!("{},{:03}", grouped(count / 1000), count % 1000) }
}
