//! The render pipelines, and the textures that they draw into.

use wgpu::{BlendFactor, BlendOperation, TextureFormat};

use super::supply::{Supply, WORDS};

/// Light adds up far past white before it is toned.
const LIGHT: TextureFormat = TextureFormat::Rgba16Float;
const PICTURE: TextureFormat = TextureFormat::Rgba8Unorm;
const DEPTH: TextureFormat = TextureFormat::Depth32Float;
/// The crowding is kept at this fraction of the screen's width.
pub const CROWD_DIVISOR: u32 = 4;

pub struct Pipelines {
    pub look_layout: wgpu::BindGroupLayout,
    texture_layout: wgpu::BindGroupLayout,
    pub crowd: wgpu::RenderPipeline,
    pub light: wgpu::RenderPipeline,
    pub fade: wgpu::RenderPipeline,
    pub trail: wgpu::RenderPipeline,
    pub tone: wgpu::RenderPipeline,
    pub crisp: wgpu::RenderPipeline,
}

impl Pipelines {
    pub fn new(device: &wgpu::Device, supply: &Supply) -> Self {
        let layout = |types: &[_]| layout(device, types);
        let buffer = |ty| wgpu::BindingType::Buffer { ty, has_dynamic_offset: false, min_binding_size: None };
        let look = layout(&[
            buffer(wgpu::BufferBindingType::Uniform),
            WORDS,
            wgpu::BindingType::Sampler(wgpu::SamplerBindingType::Filtering),
        ]);
        let texture = layout(&[wgpu::BindingType::Texture {
            sample_type: wgpu::TextureSampleType::Float { filterable: true },
            view_dimension: wgpu::TextureViewDimension::D2,
            multisampled: false,
        }]);
        let module = |text: &str| {
            let source = wgpu::ShaderSource::Wgsl([include_str!("look.wgsl"), text].concat().into());
            device.create_shader_module(wgpu::ShaderModuleDescriptor { label: None, source })
        };
        let of_bodies = module(&(supply.wgsl.clone() + include_str!("bodies.wgsl")));
        let of_screen = module(include_str!("screen.wgsl"));
        let body_groups = [Some(&look), Some(&supply.layout), Some(&texture)];
        let screen_groups = [Some(&look), Some(&texture), Some(&texture), Some(&texture)];
        let bodies = |vertex, fragment, groups: usize, format, blend| {
            pipeline(device, &of_bodies, [vertex, fragment], &body_groups[..groups], format, blend)
        };
        let screen = |fragment, groups: usize, format, blend| {
            pipeline(device, &of_screen, ["screen_vertex", fragment], &screen_groups[..groups], format, blend)
        };
        let blend =
            |src_factor, dst_factor, operation| wgpu::BlendComponent { src_factor, dst_factor, operation };
        let [add, brighter] = [BlendOperation::Add, BlendOperation::Max]
            .map(|how| blend(BlendFactor::One, BlendFactor::One, how));
        Self {
            crowd: bodies("crowd_vertex", "soft_fragment", 2, LIGHT, add),
            light: bodies("light_vertex", "soft_fragment", 3, LIGHT, add),
            fade: screen(
                "fade_fragment",
                1,
                LIGHT,
                blend(BlendFactor::Zero, BlendFactor::Src, BlendOperation::Add),
            ),
            trail: bodies("trail_vertex", "trail_fragment", 3, LIGHT, brighter),
            tone: screen("tone_fragment", 4, PICTURE, wgpu::BlendComponent::REPLACE),
            crisp: bodies("crisp_vertex", "crisp_fragment", 3, PICTURE, wgpu::BlendComponent::OVER),
            look_layout: look,
            texture_layout: texture,
        }
    }
}

fn pipeline(
    device: &wgpu::Device,
    module: &wgpu::ShaderModule,
    [vertex, fragment]: [&str; 2],
    bind_group_layouts: &[Option<&wgpu::BindGroupLayout>],
    format: TextureFormat,
    blend: wgpu::BlendComponent,
) -> wgpu::RenderPipeline {
    let label = Some(fragment);
    let layout = device.create_pipeline_layout(&wgpu::PipelineLayoutDescriptor {
        label,
        bind_group_layouts,
        immediate_size: 0,
    });
    let blend = Some(wgpu::BlendState { color: blend, alpha: blend });
    device.create_render_pipeline(&wgpu::RenderPipelineDescriptor {
        label,
        layout: Some(&layout),
        vertex: wgpu::VertexState {
            module,
            entry_point: Some(vertex),
            compilation_options: Default::default(),
            buffers: &[],
        },
        primitive: wgpu::PrimitiveState {
            topology: wgpu::PrimitiveTopology::TriangleStrip,
            ..Default::default()
        },
        depth_stencil: (fragment == "crisp_fragment").then(|| wgpu::DepthStencilState {
            format: DEPTH,
            depth_write_enabled: Some(true),
            depth_compare: Some(wgpu::CompareFunction::LessEqual),
            stencil: Default::default(),
            bias: Default::default(),
        }),
        multisample: Default::default(),
        fragment: Some(wgpu::FragmentState {
            module,
            entry_point: Some(fragment),
            compilation_options: Default::default(),
            targets: &[Some(wgpu::ColorTargetState { format, blend, write_mask: wgpu::ColorWrites::ALL })],
        }),
        multiview_mask: None,
        cache: None,
    })
}

/// A texture that one pass draws and a later one reads.
pub struct Layer {
    pub view: wgpu::TextureView,
    pub group: wgpu::BindGroup,
}

pub struct Targets {
    pub size: [u32; 2],
    pub crowd: Layer,
    pub light: Layer,
    pub trails: Layer,
    pub picture: wgpu::TextureView,
    pub depth: wgpu::TextureView,
}

impl Targets {
    pub fn new(device: &wgpu::Device, pipelines: &Pipelines, size: [u32; 2]) -> Self {
        let view = |format, divisor| {
            let usage = wgpu::TextureUsages::RENDER_ATTACHMENT | wgpu::TextureUsages::TEXTURE_BINDING;
            let descriptor = texture(format, size.map(|side| side.div_ceil(divisor)), usage);
            device.create_texture(&descriptor).create_view(&Default::default())
        };
        let [crowd, light, trails] = [CROWD_DIVISOR, 1, 1].map(|divisor| {
            let view = view(LIGHT, divisor);
            let group = bind(device, &pipelines.texture_layout, [wgpu::BindingResource::TextureView(&view)]);
            Layer { view, group }
        });
        Self { size, crowd, light, trails, picture: view(PICTURE, 1), depth: view(DEPTH, 1) }
    }
}

pub fn bind<const N: usize>(
    device: &wgpu::Device,
    layout: &wgpu::BindGroupLayout,
    resources: [wgpu::BindingResource<'_>; N],
) -> wgpu::BindGroup {
    let entries: Vec<_> =
        (0..).zip(resources).map(|(binding, resource)| wgpu::BindGroupEntry { binding, resource }).collect();
    device.create_bind_group(&wgpu::BindGroupDescriptor { label: None, layout, entries: &entries })
}

pub fn layout(device: &wgpu::Device, types: &[wgpu::BindingType]) -> wgpu::BindGroupLayout {
    let visibility = wgpu::ShaderStages::VERTEX_FRAGMENT;
    let entry = |(binding, &ty)| wgpu::BindGroupLayoutEntry { binding, visibility, ty, count: None };
    let entries: Vec<_> = (0..).zip(types).map(entry).collect();
    device.create_bind_group_layout(&wgpu::BindGroupLayoutDescriptor { label: None, entries: &entries })
}

pub fn texture(
    format: TextureFormat,
    [width, height]: [u32; 2],
    usage: wgpu::TextureUsages,
) -> wgpu::TextureDescriptor<'static> {
    wgpu::TextureDescriptor {
        label: None,
        size: wgpu::Extent3d { width, height, depth_or_array_layers: 1 },
        mip_level_count: 1,
        sample_count: 1,
        dimension: wgpu::TextureDimension::D2,
        format,
        usage,
        view_formats: &[],
    }
}
