//! The compute pool. Work is split so that each piece writes only its own data.

use std::sync::{Mutex, PoisonError};

use bevy::ecs::batching::BatchingStrategy;
use bevy::ecs::change_detection::ContiguousMut;
use bevy::ecs::prelude::*;
use bevy::ecs::query::{ArchetypeFilter, IterQueryData};
use bevy::tasks::{ComputeTaskPool, TaskPoolBuilder};

/// The bodies in a piece of work.
pub const FEW: usize = 2048;

/// Sizes the process's pool, unless it exists. Left to Bevy, two cores would get one compute thread.
pub fn use_threads(threads: Option<usize>) -> &'static ComputeTaskPool {
    ComputeTaskPool::get_or_init(|| {
        let threads = threads.unwrap_or_else(|| std::thread::available_parallelism().map_or(1, usize::from));
        TaskPoolBuilder::new().num_threads(threads).thread_name("compute".into()).build()
    })
}

/// What one body costs, as the number of bodies from which it pays to wake the pool.
#[derive(Clone, Copy)]
pub enum Work {
    /// Arithmetic.
    Light = 8 * FEW as isize,
    /// A search of the arena or the crowd.
    Heavy = FEW as isize,
}

#[inline]
pub fn each<D: IterQueryData, F: ArchetypeFilter>(
    query: &mut Query<D, F>,
    cost: Work,
    work: impl for<'w, 's> Fn(D::Item<'w, 's>) + Send + Sync + Clone,
) {
    if query.iter_mut().size_hint().1 < Some(cost as usize) {
        query.iter_mut().for_each(work);
    } else {
        query
            .par_iter_mut()
            .batching_strategy(BatchingStrategy::new().min_batch_size(cost as usize / 2).batches_per_thread(16))
            .for_each(work);
    }
}

/// A table's column, `FEW` rows at a time. Change detection is bypassed.
pub fn pieces<T>(column: ContiguousMut<'_, T>) -> std::slice::ChunksMut<'_, T> {
    ContiguousMut::bypass_change_detection_split(column).0.chunks_mut(FEW)
}

/// The caller starts at once, and the pool's threads take pieces as they wake.
#[inline]
pub fn each_piece<T: Send>(pieces: Vec<T>, work: impl Fn(T) + Sync) {
    let pool = use_threads(None);
    let (threads, queue) = (pool.thread_num().min(pieces.len()), Mutex::new(pieces.into_iter()));
    let next = || queue.lock().unwrap_or_else(PoisonError::into_inner).next();
    let drain = || std::iter::from_fn(next).for_each(&work);
    if threads < 2 {
        return drain();
    }
    pool.scope(|scope| {
        (1..threads).for_each(|_| scope.spawn(async { drain() }));
        drain();
    });
}

/// `work` on pieces of `items`, with the results in order.
pub fn map_in_parallel<T: Sync, R: Send>(items: &[T], piece: usize, work: impl Fn(&[T]) -> R + Sync) -> Vec<R> {
    let mut results: Vec<Option<R>> = items.chunks(piece).map(|_| None).collect();
    each_piece(items.chunks(piece).zip(&mut results).collect(), |(piece, result)| *result = Some(work(piece)));
    results.into_iter().flatten().collect()
}
