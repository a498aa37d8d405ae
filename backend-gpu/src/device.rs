//! An open device and its compiled kernels, shared by every world on it.

use std::collections::HashMap;
use std::ops::Deref;
use std::sync::{Arc, Mutex, MutexGuard, OnceLock, PoisonError, mpsc};
use std::thread::{self, ThreadId};

use crate::Error;
use crate::link::Kernel;

/// The most storage buffers that a kernel may use, which is all that browsers allow.
pub const STORAGE_BUFFERS: usize = 8;

/// What an adapter allows, and how finely to divide work for it. None of it shows in a result.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Limits {
    /// The bytes of one storage buffer.
    pub buffer: u64,
    /// Workgroups along one axis of a dispatch.
    pub row: u32,
    /// Turns of a kernel's main loop in one dispatch. Mesa silently ends all loops after 65,535 in total.
    pub turns: u32,
    /// Whether the adapter runs on the CPU.
    pub software: bool,
}

/// An open device.
#[derive(Debug)]
pub struct Device {
    pub raw: wgpu::Device,
    pub queue: wgpu::Queue,
    pub limits: Limits,
    /// The distance between the parts of a uniform buffer that are bound separately.
    pub uniform_stride: usize,
    pipelines: Mutex<HashMap<Arc<str>, Pipeline>>,
    /// The first error of each thread, since a renderer may be using the device on another.
    failure: Arc<Mutex<HashMap<ThreadId, String>>>,
    lost: Arc<OnceLock<String>>,
}

/// A compiled kernel.
#[derive(Clone, Debug)]
pub struct Pipeline {
    pub raw: wgpu::ComputePipeline,
    pub layout: wgpu::BindGroupLayout,
}

/// One thread's turn at a device. Taking turns gives each error to the world that caused it, and keeps
/// threads from timing out on OpenGL's one context.
pub struct Session<'d> {
    device: &'d Device,
    pipelines: MutexGuard<'d, HashMap<Arc<str>, Pipeline>>,
}

impl Device {
    pub fn open(adapter: &wgpu::Adapter) -> Result<Self, String> {
        let (raw, queue) = pollster::block_on(adapter.request_device(&wgpu::DeviceDescriptor {
            label: Some("motes"),
            required_features: adapter.features() & wgpu::Features::TIMESTAMP_QUERY,
            required_limits: adapter.limits(),
            ..Default::default()
        }))
        .map_err(|error| error.to_string())?;
        Ok(Self::adopt(adapter, raw, queue))
    }

    pub fn adopt(adapter: &wgpu::Adapter, raw: wgpu::Device, queue: wgpu::Queue) -> Self {
        let offered = raw.limits();
        let failure = Arc::new(Mutex::new(HashMap::new()));
        let lost = Arc::new(OnceLock::new());
        let (on_failure, on_loss) = (failure.clone(), lost.clone());
        raw.on_uncaptured_error(Arc::new(move |error: wgpu::Error| {
            let mut failures = on_failure.lock().unwrap_or_else(PoisonError::into_inner);
            failures.entry(thread::current().id()).or_insert(error.to_string());
        }));
        raw.set_device_lost_callback(move |reason, message| {
            on_loss.get_or_init(|| if message.is_empty() { format!("{reason:?}") } else { message });
        });
        let limits = Limits {
            // Below 2 GiB, no kernel's arithmetic on indices can overflow.
            buffer: offered.max_storage_buffer_binding_size.min(offered.max_buffer_size).min(1 << 31),
            row: offered.max_compute_workgroups_per_dimension.min(65_535),
            turns: 1 << 14,
            software: adapter.get_info().device_type == wgpu::DeviceType::Cpu,
        };
        let uniform_stride = offered.min_uniform_buffer_offset_alignment.max(32) as usize;
        Self { raw, queue, limits, uniform_stride, pipelines: Mutex::default(), failure, lost }
    }

    pub fn take_failure(&self) -> Option<String> {
        self.failure.lock().unwrap_or_else(PoisonError::into_inner).remove(&thread::current().id())
    }

    pub fn is_lost(&self) -> bool {
        self.lost.get().is_some()
    }

    /// Waits for the device to be free.
    pub fn session(&self) -> Session<'_> {
        Session { device: self, pipelines: self.pipelines.lock().unwrap_or_else(PoisonError::into_inner) }
    }
}

impl Deref for Session<'_> {
    type Target = Device;

    fn deref(&self) -> &Device {
        self.device
    }
}

impl Session<'_> {
    /// Reports whatever went wrong since the last check.
    pub fn check(&self) -> Result<(), Error> {
        let failure = self.take_failure();
        match self.lost.get() {
            Some(reason) => Err(Error::Lost(reason.clone())),
            None => failure.map_or(Ok(()), |message| Err(Error::Driver(message))),
        }
    }

    /// A buffer of zeros, which can be copied to.
    pub fn buffer(&self, label: &str, size: u64, usage: wgpu::BufferUsages) -> wgpu::Buffer {
        let usage = usage | wgpu::BufferUsages::COPY_DST;
        self.raw.create_buffer(&wgpu::BufferDescriptor {
            label: Some(label),
            size,
            usage,
            mapped_at_creation: false,
        })
    }

    pub fn encoder(&self) -> wgpu::CommandEncoder {
        self.raw.create_command_encoder(&Default::default())
    }

    /// Runs what has been recorded, then reads the first `count` items of a buffer.
    pub fn read<T: bytemuck::Pod>(
        &self,
        mut encoder: wgpu::CommandEncoder,
        buffer: &wgpu::Buffer,
        count: usize,
    ) -> Result<Vec<T>, Error> {
        let bytes = count * size_of::<T>();
        let staging = self.buffer("staging", bytes.max(16) as u64, wgpu::BufferUsages::MAP_READ);
        encoder.copy_buffer_to_buffer(buffer, 0, &staging, 0, bytes as u64);
        self.queue.submit([encoder.finish()]);
        let (sender, receiver) = mpsc::channel();
        staging.map_async(wgpu::MapMode::Read, .., move |result| drop(sender.send(result)));
        let waited = self.raw.poll(wgpu::PollType::wait_indefinitely());
        self.check()?;
        let failed = |error: &dyn std::error::Error| Error::Driver(error.to_string());
        waited.map_err(|error| failed(&error))?;
        receiver.recv().map_err(|error| failed(&error))?.map_err(|error| failed(&error))?;
        let view = staging.get_mapped_range(..).map_err(|error| failed(&error))?;
        let mut items = vec![T::zeroed(); count];
        bytemuck::cast_slice_mut(&mut items).copy_from_slice(&view[..bytes]);
        Ok(items)
    }

    /// Compiles a kernel, unless one with the same text has been compiled before.
    pub fn pipeline(&mut self, kernel: &Kernel) -> Result<Pipeline, Error> {
        if let Some(pipeline) = self.pipelines.get(&kernel.text) {
            return Ok(pipeline.clone());
        }
        let storage = wgpu::BufferBindingType::Storage { read_only: false };
        let entry = |binding: usize| wgpu::BindGroupLayoutEntry {
            binding: binding as u32,
            visibility: wgpu::ShaderStages::COMPUTE,
            ty: wgpu::BindingType::Buffer {
                ty: if binding < Kernel::UNIFORMS { wgpu::BufferBindingType::Uniform } else { storage },
                has_dynamic_offset: binding == 0,
                min_binding_size: None,
            },
            count: None,
        };
        let entries: Vec<_> = (0..Kernel::UNIFORMS + kernel.buffers.len()).map(entry).collect();
        let label = Some(kernel.entry);
        let layout =
            self.raw.create_bind_group_layout(&wgpu::BindGroupLayoutDescriptor { label, entries: &entries });
        let source = wgpu::ShaderSource::Wgsl((*kernel.text).into());
        let raw = self.raw.create_compute_pipeline(&wgpu::ComputePipelineDescriptor {
            label,
            layout: Some(&self.raw.create_pipeline_layout(&wgpu::PipelineLayoutDescriptor {
                label,
                bind_group_layouts: &[Some(&layout)],
                immediate_size: 0,
            })),
            module: &self.raw.create_shader_module(wgpu::ShaderModuleDescriptor { label, source }),
            entry_point: Some("main"),
            compilation_options: wgpu::PipelineCompilationOptions {
                zero_initialize_workgroup_memory: false,
                ..Default::default()
            },
            cache: None,
        });
        self.check()?;
        let pipeline = Pipeline { raw, layout };
        self.pipelines.insert(kernel.text.clone(), pipeline.clone());
        Ok(pipeline)
    }

    /// How many compiled kernels contain some text.
    #[cfg(test)]
    pub fn kernels_with(&self, text: &str) -> usize {
        self.pipelines.keys().filter(|kernel| kernel.contains(text)).count()
    }
}
