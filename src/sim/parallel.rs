//! The compute pool. Work is split so that each piece writes only its own data.

use bevy::ecs::batching::BatchingStrategy;
use bevy::ecs::change_detection::ContiguousMut;
use bevy::ecs::prelude::*;
use bevy::ecs::query::{ArchetypeFilter, IterQueryData};
use bevy::tasks::{ComputeTaskPool, ParallelSlice, ParallelSliceMut, TaskPoolBuilder};

/// Below this many bodies, waking the pool costs more than it saves.
pub const FEW: usize = 2048;

/// Sizes the process's pool, unless it exists. Left to Bevy, two cores would get one compute thread.
pub fn use_threads(threads: Option<usize>) {
    ComputeTaskPool::get_or_init(|| {
        let threads = threads.unwrap_or_else(|| std::thread::available_parallelism().map_or(1, usize::from));
        TaskPoolBuilder::new().num_threads(threads).thread_name("compute".into()).build()
    });
}

#[inline]
pub fn each<D: IterQueryData, F: ArchetypeFilter>(
    query: &mut Query<D, F>,
    work: impl for<'w, 's> Fn(D::Item<'w, 's>) + Send + Sync + Clone,
) {
    if query.iter_mut().size_hint().1 < Some(FEW) {
        query.iter_mut().for_each(work);
    } else {
        query.par_iter_mut().batching_strategy(BatchingStrategy::new().batches_per_thread(4)).for_each(work);
    }
}

/// A table's column, `FEW` rows at a time. Change detection is bypassed.
pub fn pieces<T>(column: ContiguousMut<'_, T>) -> std::slice::ChunksMut<'_, T> {
    ContiguousMut::bypass_change_detection_split(column).0.chunks_mut(FEW)
}

#[inline]
pub fn each_piece<T: Send>(mut pieces: Vec<T>, work: impl Fn(&mut T) + Send + Sync) {
    match ComputeTaskPool::get() {
        pool if pool.thread_num() > 1 && pieces.len() > 1 => {
            let share = pieces.len().div_ceil(4 * pool.thread_num());
            pieces.par_chunk_map_mut(pool, share, |_, share| share.iter_mut().for_each(&work));
        }
        _ => pieces.iter_mut().for_each(work),
    }
}

/// `work` on pieces of `items`, with the results in order.
pub fn map_in_parallel<T: Sync, R: Send + 'static>(
    items: &[T],
    piece: usize,
    work: impl Fn(&[T]) -> R + Send + Sync,
) -> Vec<R> {
    use_threads(None);
    match ComputeTaskPool::get() {
        pool if pool.thread_num() > 1 && items.len() > piece => {
            items.par_chunk_map(pool, piece, |_, piece| work(piece))
        }
        _ => items.chunks(piece).map(work).collect(),
    }
}
