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

pub const POSITIVE: Color32 = rgb(0xFF_6B_4F);
pub const NEGATIVE: Color32 = rgb(0x45_A5_FF);
pub const NEUTRAL: Color32 = rgb(0x7C_86_9C);
pub const RAMP: [Color32; 6] = [rgb(0x3F_5E_F0), BLUE, VIOLET, rgb(0xFF_7E_9A), AMBER, rgb(0xFF_EE_A8)];
pub const DISTINCT: [Color32; 8] =
    [BLUE, AMBER, GREEN, RED, VIOLET, rgb(0xF4_E8_6A), rgb(0x4F_E0_E6), rgb(0xF2_8F_E4)];
const VIOLET: Color32 = rgb(0xB4_8C_FF);

/// Whether the window is a phone's, with the panel below the world and controls for a finger.
pub fn is_narrow(ui: &egui::Ui) -> bool {
    ui.ctx().content_rect().width() < 700.0
}

pub fn apply(ui: &mut egui::Ui) {
    let (context, height) = (ui.ctx().clone(), if is_narrow(ui) { 32.0 } else { 21.0 });
    context.set_theme(egui::Theme::Dark);
    context.all_styles_mut(|style| {
        let (spacing, visuals) = (&mut style.spacing, &mut style.visuals);
        spacing.item_spacing = vec2(7.0, 6.0);
        spacing.button_padding = vec2(8.0, 3.0);
        spacing.interact_size.y = height;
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
    ui.set_style(context.global_style());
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

pub fn heading(ui: &mut egui::Ui, text: &str) {
    ui.add_space(5.0);
    ui.label(egui::RichText::new(text.to_uppercase()).size(10.5).extra_letter_spacing(1.2).color(BLUE));
}

pub fn modal(ui: &egui::Ui) -> egui::Modal {
    egui::Modal::new(ui.make_persistent_id("dialog")).frame(card(WALL).inner_margin(16))
}
