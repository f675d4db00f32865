//! The broad phase: bodies in a hashed grid of columns, which follows them as they move.

use bevy::ecs::prelude::*;

use crate::math::{Aabb, DVec3, floor};
use crate::minecraft::target::{Target, Targets};

/// A column's side, in blocks.
const COLUMN: f64 = 2.0;
const END: u32 = u32::MAX;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Sort {
    Living,
    Creature,
    /// TNT or a falling block.
    Block,
    /// Only an explosion looks for these.
    Loose,
}

#[derive(Clone, Copy)]
pub struct Neighbour {
    pub target: Target,
    pub entity: Entity,
    pub sort: Sort,
    column: [i32; 2],
    next: u32,
}

impl Neighbour {
    pub fn new(target: Target, entity: Entity, sort: Sort) -> Self {
        Self { target, entity, sort, column: column(target.feet), next: END }
    }
}

#[derive(Resource, Default)]
pub struct Neighbours {
    /// In id order.
    members: Vec<Neighbour>,
    heads: Vec<u32>,
    /// Round every box that a member has had in this tick.
    bounds: Option<Aabb>,
    /// The furthest that any box reaches sideways from its feet.
    reach: f64,
    /// Whether projectiles hit the members.
    pub solid: bool,
}

fn column(point: DVec3) -> [i32; 2] {
    [floor(point.x / COLUMN), floor(point.z / COLUMN)]
}

impl Neighbours {
    pub fn rebuild(&mut self, members: impl Iterator<Item = Neighbour>) {
        self.members.clear();
        self.members.extend(members);
        self.members.sort_unstable_by_key(|member| member.target.id);
        self.heads.clear();
        self.heads.resize((self.members.len() * 2).next_power_of_two(), END);
        (self.bounds, self.reach) = (None, 0.0);
        for at in (0..self.members.len()).rev() {
            self.link(at);
            self.cover(at);
        }
    }

    pub fn len(&self) -> usize {
        self.members.len()
    }

    #[inline]
    fn bucket(&self, [x, z]: [i32; 2]) -> usize {
        (x.wrapping_mul(0x5bd1_e995) ^ (x >> 7)).wrapping_add(z) as usize & (self.heads.len() - 1)
    }

    fn link(&mut self, at: usize) {
        let bucket = self.bucket(self.members[at].column);
        self.members[at].next = std::mem::replace(&mut self.heads[bucket], at as u32);
    }

    fn unlink(&mut self, at: usize) {
        let (bucket, after) = (self.bucket(self.members[at].column), self.members[at].next);
        let mut before = self.heads[bucket] as usize;
        if before == at {
            self.heads[bucket] = after;
            return;
        }
        while self.members[before].next as usize != at {
            before = self.members[before].next as usize;
        }
        self.members[before].next = after;
    }

    fn cover(&mut self, at: usize) {
        let bounds = self.members[at].target.bounds;
        self.bounds = Some(self.bounds.map_or(bounds, |all| all.union(bounds)));
        self.reach = self.reach.max(bounds.size().x / 2.0 + 1e-3);
    }

    /// Records a member's move. A body that is gone gets [`Aabb::NOTHING`].
    pub fn update(&mut self, id: crate::body::BodyId, feet: DVec3, bounds: Aabb) {
        let Ok(at) = self.members.binary_search_by_key(&id, |member| member.target.id) else { return };
        (self.members[at].target.feet, self.members[at].target.bounds) = (feet, bounds);
        self.cover(at);
        if self.members[at].column != column(feet) {
            self.unlink(at);
            self.members[at].column = column(feet);
            self.link(at);
        }
    }

    /// Visits the members whose boxes overlap `region`, in no fixed order.
    #[inline]
    pub fn visit(&self, region: &Aabb, mut visit: impl FnMut(&Neighbour)) {
        if !self.bounds.is_some_and(|all| all.overlaps(region)) {
            return;
        }
        let (low, high) = (column(region.min - self.reach), column(region.max + self.reach));
        if (i64::from(high[0] - low[0]) + 1) * (i64::from(high[1] - low[1]) + 1) > self.members.len() as i64 {
            return self.members.iter().filter(|member| member.target.bounds.overlaps(region)).for_each(visit);
        }
        for x in low[0]..high[0] + 1 {
            for z in low[1]..high[1] + 1 {
                let mut at = self.heads[self.bucket([x, z])];
                while let Some(member) = self.members.get(at as usize) {
                    if member.column == [x, z] && member.target.bounds.overlaps(region) {
                        visit(member);
                    }
                    at = member.next;
                }
            }
        }
    }

    /// The members that overlap `region` and pass `keep`, in spawn order.
    #[inline]
    pub fn in_order(&self, region: &Aabb, keep: impl Fn(&Neighbour) -> bool) -> smallvec::SmallVec<[Neighbour; 8]> {
        let mut found = smallvec::SmallVec::<[Neighbour; 8]>::new();
        self.visit(region, |member| found.extend(keep(member).then_some(*member)));
        found.sort_unstable_by_key(|member| member.target.id);
        found
    }
}

impl Targets for Neighbours {
    fn exist(&self) -> bool {
        self.solid
    }

    fn overlapping(&self, region: &Aabb, mut visit: impl FnMut(&Target)) {
        self.visit(region, |member| {
            if member.sort != Sort::Loose {
                visit(&member.target);
            }
        });
    }
}
