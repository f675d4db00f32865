//! The compute pool. Work is split so that each piece writes only its own data.

use bevy::ecs::batching::BatchingStrategy;
use bevy::ecs::prelude::*;
use bevy::ecs::query::{ArchetypeFilter, IterQueryData};
use bevy::tasks::{ComputeTaskPool, ParallelSlice, TaskPoolBuilder};

/// Below this many bodies, waking the pool costs more than it saves.
const FEW: usize = 2048;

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
