//! How the bodies, and tables about them, reach the shaders.

use eframe::egui_wgpu::RenderState;
use wgpu::util::DeviceExt;

use crate::worker::platform::{Drawing, Machine};

pub const WORDS: wgpu::BindingType = wgpu::BindingType::Texture {
    sample_type: wgpu::TextureSampleType::Uint,
    view_dimension: wgpu::TextureViewDimension::D2,
    multisampled: false,
};

/// An array as the rows of a texture. Every device takes this width.
pub fn table(state: &RenderState, format: wgpu::TextureFormat, bytes: &[u8]) -> wgpu::TextureView {
    const WIDTH: u32 = 2048;
    let row = (WIDTH * format.block_copy_size(None).unwrap_or(4)) as usize;
    let mut padded = bytes.to_vec();
    padded.resize(bytes.len().max(1).next_multiple_of(row), 0);
    let size = [WIDTH, (padded.len() / row) as u32];
    let descriptor = super::pipelines::texture(format, size, wgpu::TextureUsages::TEXTURE_BINDING);
    let texture =
        state.device.create_texture_with_data(&state.queue, &descriptor, Default::default(), &padded);
    texture.create_view(&Default::default())
}

/// Bind group 1 of `bodies.wgsl`.
pub struct Supply {
    pub layout: wgpu::BindGroupLayout,
    pub wgsl: String,
}

#[cfg(not(target_family = "wasm"))]
impl Supply {
    pub fn new(_: &wgpu::Device, machine: &Machine) -> Self {
        Self { layout: machine.drawing_layout().clone(), wgsl: Drawing::wgsl(1) }
    }

    pub fn group(&self, _: &RenderState, drawing: &Drawing) -> wgpu::BindGroup {
        drawing.bind_group().clone()
    }
}

#[cfg(target_family = "wasm")]
impl Supply {
    pub fn new(device: &wgpu::Device, _: &Machine) -> Self {
        let wgsl = [motes_gpu::DRAWN_BODY, include_str!("texels.wgsl")].concat();
        Self { layout: super::pipelines::layout(device, &[WORDS]), wgsl }
    }

    pub fn group(&self, state: &RenderState, drawing: &Drawing) -> wgpu::BindGroup {
        let view = table(state, wgpu::TextureFormat::Rgba32Uint, &drawing.0);
        super::pipelines::bind(&state.device, &self.layout, [wgpu::BindingResource::TextureView(&view)])
    }
}
