//! The compute pool. Work is split so that each piece writes only its own data.

use std::collections::VecDeque;
use std::iter::from_fn;
use std::sync::{Mutex, PoisonError};

use bevy::tasks::{ComputeTaskPool, TaskPoolBuilder};

/// Sizes the process's pool, unless it exists. Left to Bevy, two cores would get one compute thread.
pub fn use_threads(threads: Option<usize>) -> &'static ComputeTaskPool {
    ComputeTaskPool::get_or_init(|| {
        let threads = threads.unwrap_or_else(|| std::thread::available_parallelism().map_or(1, usize::from));
        TaskPoolBuilder::new().num_threads(threads).thread_name("compute".into()).build()
    })
}

/// What a piece costs, as the number of pieces from which it pays to wake the pool.
#[derive(Clone, Copy)]
pub enum Work {
    /// Arithmetic on each body.
    Light = 32,
    /// A search of the arena or the crowd for each.
    Heavy = 4,
    /// Whole flights.
    Long = 2,
}

/// Each thread starts on a share of its own, and then takes from the ends of the others. The caller has the
/// first share, so data stays in the same core's cache from call to call.
#[inline]
pub fn each_piece<T: Send>(pieces: Vec<T>, cost: Work, work: impl Fn(T) + Sync) {
    let pool = use_threads(None);
    let threads = pool.thread_num().min(pieces.len());
    if threads < 2 || pieces.len() < cost as usize {
        return pieces.into_iter().for_each(work);
    }
    let (size, mut pieces) = (pieces.len().div_ceil(threads), pieces.into_iter());
    let shares: Vec<Mutex<VecDeque<T>>> =
        (0..threads).map(|_| Mutex::new(pieces.by_ref().take(size).collect())).collect();
    let open = |share: usize| shares[share % threads].lock().unwrap_or_else(PoisonError::into_inner);
    let drain = &|own: usize| {
        from_fn(|| open(own).pop_front()).for_each(&work);
        (own + 1..own + threads).for_each(|other| from_fn(|| open(other).pop_back()).for_each(&work));
    };
    pool.scope(|scope| {
        (1..threads).for_each(|own| scope.spawn(async move { drain(own) }));
        drain(0);
    });
}

/// `work` on pieces of `items`, with the results in order.
pub fn map_in_parallel<T: Sync, R: Send>(items: &[T], piece: usize, work: impl Fn(&[T]) -> R + Sync) -> Vec<R> {
    let mut results: Vec<Option<R>> = items.chunks(piece).map(|_| None).collect();
    each_piece(items.chunks(piece).zip(&mut results).collect(), Work::Long, |(piece, result)| {
        *result = Some(work(piece))
    });
    results.into_iter().flatten().collect()
}
