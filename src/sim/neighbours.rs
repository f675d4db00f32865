//! The broad phase: bodies in a hashed grid of tall cells, which follows them as they move.

use bevy::ecs::prelude::*;
use bevy::math::Vec3;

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
}

/// All that a search reads of most members, small enough for a large crowd's to stay in a cache.
#[derive(Clone, Copy)]
struct Link {
    feet: Vec3,
    next: u32,
}

impl Neighbour {
    pub fn new(target: Target, entity: Entity, sort: Sort) -> Self {
        Self { target, entity, sort, column: column(target.feet) }
    }
}

#[derive(Resource, Default)]
pub struct Neighbours {
    /// In id order.
    members: Vec<Neighbour>,
    /// One for each member.
    links: Vec<Link>,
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
        self.links.clear();
        self.links.extend(self.members.iter().map(|member| Link { feet: member.target.feet.as_vec3(), next: END }));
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
        self.links[at].next = std::mem::replace(&mut self.heads[bucket], at as u32);
    }

    fn unlink(&mut self, at: usize) {
        let (bucket, after) = (self.bucket(self.members[at].column), self.links[at].next);
        let mut before = self.heads[bucket] as usize;
        if before == at {
            self.heads[bucket] = after;
            return;
        }
        while self.links[before].next as usize != at {
            before = self.links[before].next as usize;
        }
        self.links[before].next = after;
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
        self.links[at].feet = feet.as_vec3();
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
        let (min, max) = (region.min - self.reach, region.max + self.reach);
        let (low, high) = (column(min), column(max));
        if (high - low + 1).as_dvec3().element_product() > self.members.len() as f64 {
            return self.members.iter().filter(|member| member.target.bounds.overlaps(region)).for_each(visit);
        }
        // Rounding keeps the order of numbers, so it loses no member.
        let (min, max) = (min.as_vec3(), max.as_vec3());
        for y in low.y..high.y + 1 {
            for x in low.x..high.x + 1 {
                for z in low.z..high.z + 1 {
                    let mut at = self.heads[self.bucket(ivec3(x, y, z))];
                    while let Some(link) = self.links.get(at as usize) {
                        let (member, is_near) =
                            (&self.members[at as usize], link.feet.cmpge(min) & link.feet.cmple(max));
                        if is_near.all() && member.column == ivec3(x, y, z) && member.target.bounds.overlaps(region) {
                            visit(member);
                        }
                        at = link.next;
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

#[cfg(test)]
mod tests {
    use super::*;
    use crate::body::BodyId;
    use crate::math::Stream;

    #[test]
    fn a_search_finds_what_a_look_at_every_member_does() {
        for centre in [DVec3::ZERO, dvec3(29_999_900.0, 70.0, -29_999_900.0)] {
            let (random, mut grid) = (&mut Stream::new(5, 0), Neighbours::default());
            let somewhere = |random: &mut Stream| {
                let feet = centre + random.offset(dvec3(20.0, 10.0, 20.0));
                (feet, Aabb::standing(feet, random.between(0.1, 2.0) as f32, 1.9))
            };
            grid.rebuild((0..2000).map(|id| {
                let (feet, bounds) = somewhere(random);
                Neighbour::new(
                    Target { id: BodyId(id), bounds, feet, can_be_hurt: true },
                    Entity::PLACEHOLDER,
                    Sort::Living,
                )
            }));
            for _ in 0..2000 {
                let ((feet, bounds), (_, region)) = (somewhere(random), somewhere(random));
                grid.update(BodyId(random.below(2000) as u32), feet, bounds);
                let all = grid.members.iter().filter(|member| member.target.bounds.overlaps(&region));
                let found = grid.in_order(&region, |_| true);
                assert!(found.iter().map(|member| member.target.id).eq(all.map(|member| member.target.id)));
            }
        }
    }
}
