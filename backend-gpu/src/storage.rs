//! One world's storage buffers, by the names that WGSL declares them under.

use std::collections::BTreeMap;

use crate::Error;
use crate::device::Session;

#[derive(Debug, Default)]
pub struct Storage(BTreeMap<String, wgpu::Buffer>);

impl Storage {
    /// Makes a buffer at least this large, and keeps what it holds. Says whether it had to be replaced.
    pub fn reserve(&mut self, session: &Session, name: &str, bytes: u64) -> Result<bool, Error> {
        let old = self.0.get(name);
        if old.is_some_and(|buffer| buffer.size() >= bytes) {
            return Ok(false);
        }
        let room = old.map_or(0, |buffer| buffer.size() / 2 * 3).clamp(256, session.limits.buffer);
        let usage = wgpu::BufferUsages::STORAGE | wgpu::BufferUsages::COPY_SRC;
        let buffer = session.buffer(name, bytes.max(room & !15).next_multiple_of(16), usage);
        if let Some(old) = old {
            let mut encoder = session.encoder();
            encoder.copy_buffer_to_buffer(old, 0, &buffer, 0, old.size());
            session.queue.submit([encoder.finish()]);
        }
        session.check()?;
        self.0.insert(name.into(), buffer);
        Ok(true)
    }

    pub fn get(&self, name: &str) -> &wgpu::Buffer {
        self.0.get(name).unwrap_or_else(|| panic!("no stage reserved the buffer {name}"))
    }

    /// Overwrites the items from `first` on, before the next work runs.
    pub fn write<T: bytemuck::Pod>(&self, session: &Session, name: &str, first: usize, items: &[T]) {
        session.queue.write_buffer(
            self.get(name),
            (first * size_of::<T>()) as u64,
            bytemuck::cast_slice(items),
        );
    }

    /// The first `count` items.
    pub fn read<T: bytemuck::Pod>(
        &self,
        session: &Session,
        name: &str,
        count: usize,
    ) -> Result<Vec<T>, Error> {
        session.read(session.encoder(), self.get(name), count)
    }
}
