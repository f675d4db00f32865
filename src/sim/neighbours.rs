//! The broad phase: bodies in a hashed grid of tall cells, which follows them as they move.

use bevy::ecs::prelude::*;

use crate::math::{Aabb, DVec3, IVec3, cell, dvec3, ivec3};
use crate::minecraft::target::{Target, Targets};

/// A column's size, in blocks. Most crowds are flat, so it is tall.
const COLUMN: DVec3 = dvec3(2.0, 16.0, 2.0);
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
    column: IVec3,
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
    /// The furthest that any box reaches from its feet.
    reach: DVec3,
    /// Whether projectiles hit the members.
    pub solid: bool,
}

fn column(point: DVec3) -> IVec3 {
    // A floor at one of the usual heights is in the middle of a column.
    cell(point / COLUMN + dvec3(0.0, 0.5, 0.0))
}

impl Neighbours {
    pub fn rebuild(&mut self, members: impl Iterator<Item = Neighbour>) {
        self.members.clear();
        self.members.extend(members);
        self.members.sort_unstable_by_key(|member| member.target.id);
        self.heads.clear();
        self.heads.resize((self.members.len() * 2).next_power_of_two(), END);
        (self.bounds, self.reach) = (None, DVec3::ZERO);
        for at in (0..self.members.len()).rev() {
            self.link(at);
            self.cover(at);
        }
    }

    pub fn len(&self) -> usize {
        self.members.len()
    }

    #[inline]
    fn bucket(&self, IVec3 { x, y, z }: IVec3) -> usize {
        (x.wrapping_mul(0x5bd1_e995) ^ (x >> 7)).wrapping_add(y.wrapping_mul(0x27d4_eb2f)).wrapping_add(z) as usize
            & (self.heads.len() - 1)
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
        let Target { bounds, feet, .. } = self.members[at].target;
        self.bounds = Some(self.bounds.map_or(bounds, |all| all.union(bounds)));
        self.reach = self.reach.max((bounds.max - feet).max(feet - bounds.min) + 1e-3);
    }

    /// Records a member's move. A body that is gone gets [`Aabb::NOTHING`].
    pub fn update(&mut self, id: crate::body::BodyId, feet: DVec3, bounds: Aabb) {
        // Ids usually count up without a gap.
        let guess = id.0.wrapping_sub(self.members.first().map_or(0, |first| first.target.id.0)) as usize;
        let guessed = self.members.get(guess).is_some_and(|member| member.target.id == id).then_some(guess);
        let search = || self.members.binary_search_by_key(&id, |member| member.target.id).ok();
        let Some(at) = guessed.or_else(search) else { return };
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
        if (high - low + 1).as_dvec3().element_product() > self.members.len() as f64 {
            return self.members.iter().filter(|member| member.target.bounds.overlaps(region)).for_each(visit);
        }
        for y in low.y..high.y + 1 {
            for x in low.x..high.x + 1 {
                for z in low.z..high.z + 1 {
                    let mut at = self.heads[self.bucket(ivec3(x, y, z))];
                    while let Some(member) = self.members.get(at as usize) {
                        if member.column == ivec3(x, y, z) && member.target.bounds.overlaps(region) {
                            visit(member);
                        }
                        at = member.next;
                    }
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
