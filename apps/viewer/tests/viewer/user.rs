//! A window without a screen, and the things that a user does to it.

use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use eframe::egui::accesskit::Role;
use eframe::egui::{Key, Modifiers, Pos2, vec2};
use eframe::egui_wgpu::{RenderState, WgpuSetup, WgpuSetupExisting};
use egui_kittest::Harness;
use egui_kittest::kittest::{NodeT, Queryable};
use motes::recording::{Recording, Session};
use motes::{BackendKind, Scene, State};
use motes_viewer::{Report, Start, Viewer};

pub struct User {
    pub window: Harness<'static, Option<Viewer>>,
    pub folder: tempfile::TempDir,
}

fn render_state() -> RenderState {
    let mut descriptor = wgpu::InstanceDescriptor::new_without_display_handle();
    (descriptor.backends, descriptor.flags) = (wgpu::Backends::PRIMARY, wgpu::InstanceFlags::empty());
    let instance = wgpu::Instance::new(descriptor);
    let adapter = pollster::block_on(instance.request_adapter(&Default::default())).unwrap();
    let descriptor = wgpu::DeviceDescriptor { required_limits: adapter.limits(), ..Default::default() };
    let (device, queue) = pollster::block_on(adapter.request_device(&descriptor)).unwrap();
    let wgpu_setup =
        WgpuSetup::Existing(WgpuSetupExisting { instance: instance.clone(), adapter, device, queue });
    let configuration = eframe::WgpuConfiguration { wgpu_setup, ..Default::default() };
    pollster::block_on(RenderState::create(&configuration, &instance, None, Default::default())).unwrap()
}

/// A scene on the CPU, paused at step 0.
pub fn start(scene: impl Into<PathBuf>, overrides: &[&str]) -> Start {
    let overrides = overrides.iter().map(|&text| text.into()).collect();
    Start {
        scene: Some(scene.into()),
        overrides,
        backend: BackendKind::Cpu,
        steps_per_frame: Some(4),
        frames: Some(0),
    }
}

impl User {
    /// Each frame waits for the simulation, so what a test does never depends on how fast that runs.
    pub fn new(start: Start) -> Self {
        Self::with_patience(start, true)
    }

    /// Frames go on while the simulation works, as in the program.
    pub fn impatient(start: Start) -> Self {
        Self::with_patience(start, false)
    }

    fn with_patience(start: Start, patient: bool) -> Self {
        let state = render_state();
        let frame = move |ui: &mut eframe::egui::Ui, viewer: &mut Option<Viewer>| {
            let viewer = viewer.get_or_insert_with(|| Viewer::new(ui.ctx(), &state, start.clone()));
            if patient {
                viewer.wait();
            }
            viewer.ui(ui);
            // A screen would hold the window back until the frame had been drawn.
            state.device.poll(wgpu::PollType::wait_indefinitely()).unwrap();
        };
        let window = Harness::builder().with_size([1100.0, 900.0]).with_step_dt(0.02).with_max_steps(2);
        Self { window: window.build_ui_state(frame, None), folder: tempfile::tempdir().unwrap() }
    }

    pub fn opens(scene: &str, overrides: &[&str]) -> Self {
        let mut user = Self::new(start(scene, overrides));
        user.rest();
        user
    }

    pub fn viewer(&self) -> &Viewer {
        self.window.state().as_ref().unwrap()
    }

    #[track_caller]
    pub fn wait_for<T>(&mut self, mut found: impl FnMut(&Self) -> Option<T>) -> T {
        let start = Instant::now();
        loop {
            self.window.step();
            if let Some(value) = found(self) {
                return value;
            }
            assert!(
                start.elapsed() < Duration::from_secs(240),
                "waited in vain: {:?}",
                self.viewer().problem()
            );
            std::thread::sleep(Duration::from_millis(5));
        }
    }

    /// Waits until nothing more is going to happen.
    #[track_caller]
    pub fn rest(&mut self) -> Report {
        self.wait_for(|user| {
            assert_eq!(user.viewer().problem(), None);
            user.viewer().report()
        })
    }

    /// The text on the screen that contains these words.
    pub fn reads(&self, words: &str) -> Option<String> {
        let node = self.window.query_all_by_label_contains(words).next()?.accesskit_node();
        node.label().or(node.value())
    }

    pub fn step(&self) -> u64 {
        let labels = self.window.query_all_by_role(Role::Label).filter_map(|node| node.value());
        labels.filter_map(|text| text.strip_prefix("step ")?.parse().ok()).next().unwrap()
    }

    #[track_caller]
    pub fn click(&mut self, label: &str) {
        // Something that has just appeared takes a frame to find its place.
        self.window.run_steps(2);
        self.window.get_by_label(label).click();
        self.window.run_steps(3);
    }

    /// Plays for at least this many steps.
    #[track_caller]
    pub fn play(&mut self, steps: u64) -> Report {
        let end = self.step() + steps;
        self.click("Play");
        self.wait_for(|user| (user.step() >= end).then_some(()));
        self.click("Pause");
        self.rest()
    }

    /// Types over what a number or a text holds.
    #[track_caller]
    pub fn fill(&mut self, label: &str, text: &str) {
        self.click(label);
        self.window.key_press_modifiers(Modifiers::COMMAND, Key::A);
        self.window.get_by_label(label).type_text(text);
        self.window.run_steps(2);
        self.window.key_press(Key::Enter);
        self.window.run_steps(3);
    }

    /// Picks a word from a list.
    #[track_caller]
    pub fn pick(&mut self, list: &str, word: &str) {
        self.click(list);
        self.click(word);
    }

    /// Uses a tool at a point of a scene, or from one point to another.
    #[track_caller]
    pub fn wield(&mut self, tool: &str, scene: &str, points: &[[f64; 2]]) {
        self.click(tool);
        match points.iter().map(|&point| self.place(scene, point)).collect::<Vec<_>>()[..] {
            [from, to] => self.drag(from, to, 0),
            ref taps => self.click_at(taps[0]),
        }
    }

    /// The number that follows some words on the screen.
    #[track_caller]
    pub fn number_after(&self, words: &str) -> f64 {
        self.reads(words).unwrap().split_once(words).unwrap().1.trim().parse().unwrap()
    }

    /// Drags a slider's handle to a share of its length.
    #[track_caller]
    pub fn slide(&mut self, label: &str, share: f32) {
        let rail = self.window.get_by_role_and_label(Role::Slider, label).rect();
        self.drag(rail.center(), rail.left_center() + vec2(share * rail.width(), 0.0), 0);
    }

    /// Drags, and holds on at the end for this many steps.
    pub fn drag(&mut self, from: Pos2, to: Pos2, steps: u64) {
        self.window.hover_at(from);
        self.window.drag_at(from);
        for part in 1..=6u8 {
            self.window.hover_at(from.lerp(to, f32::from(part) / 6.0));
            self.window.step();
        }
        let end = self.step() + steps;
        self.wait_for(|user| (steps == 0 || user.step() >= end).then_some(()));
        self.window.drop_at(to);
        self.window.run_steps(2);
    }

    pub fn click_at(&mut self, at: Pos2) {
        self.window.hover_at(at);
        self.window.drag_at(at);
        self.window.drop_at(at);
        self.window.run_steps(3);
    }

    /// Where a point of a built-in scene with a frame, or else a box arena, is on the screen.
    pub fn place(&self, scene: &str, [x, y]: [f64; 2]) -> Pos2 {
        let scene = Scene::load(if scene == "new" {
            concat!(env!("CARGO_MANIFEST_DIR"), "/src/new.toml")
        } else {
            scene
        })
        .unwrap();
        let (min, max) = match (scene.view().frame, scene.rules().arena.map(|arena| arena.shape)) {
            (Some(frame), _) => (frame.min, frame.max),
            (_, Some(motes::Shape::Box { min, max })) => {
                let margin = 0.04 * (max - min).max_element();
                (min.truncate() - margin, max.truncate() + margin)
            }
            _ => panic!("{} has no frame", scene.name()),
        };
        let (canvas, size, middle) = (self.window.get_by_label("World").rect(), max - min, min.midpoint(max));
        let scale = (f64::from(canvas.width()) / size.x).min(f64::from(canvas.height()) / size.y);
        canvas.center() + vec2(((x - middle.x) * scale) as f32, ((middle.y - y) * scale) as f32)
    }

    /// Opens an item of the Save menu, and types a path.
    #[track_caller]
    pub fn ask_to_save(&mut self, item: &str, path: &Path) {
        self.click("Save");
        self.click(item);
        self.window.key_press_modifiers(Modifiers::COMMAND, Key::A);
        self.window.get_by_label("File name").type_text(path.to_str().unwrap());
        self.window.run_steps(3);
    }

    #[track_caller]
    pub fn save(&mut self, item: &str, name: &str) -> PathBuf {
        let path = self.folder.path().join(name);
        self.ask_to_save(item, &path);
        self.click("Write");
        self.rest();
        self.click("Dismiss");
        path
    }

    /// Saves the recording, and replays it without a window to the hash on the screen.
    #[track_caller]
    pub fn replay(&mut self, backend: BackendKind) -> (Recording, Session, State) {
        let report = self.rest();
        std::fs::remove_file(self.folder.path().join("played.recording")).ok();
        let recording = Recording::read(self.save("Recording…", "played.recording")).unwrap();
        let mut session = Session::replay(&recording, backend).unwrap();
        session.step(recording.scene().steps()).unwrap();
        let state = session.simulation_mut().state().unwrap();
        assert!(self.reads(&format!("hash {} at step {}", state.hash(), report.step)).is_some());
        (recording, session, state)
    }
}
