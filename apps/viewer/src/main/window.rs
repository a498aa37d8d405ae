//! Opens the window.

use std::path::{Path, PathBuf};
use std::process::ExitCode;
use std::sync::{Arc, OnceLock};

use clap::Parser;
use eframe::egui::{self, ColorImage, ViewportCommand};
use eframe::egui_wgpu::{WgpuSetup, WgpuSetupCreateNew};
use motes::files::{Output, check_output, write_atomically};
use motes::{BackendKind, Error, ErrorKind, Scene};
use motes_viewer::{Start, Viewer};

/// Watch, stir and build Motes worlds.
#[derive(Parser)]
#[command(version)]
struct Arguments {
    /// A built-in scene, a scene file, a table or a recording.
    #[arg(default_value = "dust-ring")]
    scene: PathBuf,
    /// Changes a key of the scene, as in `--set bodies.0.count=50000`.
    #[arg(long, value_name = "KEY=VALUE")]
    set: Vec<String>,
    /// Where it runs at first: cpu, gpu or embedded.
    #[arg(long, default_value_t)]
    backend: BackendKind,
    /// How many steps each frame takes, with no stop at the scene's end. With `--frames` it is 4, and otherwise it
    /// suits the scene.
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u64).range(1..=100_000))]
    steps_per_frame: Option<u64>,
    /// Pauses after this many frames.
    #[arg(long, value_name = "N")]
    frames: Option<u64>,
    /// Writes the window as a PNG once it has paused, prints the step and the hash, and quits.
    #[arg(long, value_name = "FILE")]
    screenshot: Option<PathBuf>,
}

/// How a run for a screenshot ended.
type Outcome = Arc<OnceLock<Result<(), Error>>>;

struct App {
    viewer: Viewer,
    screenshot: Option<PathBuf>,
    frames_at_rest: u32,
    outcome: Outcome,
}

impl eframe::App for App {
    fn ui(&mut self, ui: &mut egui::Ui, _frame: &mut eframe::Frame) {
        self.viewer.ui(ui);
        let Some(path) = self.screenshot.clone() else { return };
        let context = ui.ctx();
        if let Some(problem) = self.viewer.problem() {
            self.outcome.get_or_init(|| Err(problem.clone()));
        } else if let Some(report) = self.viewer.report() {
            self.frames_at_rest += 1;
            context.request_repaint();
            // The layout takes a frame or two to settle.
            if self.frames_at_rest == 3 {
                println!("step {}, hash {}", report.step, report.hash);
                let outcome = self.outcome.clone();
                context.request_screenshot(move |image| drop(outcome.set(write_png(&path, &image))));
            }
        }
        if self.outcome.get().is_some() {
            context.send_viewport_cmd(ViewportCommand::Close);
        }
    }
}

fn write_png(path: &Path, image: &ColorImage) -> Result<(), Error> {
    let pixels: Vec<u8> = image.pixels().iter().flat_map(|pixel| [pixel.r(), pixel.g(), pixel.b()]).collect();
    write_atomically(path, |out| {
        let mut encoder = png::Encoder::new(out, image.width() as u32, image.height() as u32);
        encoder.set_color(png::ColorType::Rgb);
        let mut writer = encoder.write_header()?;
        Ok(writer.write_image_data(&pixels).and_then(|()| writer.finish())?)
    })
}

fn run(arguments: Arguments) -> Result<(), Error> {
    let Arguments { scene, set: overrides, backend, steps_per_frame, frames, screenshot } = arguments;
    // A mistake in a file is shown in the window, where it can be mended. A wrong name cannot be.
    if !scene.exists() && motes::Builtin::named(&scene.to_string_lossy()).is_err() {
        Scene::load(&scene)?;
    }
    if let Some(path) = &screenshot {
        if !path.extension().is_some_and(|end| end.eq_ignore_ascii_case("png")) {
            return Err(Error::input(format!("the screenshot's name, {}, must end in .png", path.display())));
        }
        check_output(path, Output::Picture, std::slice::from_ref(&scene))?;
    }
    let advice =
        format!("To draw a world without a window, use `motes run {} --png out.png`.", scene.display());
    let frames = frames.or(screenshot.as_ref().map(|_| 0));
    let steps_per_frame = steps_per_frame.or(frames.map(|_| 4));
    let (start, outcome) =
        (Start { scene: Some(scene), overrides, backend, steps_per_frame, frames }, Outcome::default());
    let wanted_screenshot = screenshot.is_some();
    let create = |context: &eframe::CreationContext<'_>| {
        let state = context.wgpu_render_state.as_ref().ok_or("there is no graphics device")?;
        let viewer = Viewer::new(&context.egui_ctx, state, start);
        Ok(Box::new(App { viewer, screenshot, frames_at_rest: 0, outcome: outcome.clone() })
            as Box<dyn eframe::App>)
    };
    eframe::run_native("Motes", options(), Box::new(create)).map_err(|error| {
        let cause = match error {
            eframe::Error::WinitEventLoop(_) => "there is no display".into(),
            other => other.to_string(),
        };
        Error::run(format!("cannot open a window: {cause}. {advice}"))
    })?;
    let closed_early = || {
        if wanted_screenshot { Err(Error::run("the window closed before the screenshot")) } else { Ok(()) }
    };
    outcome.get().cloned().unwrap_or_else(closed_early)
}

fn options() -> eframe::NativeOptions {
    let mut setup = WgpuSetupCreateNew::without_display_handle();
    setup.instance_descriptor.flags = wgpu::InstanceFlags::empty().with_env();
    // The simulation shares the device, and may need all that the adapter has.
    setup.device_descriptor = Arc::new(|adapter| wgpu::DeviceDescriptor {
        required_features: motes::wgpu_30::SharedDevice::features(adapter),
        required_limits: adapter.limits(),
        ..Default::default()
    });
    let viewport =
        egui::ViewportBuilder::default().with_inner_size([1280.0, 800.0]).with_min_inner_size([360.0, 480.0]);
    let mut options = eframe::NativeOptions {
        viewport: viewport.with_icon(egui::IconData::default()),
        ..Default::default()
    };
    options.wgpu_options.wgpu_setup = WgpuSetup::CreateNew(setup);
    options
}

pub fn main() -> ExitCode {
    match run(Arguments::parse()) {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            eprintln!("error: {error}");
            ExitCode::from(if error.kind() == ErrorKind::Input { 2 } else { 1 })
        }
    }
}
