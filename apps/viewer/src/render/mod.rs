//! Draws the bodies into a texture. Nothing here looks at any one of them.

mod pipelines;
mod supply;

use std::f64::consts::PI;

use bytemuck::{Pod, Zeroable};
use eframe::egui::TextureId;
use eframe::egui_wgpu::RenderState;
use motes::picture::{Colouring, View};
use wgpu::util::DeviceExt;

use self::pipelines::{CROWD_DIVISOR, Pipelines, Targets, bind};
use self::supply::Supply;
use crate::camera::Camera;
use crate::worker::platform::Machine;
use crate::worker::{Scales, Shown};

/// The radius in pixels from which `bodies.wgsl` begins to draw crisp shapes.
const CRISP_FROM: f64 = 1.5;

/// The twin of `Look` in `look.wgsl`.
#[derive(Clone, Copy, PartialEq, Pod, Zeroable)]
#[repr(C)]
struct Uniforms {
    right: [f32; 3],
    scale: f32,
    up: [f32; 3],
    least_radius: f32,
    toward: [f32; 3],
    gain: f32,
    center: [f32; 3],
    blur: f32,
    size: [f32; 2],
    speeds: [f32; 2],
    log_masses: [f32; 2],
    crowd_weight: f32,
    streak_time: f32,
    colouring: u32,
    is_flat: u32,
    trail_fade: f32,
    glow: f32,
    lead: [f32; 4],
}

/// All that a picture is made from.
#[derive(Clone, Copy)]
pub struct Subject<'a> {
    pub shown: &'a Shown,
    pub camera: &'a Camera,
    pub view: &'a View,
    pub scales: &'a Scales,
    pub pixels_per_point: f32,
    /// How long bodies have coasted since the last step, in a world that takes less than one a frame.
    pub lead: f64,
}

/// From 1 for a few bodies to 0 for a crowd.
fn fewness(count: u32) -> f64 {
    (1.0 - (f64::from(count) / 150.0).max(1.0).log10()).max(0.0)
}

/// The radius in pixels of a body that has none. A charged one is 1.3 times that.
pub fn least_radius(count: u32, camera: &Camera, pixels_per_point: f32) -> f64 {
    let pixels = f64::from(pixels_per_point);
    let roominess = f64::from(camera.rect.width() / 700.0).clamp(0.55, 1.0);
    pixels.sqrt() * 0.7 + pixels * 3.6 * fewness(count) * roominess
}

impl Subject<'_> {
    fn uniforms(&self, size: [u32; 2]) -> Uniforms {
        let Self { shown, camera, view, scales, .. } = *self;
        let (count, pixels) = (shown.drawing.count(), f64::from(self.pixels_per_point));
        let [right, up, toward] = camera.screen_axes().map(|axis| axis.as_vec3().to_array());
        let scale = camera.scale * pixels;
        let (few, least_radius) = (fewness(count), least_radius(count, camera, self.pixels_per_point));
        // The crowding is smoothed over a few neighbours, and the light of the thinner parts is the same
        // however many bodies there are.
        let spacing = scales.spacing * scale;
        let blur = (2.5 * spacing).clamp(2.5 * f64::from(CROWD_DIVISOR), 160.0);
        let per_body = |radius: f64| 3.0 * spacing.min(blur / 2.5).powi(2) / (PI * radius * radius);
        let colouring = [
            Colouring::Speed,
            Colouring::Mass,
            Colouring::Charge,
            Colouring::Clump,
            Colouring::Spin,
            Colouring::Kind,
        ];
        Uniforms {
            right,
            scale: scale as f32,
            up,
            least_radius: least_radius as f32,
            toward,
            gain: (view.exposure * (0.18 * per_body(least_radius + 0.6)).clamp(0.02, 1.5).max(1.5 * few))
                as f32,
            center: camera.center.as_vec3().to_array(),
            blur: blur as f32,
            size: size.map(|side| side as f32),
            speeds: scales.speeds.map(|speed| speed as f32),
            log_masses: scales.masses.map(|mass| mass.ln() as f32),
            crowd_weight: per_body(blur) as f32,
            streak_time: 0.0,
            colouring: (1..)
                .zip(colouring)
                .find(|&(_, kind)| kind == view.colour)
                .map_or(0, |(code, _)| code),
            is_flat: camera.flat.into(),
            trail_fade: if view.trails > 0 { (-2.0 / view.trails as f32).exp() } else { 0.0 },
            glow: if few > 0.0 { 0.0 } else { (0.045 * view.exposure) as f32 },
            lead: [self.lead as f32; 4],
        }
    }
}

pub struct Renderer {
    state: RenderState,
    supply: Supply,
    pipelines: Pipelines,
    uniforms: wgpu::Buffer,
    look: wgpu::BindGroup,
    targets: Targets,
    texture: TextureId,
    /// The serial and the look of what the texture shows.
    drawn: Option<(u64, Uniforms)>,
    /// The step and the camera of the newest part of the trails.
    trailed: Option<(u64, Camera)>,
}

impl Renderer {
    pub fn new(state: &RenderState, machine: &Machine) -> Self {
        let device = &state.device;
        let supply = Supply::new(device, machine);
        let pipelines = Pipelines::new(device, &supply);
        let uniforms = device.create_buffer_init(&wgpu::util::BufferInitDescriptor {
            label: Some("look"),
            contents: bytemuck::bytes_of(&Uniforms::zeroed()),
            usage: wgpu::BufferUsages::UNIFORM | wgpu::BufferUsages::COPY_DST,
        });
        let look = look_group(state, &pipelines, &uniforms, &[0]);
        let targets = Targets::new(device, &pipelines, [1, 1]);
        let texture = state.renderer.write().register_native_texture(
            device,
            &targets.picture,
            wgpu::FilterMode::Nearest,
        );
        Self {
            state: state.clone(),
            supply,
            pipelines,
            uniforms,
            look,
            targets,
            texture,
            drawn: None,
            trailed: None,
        }
    }

    pub fn set_clumps(&mut self, labels: &[u32]) {
        self.look = look_group(&self.state, &self.pipelines, &self.uniforms, labels);
        self.drawn = None;
    }

    pub fn clear_trails(&mut self) {
        (self.trailed, self.drawn) = (None, None);
    }

    /// Draws again only if something has changed.
    pub fn draw(&mut self, subject: Subject<'_>) -> TextureId {
        let Subject { shown, camera, view, .. } = subject;
        let largest = self.state.device.limits().max_texture_dimension_2d;
        let size = <[f32; 2]>::from(camera.rect.size() * subject.pixels_per_point);
        self.resize(size.map(|side| (side.round() as u32).clamp(1, largest)));
        let mut uniforms = subject.uniforms(self.targets.size);
        if self.drawn.replace((shown.serial, uniforms)) == Some((shown.serial, uniforms)) {
            return self.texture;
        }
        let last = std::mem::replace(&mut self.trailed, (view.trails > 0).then_some((shown.step, *camera)));
        let unbroken = last.filter(|&(_, old)| old == *camera && view.trails > 0);
        let steps = unbroken.and_then(|(step, _)| shown.step.checked_sub(step));
        uniforms.streak_time = (steps.unwrap_or(0) as f64 * shown.settings.dt) as f32;
        self.state.queue.write_buffer(&self.uniforms, 0, bytemuck::bytes_of(&uniforms));
        // The scales are a little old, and bodies may have merged since.
        let widest = (2.0 * subject.scales.largest_radius * f64::from(uniforms.scale))
            .max(1.3 * f64::from(uniforms.least_radius));
        self.submit(shown, steps, subject.scales.has_boxes || widest > CRISP_FROM);
        self.texture
    }

    fn resize(&mut self, size: [u32; 2]) {
        if size != self.targets.size {
            let (device, filter) = (&self.state.device, wgpu::FilterMode::Nearest);
            self.targets = Targets::new(device, &self.pipelines, size);
            let mut renderer = self.state.renderer.write();
            renderer.update_egui_texture_from_wgpu_texture(
                device,
                &self.targets.picture,
                filter,
                self.texture,
            );
        }
    }

    /// `steps` is how far the world has gone since the trails were drawn, or `None` to clear them.
    fn submit(&self, shown: &Shown, steps: Option<u64>, any_crisp: bool) {
        let (pipelines, targets) = (&self.pipelines, &self.targets);
        let mut encoder = self.state.device.create_command_encoder(&Default::default());
        let mut begin = |view, clear: bool, depth: Option<&wgpu::TextureView>| {
            let store = wgpu::StoreOp::Store;
            let load = if clear { wgpu::LoadOp::Clear(wgpu::Color::TRANSPARENT) } else { wgpu::LoadOp::Load };
            let ops = wgpu::Operations { load, store };
            let descriptor = wgpu::RenderPassDescriptor {
                color_attachments: &[Some(wgpu::RenderPassColorAttachment {
                    view,
                    depth_slice: None,
                    resolve_target: None,
                    ops,
                })],
                depth_stencil_attachment: depth.map(|view| wgpu::RenderPassDepthStencilAttachment {
                    view,
                    depth_ops: Some(wgpu::Operations { load: wgpu::LoadOp::Clear(1.0), store }),
                    stencil_ops: None,
                }),
                ..Default::default()
            };
            let mut pass = encoder.begin_render_pass(&descriptor).forget_lifetime();
            pass.set_bind_group(0, &self.look, &[]);
            pass
        };
        let draw = |pass: &mut wgpu::RenderPass<'_>, pipeline, groups: &[&wgpu::BindGroup], count| {
            pass.set_pipeline(pipeline);
            (1..).zip(groups).for_each(|(index, &group)| pass.set_bind_group(index, group, &[]));
            pass.draw(0..4, 0..count);
        };
        let supplied = self.supply.group(&self.state, &shown.drawing);
        let (bodies, count) = ([&supplied, &targets.crowd.group], shown.drawing.count());
        draw(&mut begin(&targets.crowd.view, true, None), &pipelines.crowd, &bodies[..1], count);
        draw(&mut begin(&targets.light.view, true, None), &pipelines.light, &bodies, count);
        let mut trails = begin(&targets.trails.view, steps.is_none(), None);
        if steps.is_some_and(|steps| steps > 0) {
            draw(&mut trails, &pipelines.fade, &[], 1);
            draw(&mut trails, &pipelines.trail, &bodies, count);
        }
        drop(trails);
        let layers = [&targets.light.group, &targets.crowd.group, &targets.trails.group];
        draw(&mut begin(&targets.picture, true, None), &pipelines.tone, &layers, 1);
        if any_crisp {
            draw(&mut begin(&targets.picture, false, Some(&targets.depth)), &pipelines.crisp, &bodies, count);
        }
        self.state.queue.submit([encoder.finish()]);
    }
}

fn look_group(
    state: &RenderState,
    pipelines: &Pipelines,
    uniforms: &wgpu::Buffer,
    labels: &[u32],
) -> wgpu::BindGroup {
    let (device, labels) =
        (&state.device, supply::table(state, wgpu::TextureFormat::R32Uint, bytemuck::cast_slice(labels)));
    let (mag_filter, min_filter) = (wgpu::FilterMode::Linear, wgpu::FilterMode::Linear);
    let sampler =
        device.create_sampler(&wgpu::SamplerDescriptor { mag_filter, min_filter, ..Default::default() });
    let resources = [
        uniforms.as_entire_binding(),
        wgpu::BindingResource::TextureView(&labels),
        wgpu::BindingResource::Sampler(&sampler),
    ];
    bind(device, &pipelines.look_layout, resources)
}
