//! A query's tables, cut into pieces that threads can share. A row of a column costs far less to fetch than an entity.

use std::fmt::Debug;
use std::iter::from_fn;

use bevy::ecs::change_detection::ContiguousMut;
use itertools::izip;

use super::parallel::{Work, each_piece};

/// The bodies in a piece.
pub const PIECE: usize = 512;

/// A table's column in pieces. Change detection is bypassed, because nothing reads it.
pub fn pieces<T>(column: ContiguousMut<'_, T>) -> std::slice::ChunksMut<'_, T> {
    ContiguousMut::bypass_change_detection_split(column).0.chunks_mut(PIECE)
}

/// What a query gives for one table.
pub trait Columns {
    type Row;

    fn pieces(self) -> impl Iterator<Item = impl Iterator<Item = Self::Row> + Send>;
}

impl<'w, T: Sync> Columns for &'w [T] {
    type Row = &'w T;

    fn pieces(self) -> impl Iterator<Item = impl Iterator<Item = Self::Row> + Send> {
        self.chunks(PIECE).map(<[T]>::iter)
    }
}

impl<'w, T: Send> Columns for ContiguousMut<'w, T> {
    type Row = &'w mut T;

    fn pieces(self) -> impl Iterator<Item = impl Iterator<Item = Self::Row> + Send> {
        pieces(self).map(<[T]>::iter_mut)
    }
}

/// It never ends, so it goes in a tuple with a column that does.
impl<C: Columns> Columns for Option<C> {
    type Row = Option<C::Row>;

    fn pieces(self) -> impl Iterator<Item = impl Iterator<Item = Self::Row> + Send> {
        let mut pieces = self.map(C::pieces);
        from_fn(move || {
            let mut rows = pieces.as_mut().and_then(Iterator::next);
            Some(from_fn(move || Some(rows.as_mut().and_then(Iterator::next))))
        })
    }
}

macro_rules! tuple {
    ($($part:ident $name:ident),*) => {
        impl<$($part: Columns),*> Columns for ($($part,)*) {
            type Row = ($($part::Row,)*);

            fn pieces(self) -> impl Iterator<Item = impl Iterator<Item = Self::Row> + Send> {
                let ($($name,)*) = self;
                izip!($($name.pieces()),*).map(|($($name,)*)| izip!($($name),*))
            }
        }
    };
}

tuple!(A a, B b);
tuple!(A a, B b, C c);
tuple!(A a, B b, C c, D d);
tuple!(A a, B b, C c, D d, E e);

/// Runs `work` on each row of what a query's `contiguous_iter_mut` gives.
#[inline]
pub fn each<C: Columns>(tables: Result<impl Iterator<Item = C>, impl Debug>, cost: Work, work: impl Fn(C::Row) + Sync) {
    let pieces = tables.expect("bodies are stored in tables").flat_map(C::pieces).collect();
    each_piece(pieces, cost, |rows| {
        for row in rows {
            work(row);
        }
    });
}
