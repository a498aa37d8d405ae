//! Drawing bodies with a renderer of your own, on `wgpu` 30. Only this module shows `wgpu` types.

use std::sync::Arc;

use async_lock::OnceCell;
use motes_core::Body;

use crate::device::{self, Device};
use crate::stages::bodies::{self, COLUMN_BYTES, COLUMNS};
use crate::{Adapter, Error, Gpu, adapter, self_test};

/// Your program's device, lent to the GPU backend so that you can draw from its buffers.
///
/// It takes over the device's handlers of errors and of loss: see [`take_error`](Self::take_error). Ask for
/// the adapter's own limits when you open the device, as they bound the size of a world, and for
/// [`features`](Self::features).
#[derive(Clone, Debug)]
pub struct SharedDevice(Arc<Shared>);

#[derive(Debug)]
struct Shared {
    about: Adapter,
    device: Arc<Device>,
    layout: wgpu::BindGroupLayout,
    can_compute: bool,
    /// What the self-test found, once a world has needed the device and it has passed.
    tested: OnceCell<Adapter>,
}

impl PartialEq for SharedDevice {
    fn eq(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.0, &other.0)
    }
}

impl Eq for SharedDevice {}

impl SharedDevice {
    /// Shares a device. It needs storage buffers in vertex shaders.
    pub fn new(adapter: &wgpu::Adapter, device: &wgpu::Device, queue: &wgpu::Queue) -> Self {
        let ty = wgpu::BufferBindingType::Storage { read_only: true };
        let entries = [0, 1].map(|binding| wgpu::BindGroupLayoutEntry {
            binding,
            visibility: wgpu::ShaderStages::VERTEX_FRAGMENT | wgpu::ShaderStages::COMPUTE,
            ty: wgpu::BindingType::Buffer { ty, has_dynamic_offset: false, min_binding_size: None },
            count: None,
        });
        let device = Arc::new(Device::adopt(adapter, device.clone(), queue.clone()));
        let descriptor = wgpu::BindGroupLayoutDescriptor { label: Some("motes"), entries: &entries };
        let layout = device.raw.create_bind_group_layout(&descriptor);
        let (about, can_compute) = (Adapter::describe(adapter), adapter::can_compute(adapter));
        Self(Arc::new(Shared { about, device, layout, can_compute, tested: OnceCell::new() }))
    }

    /// The features of an adapter that the backend can use. Without them the results are the same, but stages
    /// cannot be timed, and on Vulkan and OpenGL a large pile of solids gets a single thread.
    pub fn features(adapter: &wgpu::Adapter) -> wgpu::Features {
        adapter.features() & device::FEATURES
    }

    /// The layout of every [`Drawing::bind_group`] on this device, for your pipelines.
    pub fn drawing_layout(&self) -> &wgpu::BindGroupLayout {
        &self.0.layout
    }

    /// The first error that this thread's own use of the device has raised since the last call.
    pub fn take_error(&self) -> Option<String> {
        self.0.device.take_failure()
    }

    pub(crate) async fn open(&self) -> Result<(Adapter, Arc<Device>), Error> {
        let Shared { about, device, can_compute, tested, .. } = &*self.0;
        if !can_compute {
            let reason = "it cannot run the compute shaders".into();
            return Err(Error::Refused { adapter: about.to_string(), reason });
        }
        Ok((tested.get_or_try_init(|| self_test::run(device, about)).await?.clone(), device.clone()))
    }

    fn bind(&self, columns: [(&wgpu::Buffer, u64); 2]) -> wgpu::BindGroup {
        let entries = [0, 1].map(|binding| {
            let (buffer, offset) = columns[binding as usize];
            let resource = wgpu::BindingResource::Buffer(wgpu::BufferBinding { buffer, offset, size: None });
            wgpu::BindGroupEntry { binding, resource }
        });
        let layout = &self.0.layout;
        self.0.device.raw.create_bind_group(&wgpu::BindGroupDescriptor {
            label: None,
            layout,
            entries: &entries,
        })
    }

    /// A buffer with both columns for this many bodies, one after the other.
    fn room_for(&self, capacity: usize) -> wgpu::Buffer {
        let usage = wgpu::BufferUsages::STORAGE;
        self.0.device.buffer("drawing", 2 * capacity as u64 * COLUMN_BYTES, usage)
    }
}

/// Bodies where a shader can read them, in id order and in `f32`. Copies are cheap and share the storage.
#[derive(Clone, Debug)]
pub struct Drawing {
    device: SharedDevice,
    /// For bodies that are not on the device already.
    buffer: wgpu::Buffer,
    bind_group: wgpu::BindGroup,
    count: u32,
    uploads: u64,
}

impl Drawing {
    /// Room for a multiple of this many bodies starts the second column where any device can bind it.
    const ALIGNMENT: usize = 256 / COLUMN_BYTES as usize;

    /// No bodies.
    pub fn new(device: &SharedDevice) -> Self {
        let buffer = device.room_for(Self::ALIGNMENT);
        let bind_group = device.bind([(&buffer, 0); 2]);
        Self { device: device.clone(), buffer, bind_group, count: 0, uploads: 0 }
    }

    /// WGSL to put before your own. It takes bind group `group`, and defines
    /// `fn motes_body(index: u32) -> MotesBody`. That has `position`, `velocity` and `half` as `vec3<f32>`;
    /// `radius`, `mass`, `charge` and `turn` as `f32`; `id` and `kind` as `u32`; and `is_fixed: bool`. Other
    /// names that start with `motes` are private.
    pub fn wgsl(group: u32) -> String {
        let stored =
            include_str!("stages/bodies.wgsl").lines().filter_map(|line| line.strip_prefix("struct "));
        let own = include_str!("draw.wgsl").replace("GROUP", &group.to_string());
        stored
            .map(|rest| format!("struct MotesStored{rest}\n"))
            .chain([crate::DRAWN_BODY.into(), own])
            .collect()
    }

    /// What [`wgsl`](Self::wgsl) reads.
    pub fn bind_group(&self) -> &wgpu::BindGroup {
        &self.bind_group
    }

    /// How many bodies there are.
    pub fn count(&self) -> u32 {
        self.count
    }

    /// How many times bodies have been copied to the device for it.
    pub fn uploads(&self) -> u64 {
        self.uploads
    }

    /// Points it at a world's own buffers, with no copy. Says whether that world is on this device.
    pub fn borrow_from(&mut self, world: &Gpu) -> bool {
        let count = world.last_count();
        let shared = Arc::ptr_eq(&world.device, &self.device.0.device);
        if shared && count > 0 {
            self.bind_group = self.device.bind(COLUMNS.map(|name| (world.runner.storage.get(name), 0)));
        }
        self.count = if shared { count as u32 } else { self.count };
        shared
    }

    /// Copies the `count` bodies that `read` visits to the device, in one upload.
    ///
    /// # Errors
    ///
    /// Those of `read`; or, through `failed`, more bodies than the device can hold.
    #[doc(hidden)]
    pub fn upload<E>(
        &mut self,
        count: usize,
        read: impl FnOnce(&mut dyn FnMut(&Body)) -> Result<(), E>,
        failed: impl FnOnce(Error) -> E,
    ) -> Result<(), E> {
        let (device, width) = (&self.device.0.device, COLUMN_BYTES as usize);
        let fit = device.limits.buffer as usize / (2 * width) / Self::ALIGNMENT * Self::ALIGNMENT;
        if count > fit {
            return Err(failed(Error::TooManyBodies { bodies: count, fit }));
        }
        if (2 * count * width) as u64 > self.buffer.size() {
            self.buffer =
                self.device.room_for((count + count / 32).next_multiple_of(Self::ALIGNMENT).min(fit));
        }
        let second = self.buffer.size() as usize / 2;
        let mut bytes = vec![0; second + count * width];
        let (moving, traits) = bytes.split_at_mut(second);
        let mut places = moving.chunks_exact_mut(width).zip(traits.chunks_exact_mut(width));
        read(&mut |body| {
            if let Some((moving, traits)) = places.next() {
                bodies::pack_bytes(body, moving, traits);
            }
        })?;
        device.queue.write_buffer(&self.buffer, 0, &bytes);
        self.bind_group = self.device.bind([(&self.buffer, 0), (&self.buffer, second as u64)]);
        (self.count, self.uploads) = (count as u32, self.uploads + 1);
        device.check().map_err(failed)
    }
}
