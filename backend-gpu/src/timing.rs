//! Times the stages of a step on the device.

use std::time::Duration;

use crate::Error;
use crate::device::Session;

/// The time that the device spent in one stage of the step.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct StageTime {
    /// Such as "sort", "walk" or "contact". The names are for people, and may change.
    pub stage: &'static str,
    /// Summed over all steps since timing began.
    pub time: Duration,
}

/// Adds to the total of a stage.
pub fn add(totals: &mut Vec<StageTime>, new: StageTime) {
    match totals.iter_mut().find(|total| total.stage == new.stage) {
        Some(total) => total.time += new.time,
        None => totals.push(new),
    }
}

/// The timestamps round one compute pass.
pub struct Stopwatch {
    queries: wgpu::QuerySet,
    ticks: wgpu::Buffer,
}

impl Stopwatch {
    pub fn new(session: &Session) -> Self {
        let descriptor = wgpu::QuerySetDescriptor { label: None, ty: wgpu::QueryType::Timestamp, count: 2 };
        let usage = wgpu::BufferUsages::QUERY_RESOLVE | wgpu::BufferUsages::COPY_SRC;
        Self { queries: session.raw.create_query_set(&descriptor), ticks: session.buffer("ticks", 16, usage) }
    }

    pub fn writes(&self) -> wgpu::ComputePassTimestampWrites<'_> {
        wgpu::ComputePassTimestampWrites {
            query_set: &self.queries,
            beginning_of_pass_write_index: Some(0),
            end_of_pass_write_index: Some(1),
        }
    }

    /// To follow the pass.
    pub fn resolve(&self, encoder: &mut wgpu::CommandEncoder) {
        encoder.resolve_query_set(&self.queries, 0..2, &self.ticks, 0);
    }

    pub async fn read(&self, session: &Session<'_>) -> Result<Duration, Error> {
        let ticks: Vec<u64> = session.transfer(&[], Some((&self.ticks, 0..2))).await?;
        let tick = f64::from(session.queue.get_timestamp_period());
        Ok(Duration::from_nanos((ticks[1].saturating_sub(ticks[0]) as f64 * tick) as u64))
    }
}
