//! The machines, described once for every engine.

pub type Point = [f32; 2];

/// A box that collides with nothing. The first of a plan is static.
#[derive(Clone, Copy)]
pub struct Part {
    pub at: Point,
    pub size: Point,
    pub mass: f32,
}

#[derive(Clone, Copy)]
pub enum Kind {
    Pin,
    /// A pin with a motor that is told to hold, with this torque.
    Holding(f32),
    Weld,
}

#[derive(Clone, Copy)]
pub struct Joint {
    pub parts: [usize; 2],
    pub at: Point,
    pub kind: Kind,
}

pub struct Plan {
    pub parts: Vec<Part>,
    pub joints: Vec<Joint>,
}

impl Plan {
    fn new() -> Self {
        Self { parts: vec![Part { at: [0.0; 2], size: [0.1; 2], mass: 1.0 }], joints: Vec::new() }
    }

    /// Adds a part, and joins it to `parent`.
    fn attach(&mut self, parent: usize, part: Part, at: Point, kind: Kind) -> usize {
        self.joints.push(Joint { parts: [parent, self.parts.len()], at, kind });
        self.parts.push(part);
        self.parts.len() - 1
    }

    /// A level row of parts of one metre from the origin.
    fn row(count: usize, thickness: f32, mass: f32, kind: Kind) -> Self {
        let mut plan = Self::new();
        for k in 0..count {
            plan.attach(k, Part { at: [k as f32 + 0.5, 0.0], size: [1.0, thickness], mass }, [k as f32, 0.0], kind);
        }
        plan
    }

    /// A joint's anchors, from its parts' centres.
    pub fn anchors(&self, joint: &Joint) -> [Point; 2] {
        joint.parts.map(|part| [0, 1].map(|axis| joint.at[axis] - self.parts[part].at[axis]))
    }
}

/// Six links of 2 kg hold 50 kg level, with ten times the torque that this needs.
pub fn arm() -> Plan {
    let mut plan = Plan::row(6, 0.125, 2.0, Kind::Holding(33_600.0));
    plan.attach(6, Part { at: [6.0, 0.0], size: [0.3; 2], mass: 50.0 }, [6.0, 0.0], Kind::Weld);
    plan
}

/// Ten welded blocks, out from a wall.
pub fn beam() -> Plan {
    Plan::row(10, 0.25, 1.0, Kind::Weld)
}

/// A span of 32 m and 1.5 m deep, of bars of 1 kg that are pinned to its nodes. Both ends are pinned to the ground.
pub fn truss() -> Plan {
    let mut plan = Plan::new();
    let place = |node: usize| [node as f32, 1.5 * (node % 2) as f32];
    let mut nodes = vec![0];
    for node in 1..=32_usize {
        for (turn, other) in (node.saturating_sub(2)..node).rev().enumerate() {
            let ends = [place(other), place(node)];
            let [middle, size] =
                [[0.5, 0.5], [-1.0, 1.0]].map(|[a, b]| [0, 1].map(|axis| a * ends[0][axis] + b * ends[1][axis]));
            // A box across the bar's diagonal has the bar's inertia.
            let size = [size[0], size[1].abs() + 0.05];
            let bar = plan.attach(nodes[other], Part { at: middle, size, mass: 1.0 }, ends[0], Kind::Pin);
            if turn == 0 && node < 32 {
                nodes.push(plan.attach(bar, Part { at: ends[1], size: [0.2; 2], mass: 1.0 }, ends[1], Kind::Pin));
            } else {
                plan.joints.push(Joint {
                    parts: [bar, nodes.get(node).copied().unwrap_or(0)],
                    at: ends[1],
                    kind: Kind::Pin,
                });
            }
        }
    }
    plan
}

/// A welded binary tree, whose leaves are a thousand times as heavy as the rest.
pub fn tree(joints: usize) -> Plan {
    let mut plan = Plan::new();
    for k in 1..=joints {
        let [x, y] = plan.parts[k / 2].at;
        let at = [x + 1.0, y + if k % 2 == 0 { 0.5 } else { -0.5 }];
        plan.attach(
            k / 2,
            Part { at, size: [1.0, 0.2], mass: if 2 * k > joints { 1000.0 } else { 1.0 } },
            [x, y],
            Kind::Weld,
        );
    }
    plan
}
