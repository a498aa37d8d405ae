//! The built-in scenes, with their pictures. `scripts/gallery.py` draws those.

use std::collections::HashMap;
use std::io::Cursor;

use eframe::egui::text::LayoutJob;
use eframe::egui::{
    self, Color32, ColorImage, FontId, Rect, RichText, Sense, TextureHandle, Ui, WidgetInfo, accesskit::Role,
    vec2,
};
use motes::Builtin;

use crate::camera::WHOLE;
use crate::host::Host;
use crate::theme;

type Shelf = (&'static str, &'static [(&'static str, &'static [u8])]);

macro_rules! shelf {
    ($title:literal: $($name:literal)+) => {
        ($title, &[$(($name, include_bytes!(concat!("../gallery/", $name, ".png")))),+])
    };
}

const SHELVES: &[Shelf] = &[
    shelf!("First steps": "projectile" "wind-and-mass" "kepler" "ideal-gas" "swarm"
        "pile"),
    shelf!("Dust and rings": "dust-ring" "narrow-ring" "dust-cloud" "dust-ring-3d" "accretion"
        "saturn-wakes" "dust-million"),
    shelf!("Planets and stars": "solar-system" "three-body" "comet" "kirkwood" "galaxy"
        "galaxy-merger"),
    shelf!("Grains and liquids": "sand" "sandpile" "silo" "drum" "brazil-nut"
        "hourglass" "rubble-pile" "liquid"),
    shelf!("Charges": "charge-sharing" "capacitor" "shorted-capacitor" "recombination" "crt"
        "faraday-cage" "cyclotron" "paul-trap" "magnetic-bottle"),
    shelf!("Curvy pucks and solids": "curvy-cradle" "curvy-billiards" "curvy-gas" "needle-puzzle" "needle-and-peg"
        "bullets"),
];

/// It has more bodies than a page takes.
const DESKTOP_ONLY: &str = "dust-million";
const GAP: f32 = 12.0;

pub enum Choice {
    Builtin(&'static str),
    Blank,
}

pub struct Gallery {
    pub is_open: bool,
    /// The picture and the description of each scene that has come into view.
    tiles: HashMap<&'static str, (TextureHandle, String)>,
}

fn decode(png: &[u8]) -> Option<ColorImage> {
    let mut decoder = png::Decoder::new(Cursor::new(png));
    decoder.set_transformations(png::Transformations::EXPAND);
    let mut reader = decoder.read_info().ok()?;
    let mut pixels = vec![0; reader.output_buffer_size()?];
    let frame = reader.next_frame(&mut pixels).ok()?;
    Some(ColorImage::from_rgb([frame.width as usize, frame.height as usize], &pixels))
}

impl Gallery {
    pub fn new(is_open: bool) -> Self {
        Self { is_open, tiles: HashMap::new() }
    }

    pub fn show(&mut self, ui: &mut Ui, host: &mut Host) -> Option<Choice> {
        let mut choice = None;
        let margin = ((ui.available_width() - 1240.0) / 2.0).clamp(14.0, 120.0) as i8;
        egui::ScrollArea::vertical().auto_shrink(false).show(ui, |ui| {
            egui::Frame::new().inner_margin(egui::Margin::symmetric(margin, 16)).show(ui, |ui| {
                ui.label(RichText::new("Motes").size(28.0).color(Color32::WHITE));
                ui.weak("Worlds of particles that come out the same to the last bit, wherever they run.");
                ui.horizontal_wrapped(|ui| {
                    if ui.add(egui::Button::new("Build your own").selected(true)).clicked() {
                        choice = Some(Choice::Blank);
                    }
                    host.gallery_buttons(ui);
                });
                let columns = (ui.available_width() / 172.0).floor().clamp(2.0, 6.0);
                let width = (ui.available_width() + GAP) / columns - GAP;
                for (title, scenes) in SHELVES {
                    ui.add_space(6.0);
                    theme::heading(ui, title);
                    let scenes = Vec::from_iter(
                        scenes
                            .iter()
                            .filter(|scene| !cfg!(target_family = "wasm") || scene.0 != DESKTOP_ONLY),
                    );
                    for row in scenes.chunks(columns as usize) {
                        ui.horizontal(|ui| {
                            ui.spacing_mut().item_spacing.x = GAP;
                            for &&(name, png) in row {
                                choice = self
                                    .tile(ui, name, png, width)
                                    .then_some(Choice::Builtin(name))
                                    .or(choice.take());
                            }
                        });
                    }
                }
            });
        });
        choice
    }

    /// Says whether it was chosen.
    fn tile(&mut self, ui: &mut Ui, name: &'static str, png: &[u8], width: f32) -> bool {
        let (rect, response) = ui.allocate_exact_size(vec2(width, 0.625 * width + 86.0), Sense::click());
        response.widget_info(|| WidgetInfo::labeled(Role::Button, true, name));
        if ui.is_rect_visible(rect) {
            let (texture, description) = self.tiles.entry(name).or_insert_with(|| {
                let texture = ui.ctx().load_texture(
                    name,
                    decode(png).unwrap_or_else(ColorImage::example),
                    Default::default(),
                );
                (texture, Builtin::named(name).map(|scene| scene.description()).unwrap_or_default())
            });
            let (painter, picture) =
                (ui.painter(), Rect::from_min_size(rect.min, vec2(width, 0.625 * width)).shrink(2.0));
            let edge = if response.hovered() || response.has_focus() { theme::BLUE } else { theme::RAISED };
            painter.rect(rect, 5.0, theme::PANEL, (1.0, edge), egui::StrokeKind::Inside);
            painter.image(texture.id(), picture, WHOLE, Color32::WHITE);
            let at = picture.left_bottom() + vec2(7.0, 6.0);
            painter.text(at, egui::Align2::LEFT_TOP, name, FontId::proportional(14.5), Color32::WHITE);
            let mut job = LayoutJob::simple(
                description.clone(),
                FontId::proportional(12.0),
                theme::FAINT,
                width - 18.0,
            );
            job.wrap.max_rows = 4;
            painter.galley(at + vec2(0.0, 20.0), painter.layout_job(job), theme::FAINT);
        }
        response.on_hover_cursor(egui::CursorIcon::PointingHand).clicked()
    }
}

#[test]
fn each_built_in_scene_is_on_one_shelf_with_a_picture() {
    let scenes = || SHELVES.iter().flat_map(|shelf| shelf.1);
    let mut names = [
        Vec::from_iter(scenes().map(|scene| scene.0)),
        Builtin::ALL.iter().map(|scene| scene.name).collect(),
    ];
    names.iter_mut().for_each(|names| names.sort_unstable());
    assert_eq!(names[0], names[1]);
    assert!(scenes().all(|scene| decode(scene.1).is_some_and(|image| image.resolution() == [256, 160])));
}
