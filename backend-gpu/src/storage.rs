//! One world's storage buffers, by the names that WGSL declares them under.

use std::collections::BTreeMap;
use std::ops::Range;

use crate::Error;
use crate::device::Session;
use crate::submission::Transfer;

#[derive(Debug, Default)]
pub struct Storage {
    buffers: BTreeMap<String, wgpu::Buffer>,
    /// What is still to reach the buffers. It goes before the next read or flush.
    pub pending: Vec<Transfer>,
}

impl Storage {
    /// Makes a buffer at least this large, and keeps what it holds. Says whether it had to be replaced.
    pub fn reserve(&mut self, session: &Session, name: &str, bytes: u64) -> Result<bool, Error> {
        let old = self.buffers.get(name);
        if old.is_some_and(|buffer| buffer.size() >= bytes) {
            return Ok(false);
        }
        let room = old.map_or(0, |buffer| buffer.size() / 2 * 3).clamp(256, session.limits.buffer);
        let usage = wgpu::BufferUsages::STORAGE | wgpu::BufferUsages::COPY_SRC;
        let buffer = session.buffer(name, bytes.max(room & !15).next_multiple_of(16), usage);
        session.check()?;
        self.pending.extend(old.map(|old| Transfer::copy(old, &buffer, old.size())));
        self.buffers.insert(name.into(), buffer);
        Ok(true)
    }

    pub fn get(&self, name: &str) -> &wgpu::Buffer {
        self.buffers.get(name).unwrap_or_else(|| panic!("no stage reserved the buffer {name}"))
    }

    /// Overwrites the items from `first` on.
    pub fn write<T: bytemuck::Pod>(
        &mut self,
        session: &Session,
        name: &str,
        first: usize,
        items: &[T],
    ) -> Result<(), Error> {
        if !items.is_empty() {
            let offset = (first * size_of::<T>()) as u64;
            self.pending.push(Transfer::upload(
                session,
                self.get(name),
                offset,
                bytemuck::cast_slice(items),
            )?);
        }
        Ok(())
    }

    pub fn copy(&mut self, from: &str, to: &str, bytes: u64) {
        self.pending.push(Transfer::copy(self.get(from), self.get(to), bytes));
    }

    /// Copies some bytes from an offset in one buffer to an offset in another.
    pub fn copy_part(&mut self, from: (&str, u64), to: (&str, u64), bytes: u64) {
        self.pending.push(Transfer::copy(self.get(from.0), self.get(to.0), bytes).between(from.1, to.1));
    }

    /// Waits until all that is pending has reached the buffers.
    pub async fn flush(&mut self, session: &Session<'_>) -> Result<(), Error> {
        session.transfer::<u32>(&self.pending, None).await?;
        self.pending.clear();
        Ok(())
    }

    /// The first `count` items.
    pub async fn read<T: bytemuck::Pod>(
        &mut self,
        session: &Session<'_>,
        name: &str,
        count: usize,
    ) -> Result<Vec<T>, Error> {
        self.read_part(session, name, 0..count).await
    }

    /// The items at some indices.
    pub async fn read_part<T: bytemuck::Pod>(
        &mut self,
        session: &Session<'_>,
        name: &str,
        indices: Range<usize>,
    ) -> Result<Vec<T>, Error> {
        if indices.is_empty() {
            return Ok(Vec::new());
        }
        let items = session.transfer(&self.pending, Some((self.get(name), indices))).await?;
        self.pending.clear();
        Ok(items)
    }
}
