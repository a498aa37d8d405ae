//! Finds adapters, and opens each once for the whole process.

use std::fmt;
use std::sync::Arc;

use async_lock::{Mutex, MutexGuard, OnceCell};

use crate::device::{Device, STORAGE_BUFFERS};
use crate::{Error, self_test};

/// How to open a [`Gpu`](crate::Gpu).
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Options {
    /// An index into [`adapters`](crate::adapters), or part of an adapter's name or API in any letter case. `None` takes the
    /// first that passes the self-test.
    pub device: Option<String>,
    /// A device of your own to run on. It is used in place of `device`.
    #[cfg(feature = "wgpu-30")]
    pub shared_device: Option<crate::draw::SharedDevice>,
}

/// A graphics card, or a driver that imitates one, behind one API. It prints as its name and API.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Adapter {
    /// What its driver calls it.
    pub name: String,
    /// "Vulkan", "Metal", "Direct3D 12" or "OpenGL".
    pub api: &'static str,
    /// The name and version of its driver, as far as the API tells them.
    pub driver: String,
    /// Whether it runs on the CPU.
    pub software: bool,
    /// Whether it gives the CPU's bits on edge values, or what it got wrong.
    pub self_test: Result<(), String>,
    /// Whether the self-test saw it take subnormal numbers as zero. No result depends on that.
    pub flushes_subnormals: bool,
}

impl Adapter {
    pub(crate) fn describe(adapter: &wgpu::Adapter) -> Self {
        let info = adapter.get_info();
        let api = match info.backend {
            wgpu::Backend::Vulkan => "Vulkan",
            wgpu::Backend::Metal => "Metal",
            wgpu::Backend::Dx12 => "Direct3D 12",
            wgpu::Backend::Gl => "OpenGL",
            wgpu::Backend::BrowserWebGpu => "WebGPU",
            other => other.to_str(),
        };
        let software = info.device_type == wgpu::DeviceType::Cpu;
        let driver = format!("{} {}", info.driver, info.driver_info).trim().into();
        Self { name: info.name, api, driver, software, self_test: Ok(()), flushes_subnormals: false }
    }
}

impl fmt::Display for Adapter {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} ({}{})", self.name, self.api, if self.software { ", software" } else { "" })
    }
}

/// Lists the adapters that can run compute shaders, real cards first, and tests each.
#[doc(hidden)]
pub async fn adapters_async() -> Vec<Adapter> {
    let mut adapters = Vec::new();
    for slot in slots().await.iter_mut() {
        let self_test = slot.shared().await.map(drop).map_err(|error| match error {
            Error::Refused { reason, .. } => reason,
            other => other.to_string(),
        });
        adapters.push(Adapter { self_test, ..slot.about.clone() });
    }
    adapters
}

/// The device that the options ask for.
pub(crate) async fn open(options: &Options) -> Result<(Adapter, Arc<Device>), Error> {
    #[cfg(feature = "wgpu-30")]
    if let Some(shared) = &options.shared_device {
        return shared.open().await;
    }
    let mut slots = slots().await;
    let available: Vec<String> = slots.iter().map(|slot| slot.about.to_string()).collect();
    let mut refusal = None;
    for index in matching(&available, options.device.as_deref()) {
        match slots[index].shared().await {
            Ok(device) => return Ok((slots[index].about.clone(), device)),
            Err(error) => refusal.get_or_insert(error),
        };
    }
    Err(refusal.unwrap_or(match &options.device {
        Some(wanted) if !available.is_empty() => Error::NoSuchAdapter { wanted: wanted.clone(), available },
        _ => Error::NoAdapter,
    }))
}

/// The places in a list of names that an index or a part of a name picks.
pub(crate) fn matching(names: &[String], wanted: Option<&str>) -> Vec<usize> {
    let wanted = wanted.unwrap_or_default().trim().to_lowercase();
    // A longer number is part of a name, such as "4090".
    match wanted.parse::<usize>() {
        Ok(index) if wanted.len() <= 2 => (index < names.len()).then_some(index).into_iter().collect(),
        _ => (0..names.len()).filter(|&index| names[index].to_lowercase().contains(&wanted)).collect(),
    }
}

async fn slots() -> MutexGuard<'static, Vec<Slot>> {
    static SLOTS: OnceCell<Mutex<Vec<Slot>>> = OnceCell::new();
    let slot = |adapter| Slot { about: Adapter::describe(&adapter), adapter, device: None };
    let find = async || Mutex::new(enumerate().await.into_iter().map(slot).collect());
    SLOTS.get_or_init(find).await.lock().await
}

struct Slot {
    about: Adapter,
    adapter: wgpu::Adapter,
    device: Option<Arc<Device>>,
}

impl Slot {
    async fn shared(&mut self) -> Result<Arc<Device>, Error> {
        if let Some(device) = self.device.as_ref().filter(|device| !device.is_lost()) {
            return Ok(device.clone());
        }
        let refused = |reason| Error::Refused { adapter: self.about.to_string(), reason };
        let device = Arc::new(Device::open(&self.adapter).await.map_err(refused)?);
        self.about = self_test::run(&device, &self.about).await?;
        Ok(self.device.insert(device).clone())
    }
}

/// The adapters of a new instance, best first.
pub(crate) async fn enumerate() -> Vec<wgpu::Adapter> {
    let mut descriptor = wgpu::InstanceDescriptor::new_without_display_handle();
    descriptor.flags = wgpu::InstanceFlags::empty();
    let instance = wgpu::Instance::new(descriptor.with_env());
    let mut adapters = instance.enumerate_adapters(wgpu::Backends::all()).await;
    adapters.retain(can_compute);
    adapters.sort_by_key(|adapter| {
        let info = adapter.get_info();
        let kind = match info.device_type {
            wgpu::DeviceType::DiscreteGpu => 0,
            wgpu::DeviceType::IntegratedGpu => 1,
            wgpu::DeviceType::VirtualGpu | wgpu::DeviceType::Other => 2,
            wgpu::DeviceType::Cpu => 3,
        };
        (kind, info.backend == wgpu::Backend::Gl)
    });
    adapters
}

pub(crate) fn can_compute(adapter: &wgpu::Adapter) -> bool {
    adapter.get_downlevel_capabilities().flags.contains(wgpu::DownlevelFlags::COMPUTE_SHADERS)
        && adapter.limits().max_storage_buffers_per_shader_stage as usize >= STORAGE_BUFFERS
}
