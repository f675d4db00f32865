//! `repulseagents`: creatures that stand too close push each other apart.

use crate::math::{DVec3, dvec3, narrow};

#[derive(Clone, Copy, Debug)]
pub struct Agent {
    pub position: DVec3,
    /// The selection box's width and height.
    pub size: [f32; 2],
}

impl Agent {
    /// What `others`, in spawn order, add to this agent's velocity in one tick.
    pub fn repulsion(&self, sneaking: bool, on_ground: bool, others: impl Iterator<Item = Self>) -> DVec3 {
        let radius_squared = |agent: &Self| f64::from(agent.size[0] / 2.0) * f64::from(agent.size[0] / 2.0);
        let own_bulk = self.size[0] * self.size[1] * if sneaking { 2.0 } else { 1.0 };
        let sum = others.fold(DVec3::ZERO, |sum, other| {
            let (away, reach) = (self.position - other.position, radius_squared(self) + radius_squared(&other));
            if away.length_squared() >= reach {
                return sum;
            }
            let force = (1.0 - away.length_squared() / reach) / narrow(away.length()).max(narrow(0.001));
            // `min` first, because it turns the 0/0 of two flat boxes into 1.
            let share = (other.size[0] * other.size[1] / own_bulk).min(1.0) * if on_ground { 3.0 } else { 1.0 };
            sum + away * force * f64::from(share) * dvec3(1.0, 0.75, 1.0)
        });
        sum.clamp(DVec3::splat(-3.0), dvec3(3.0, 0.5, 3.0)) / 30.0
    }
}
