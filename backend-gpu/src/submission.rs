//! Submissions that prove that they ran.
//!
//! A card may drop work and report success: wgpu does so for a command buffer that Metal aborted. So data goes
//! to the device only by copies within a submission, and the last of these writes a receipt for the host.

use std::ops::Range;
use std::sync::atomic::{AtomicU32, Ordering};

use futures_channel::oneshot;

use crate::Error;
use crate::device::{Device, Session};

/// How often work may be dropped before that is an error.
pub const MOST_TRIES: u32 = 3;

/// A number that no recent submission has used, so that stale memory cannot pass for a receipt. Never zero.
pub fn nonce() -> u32 {
    static NEXT: AtomicU32 = AtomicU32::new(1);
    NEXT.fetch_add(2, Ordering::Relaxed)
}

/// A copy from one buffer into another.
#[derive(Debug)]
pub struct Transfer {
    from: wgpu::Buffer,
    to: wgpu::Buffer,
    /// In each of the two.
    offsets: [u64; 2],
    bytes: u64,
}

impl Transfer {
    pub fn copy(from: &wgpu::Buffer, to: &wgpu::Buffer, bytes: u64) -> Self {
        Self { from: from.clone(), to: to.clone(), offsets: [0; 2], bytes }
    }

    pub fn between(self, from: u64, to: u64) -> Self {
        Self { offsets: [from, to], ..self }
    }

    /// From the host. There must be some data.
    pub fn upload(device: &Device, to: &wgpu::Buffer, offset: u64, data: &[u8]) -> Result<Self, Error> {
        let bytes = data.len() as u64;
        let from = device.raw.create_buffer(&wgpu::BufferDescriptor {
            label: Some("upload"),
            size: bytes,
            usage: wgpu::BufferUsages::MAP_WRITE | wgpu::BufferUsages::COPY_SRC,
            mapped_at_creation: true,
        });
        from.get_mapped_range_mut(..).map_err(|error| device.failed(error))?.copy_from_slice(data);
        from.unmap();
        Ok(Self { from, to: to.clone(), offsets: [0, offset], bytes })
    }

    pub fn record(&self, encoder: &mut wgpu::CommandEncoder) {
        encoder.copy_buffer_to_buffer(&self.from, self.offsets[0], &self.to, self.offsets[1], self.bytes);
    }
}

impl Session<'_> {
    /// Runs some commands, then reads some items of a buffer. `None` if the work was dropped.
    pub async fn submit<T: bytemuck::Pod>(
        &self,
        record: impl FnOnce(&mut wgpu::CommandEncoder),
        read: Option<(&wgpu::Buffer, Range<usize>)>,
    ) -> Result<Option<Vec<T>>, Error> {
        let count = read.as_ref().map_or(0, |(_, indices)| indices.len());
        let (bytes, receipt) = (count * size_of::<T>(), nonce().to_ne_bytes());
        let staging = self.buffer("staging", bytes as u64 + 16, wgpu::BufferUsages::MAP_READ);
        let mut encoder = self.raw.create_command_encoder(&Default::default());
        record(&mut encoder);
        if let Some((buffer, indices)) = read {
            let start = (indices.start * size_of::<T>()) as u64;
            Transfer::copy(buffer, &staging, bytes as u64).between(start, 0).record(&mut encoder);
        }
        Transfer::upload(self, &staging, bytes as u64, &receipt)?.record(&mut encoder);
        self.queue.submit([encoder.finish()]);

        let (sender, mapped) = oneshot::channel();
        staging.map_async(wgpu::MapMode::Read, .., move |result| drop(sender.send(result)));
        let waited = self.wait();
        self.check().and(waited)?;
        mapped.await.map_err(|error| self.failed(error))?.map_err(|error| self.failed(error))?;
        let view = staging.get_mapped_range(..).map_err(|error| self.failed(error))?;
        let mut items = vec![T::zeroed(); count];
        bytemuck::cast_slice_mut(&mut items).copy_from_slice(&view[..bytes]);
        Ok(view[bytes..].starts_with(&receipt).then_some(items))
    }

    /// Makes some transfers and reads a buffer, again if need be. They must be safe to repeat.
    pub async fn transfer<T: bytemuck::Pod>(
        &self,
        transfers: &[Transfer],
        read: Option<(&wgpu::Buffer, Range<usize>)>,
    ) -> Result<Vec<T>, Error> {
        for _ in 0..MOST_TRIES {
            let record = |encoder: &mut _| transfers.iter().for_each(|transfer| transfer.record(encoder));
            if let Some(items) = self.submit(record, read.clone()).await? {
                return Ok(items);
            }
        }
        Err(Error::WorkDropped)
    }
}
