//! An open device and its compiled kernels, shared by every world on it.

use std::cell::Cell;
use std::collections::HashMap;
use std::fmt::Display;
use std::ops::Deref;
use std::panic::{self, AssertUnwindSafe};
use std::sync::atomic::AtomicBool;
use std::sync::{Arc, Mutex, OnceLock, PoisonError};
use std::thread::{self, ThreadId};

use crate::Error;
use crate::link::Kernel;
use crate::program::Frame;
use crate::shader::LANES;

/// The most storage buffers that a kernel may use, which is all that browsers allow.
pub const STORAGE_BUFFERS: usize = 8;

/// What the backend uses of an adapter's features, where it has them.
pub const FEATURES: wgpu::Features =
    wgpu::Features::TIMESTAMP_QUERY.union(wgpu::Features::MEMORY_DECORATION_COHERENT);

/// What an adapter allows, and how finely to divide work for it. None of it shows in a result.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Limits {
    /// The bytes of one storage buffer.
    pub buffer: u64,
    /// Workgroups along one axis of a dispatch.
    pub row: u32,
    /// Iterations of a kernel's main loop in one dispatch. Mesa silently ends all loops after 65,535 in total.
    pub iterations: u32,
    /// The most that one submission may [cost](crate::plan::Dispatch::cost), so that no watchdog sees a hang.
    pub submission: u64,
    /// Fewer threads than this finish no sooner, since the rest of the device idles.
    pub width: u32,
    /// Whether the lanes of a workgroup are sure to see each other's writes to a buffer after a barrier.
    pub coherent: bool,
    /// Whether the adapter runs on the CPU.
    pub software: bool,
}

impl Limits {
    fn of(adapter: &wgpu::Adapter, device: &wgpu::Device) -> Self {
        let (info, offered) = (adapter.get_info(), device.limits());
        let software = info.device_type == wgpu::DeviceType::Cpu;
        let cores = thread::available_parallelism().map_or(1, |cores| cores.get() as u32);
        // A buffer that is read back is followed by a receipt.
        let largest_buffer = offered.max_buffer_size - 256;
        Self {
            // Below 2 GiB, no kernel's arithmetic on indices can overflow.
            buffer: offered.max_storage_buffer_binding_size.min(largest_buffer).min(1 << 31),
            row: offered.max_compute_workgroups_per_dimension.min(65_535),
            iterations: 1 << 14,
            submission: if software { u64::from(cores) << 23 } else { 1 << 30 },
            width: if software { cores * LANES } else { 4096 },
            // Elsewhere a barrier is enough.
            coherent: has_coherent_attribute(device)
                || !matches!(info.backend, wgpu::Backend::Vulkan | wgpu::Backend::Gl),
            software,
        }
    }
}

fn has_coherent_attribute(device: &wgpu::Device) -> bool {
    device.features().contains(wgpu::Features::MEMORY_DECORATION_COHERENT)
}

thread_local! {
    /// Whether this thread is within [`Device::wait`].
    static WAITING: Cell<bool> = const { Cell::new(false) };
}

/// An open device.
#[derive(Debug)]
pub struct Device {
    pub raw: wgpu::Device,
    pub queue: wgpu::Queue,
    pub limits: Limits,
    /// The distance between the parts of a uniform buffer that are bound separately.
    pub uniform_stride: usize,
    pipelines: async_lock::Mutex<HashMap<Arc<str>, Pipeline>>,
    /// The first error of each thread, since a renderer may be using the device on another.
    failure: Arc<Mutex<HashMap<ThreadId, String>>>,
    lost: Arc<OnceLock<String>>,
}

/// A compiled kernel.
#[derive(Clone, Debug)]
pub struct Pipeline {
    pub raw: wgpu::ComputePipeline,
    pub layout: wgpu::BindGroupLayout,
    /// Whether it has been dispatched. Until then, a software driver has not finished compiling it.
    pub has_run: Arc<AtomicBool>,
}

/// Sole use of a device. That gives each error to the world that caused it, and keeps threads from timing out
/// on OpenGL's one context.
pub struct Session<'d> {
    device: &'d Device,
    pipelines: async_lock::MutexGuard<'d, HashMap<Arc<str>, Pipeline>>,
}

impl Device {
    pub async fn open(adapter: &wgpu::Adapter) -> Result<Self, String> {
        let descriptor = wgpu::DeviceDescriptor {
            label: Some("motes"),
            required_features: adapter.features() & FEATURES,
            required_limits: adapter.limits(),
            ..Default::default()
        };
        let (raw, queue) = adapter.request_device(&descriptor).await.map_err(|error| error.to_string())?;
        Ok(Self::adopt(adapter, raw, queue))
    }

    pub fn adopt(adapter: &wgpu::Adapter, raw: wgpu::Device, queue: wgpu::Queue) -> Self {
        let failure = Arc::new(Mutex::new(HashMap::new()));
        let lost = Arc::new(OnceLock::new());
        let (on_failure, on_loss) = (failure.clone(), lost.clone());
        raw.on_uncaptured_error(Arc::new(move |error: wgpu::Error| {
            let mut failures = on_failure.lock().unwrap_or_else(PoisonError::into_inner);
            failures.entry(thread::current().id()).or_insert(error.to_string());
        }));
        raw.set_device_lost_callback(move |reason, message| {
            on_loss.get_or_init(|| if message.is_empty() { format!("{reason:?}") } else { message });
            // wgpu is about to panic. Unwinding from here ends the wait without printing a panic's message.
            if WAITING.get() && reason == wgpu::DeviceLostReason::Unknown && cfg!(panic = "unwind") {
                panic::resume_unwind(Box::new(()));
            }
        });
        let limits = Limits::of(adapter, &raw);
        let uniform_stride =
            size_of::<Frame>().next_multiple_of(raw.limits().min_uniform_buffer_offset_alignment as usize);
        Self { raw, queue, limits, uniform_stride, pipelines: Default::default(), failure, lost }
    }

    pub fn take_failure(&self) -> Option<String> {
        self.failure.lock().unwrap_or_else(PoisonError::into_inner).remove(&thread::current().id())
    }

    pub fn is_lost(&self) -> bool {
        self.lost.get().is_some()
    }

    /// Reports whatever went wrong since the last check.
    pub fn check(&self) -> Result<(), Error> {
        match (self.take_failure(), self.lost.get()) {
            (_, Some(reason)) => Err(Error::Lost(reason.clone())),
            (Some(message), None) => Err(self.failed(message)),
            (None, None) => Ok(()),
        }
    }

    /// The error for a call that failed. Its real cause may be a loss, which only a wait brings to light.
    pub fn failed(&self, cause: impl Display) -> Error {
        let _ = self.wait();
        self.check().err().unwrap_or_else(|| Error::driver(cause))
    }

    /// On a host, blocks until all that was submitted is done. A browser gets there by itself.
    pub fn wait(&self) -> Result<(), Error> {
        if let Some(reason) = self.lost.get() {
            return Err(Error::Lost(reason.clone()));
        }
        WAITING.set(true);
        // wgpu has no error for a device that fails during a wait.
        let wait = || self.raw.poll(wgpu::PollType::wait_indefinitely());
        let waited = panic::catch_unwind(AssertUnwindSafe(wait));
        WAITING.set(false);
        match waited {
            Ok(polled) => polled.map(drop).map_err(Error::driver),
            Err(_) => Err(Error::Lost(self.lost.get_or_init(|| "a wait failed".into()).clone())),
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

    /// Waits for the device to be free.
    pub async fn session(&self) -> Session<'_> {
        Session { device: self, pipelines: self.pipelines.lock().await }
    }
}

impl Deref for Session<'_> {
    type Target = Device;

    fn deref(&self) -> &Device {
        self.device
    }
}

impl Session<'_> {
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
        let label = Some(&*kernel.entry);
        let layout =
            self.raw.create_bind_group_layout(&wgpu::BindGroupLayoutDescriptor { label, entries: &entries });
        kernel.save_if_asked()?;
        let source = wgpu::ShaderSource::Wgsl(kernel.source(has_coherent_attribute(&self.raw)).into());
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
        let pipeline = Pipeline { raw, layout, has_run: Arc::default() };
        self.pipelines.insert(kernel.text.clone(), pipeline.clone());
        Ok(pipeline)
    }

    /// How many compiled kernels contain some text.
    #[cfg(test)]
    pub fn kernels_with(&self, text: &str) -> usize {
        self.pipelines.keys().filter(|kernel| kernel.contains(text)).count()
    }
}
