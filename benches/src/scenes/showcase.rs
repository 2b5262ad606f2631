//! A scene to look at: a car jumps a pool, into which ragdolls fall, and drives into a stack.

use super::draft::{Draft, Object, body, capsule, circle, fixed, polygon, rectangle, round};
use serde_json::json;
use skerry2d::DVec2;

/// From one copy to the next, at a scale above 1.
const PITCH: f64 = 50.0;
/// The height of the far bank. The water's is 0.
const BANK: f64 = 0.5;

pub fn showcase(scale: f64) -> Draft {
    let mut draft = Draft::new(420);
    for copy in 0..(scale.round() as u32).max(1) {
        let mut site = Site { draft: &mut draft, copy };
        let ground = site.land();
        site.car(DVec2::new(-20.1, 3.87), -0.51);
        site.flotsam();
        site.ragdoll("swimmer", DVec2::new(-2.2, 0.4), 1.2);
        site.ragdoll("diver", DVec2::new(0.9, 10.6), 2.3);
        site.ragdoll("jumper", DVec2::new(3.4, 13.4), -0.5);
        site.stack(11.0);
        site.crane(ground);
    }
    draft
}

fn unit(angle: f64) -> DVec2 {
    DVec2::new(libm::cos(angle), libm::sin(angle))
}

/// One copy of the scene.
struct Site<'a> {
    draft: &'a mut Draft,
    copy: u32,
}

impl Site<'_> {
    fn place(&self, x: f64, y: f64) -> [f64; 2] {
        [round(x + PITCH * f64::from(self.copy), 3), round(y, 3)]
    }

    fn body(&self, x: f64, y: f64, shapes: impl IntoIterator<Item = Object>) -> Object {
        let [x, y] = self.place(x, y);
        body(x, y, shapes)
    }

    fn add(&mut self, name: &str, body: Object) -> usize {
        let name = if self.copy == 0 { name.to_owned() } else { format!("{name} ({})", self.copy + 1) };
        self.draft.add(body.with("name", name))
    }

    fn joint(&self, kind: &str, [a, b]: [usize; 2], x: f64, y: f64) -> Object {
        Object::new("type", kind).with("a", a).with("b", b).with("at", self.place(x, y))
    }

    fn land(&mut self) -> usize {
        let slope = (0..30).map(|k| 0.5 * f64::from(k)).map(|x| [x - 23.0, 1.2 + 0.04 * (x - 9.5) * (x - 9.5)]);
        let bed = [[-8.2, -1.2], [-6.8, -2.2], [2.8, -2.2], [4.6, -1.2], [5.2, BANK]];
        let rest = [[22.0, BANK], [22.0, 3.0], [23.0, 3.0], [23.0, -3.2], [-23.0, -3.2]];
        let outline = slope.chain(bed).chain(rest).map(|point| point.map(|x| round(x, 3)));
        let [x, y] = self.place(0.0, 0.0);
        let water = polygon([[-8.306, 0.0], [-8.2, -1.2], [-6.8, -2.2], [2.8, -2.2], [4.6, -1.2], [5.024, 0.0]]);
        let ground = self.add("ground", fixed(x, y, [polygon(outline).with("friction", 0.9)]));
        self.add("water", fixed(x, y, [water.with("fluid", json!({"density": 2, "viscosity": 1.5}))]));
        let gate = rectangle(1.6, 3.0).with("offset", [-13.5, 2.7]).with("sensor", true);
        self.add("speed trap", fixed(x, y, [gate]));
        ground
    }

    fn car(&mut self, middle: DVec2, angle: f64) {
        let heading = unit(angle);
        let under_way =
            |body: Object| body.with("angle", angle).with("velocity", (12.0 * heading).to_array().map(|x| round(x, 3)));
        let outline =
            [[-1.5, -0.1], [1.5, -0.1], [1.5, 0.15], [0.75, 0.3], [0.3, 0.75], [-0.7, 0.75], [-1.1, 0.3], [-1.5, 0.3]];
        let shell = polygon(outline).with("radius", 0.08).with("density", 6);
        let chassis = self.add("car", under_way(self.body(middle.x, middle.y, [shell])));
        for (name, offset) in [("rear wheel", -0.95), ("front wheel", 0.95)] {
            let tyre = circle(0.42).with("density", 4).with("friction", 1.2);
            let DVec2 { x, y } = middle + heading.rotate(DVec2::new(offset, -0.33));
            let wheel = self.add(name, under_way(self.body(x, y, [tyre])).with("angular_velocity", -29));
            let axle = self.joint("wheel", [chassis, wheel], x, y).with("axis", [0, 1]);
            let drive = json!({"speed": -34, "max_force": 10});
            self.draft
                .join(axle.with("limits", [-0.15, 0.15]).with("spring", json!({"hertz": 7})).with("motor", drive));
        }
    }

    fn flotsam(&mut self) {
        let hull =
            [[-1.3, 0.4], [-0.8, -0.3], [0.8, -0.3], [1.4, 0.4], [1.15, 0.4], [0.7, -0.1], [-0.7, -0.1], [-1.05, 0.4]];
        self.add("boat", self.body(-6.0, 0.1, [polygon(hull).with("density", 0.5)]));
        self.add("cargo", self.body(-6.0, 0.3, [rectangle(0.45, 0.45).with("density", 0.5)]));
        self.add("buoy", self.body(0.4, 0.1, [circle(0.4).with("density", 0.7)]));
        self.add("log", self.body(2.0, 0.0, [capsule([-0.6, 0.0], [0.6, 0.0], 0.22)]));
        self.add("crate", self.body(3.8, 0.1, [rectangle(0.6, 0.6).with("radius", 0.08)]).with("angle", 0.4));
        self.add("stone", self.body(-4.0, -1.0, [rectangle(0.6, 0.3).with("radius", 0.15).with("density", 5)]));
    }

    /// Spread-eagled around its hips, and turned by `angle`.
    fn ragdoll(&mut self, name: &str, hips: DVec2, angle: f64) {
        let place = |[x, y]: [f64; 2]| hips + 1.25 * unit(angle).rotate(DVec2::new(x, y));
        let mut limb = |part: &str, parent: Option<usize>, ends: [[f64; 2]; 2], radius: f64| {
            let [start, end] = ends.map(place);
            let middle = start.midpoint(end);
            let half = (0.5 * (end - start)).to_array().map(|x| round(x, 3));
            let shape = if part == "head" { circle(radius) } else { capsule(half.map(|x| 0.0 - x), half, radius) };
            let this = self.add(&format!("{name}'s {part}"), self.body(middle.x, middle.y, [shape]));
            if let Some(parent) = parent {
                let hinge = self.joint("revolute", [parent, this], start.x, start.y).with("limits", [-0.8, 0.8]);
                self.draft.join(hinge.with("motor", json!({"max_force": 0.01})));
            }
            this
        };
        let torso = Some(limb("torso", None, [[0.0, 0.08], [0.0, 0.45]], 0.19));
        limb("head", torso, [[0.0, 0.6], [0.0, 0.96]], 0.2);
        for (side, x, lift) in [("left", -1.0, 0.25), ("right", 1.0, -0.1)] {
            let elbow = [0.47 * x, 0.5 + 0.3 * lift];
            let knee = [0.26 * x, -0.42];
            let arm = limb(&format!("{side} arm"), torso, [[0.16 * x, 0.48], elbow], 0.08);
            limb(&format!("{side} forearm"), Some(arm), [elbow, [0.72 * x, 0.62 + lift]], 0.07);
            let thigh = limb(&format!("{side} thigh"), torso, [[0.1 * x, -0.04], knee], 0.1);
            limb(&format!("{side} shin"), Some(thigh), [knee, [(0.3 + lift) * x, -0.82]], 0.085);
        }
    }

    fn stack(&mut self, middle: f64) {
        for (row, count) in (1..=8).rev().enumerate() {
            for place in 0..count {
                let x = middle + 0.76 * (f64::from(place) - 0.5 * f64::from(count - 1));
                let y = BANK + 0.7 * (row as f64 + 0.5);
                self.draft.add(self.body(x, y, [rectangle(0.7, 0.7).with("density", 0.5)]));
            }
        }
    }

    /// A ball swings on a chain.
    fn crane(&mut self, ground: usize) {
        let top = DVec2::new(17.6, 7.0);
        let link = DVec2::new(0.33, -0.44);
        let [x, y] = self.place(top.x, top.y);
        self.add(
            "crane",
            fixed(
                x,
                y,
                [Object::new("chain", [[0.0, 0.2], [3.4, 0.2], [4.9, -1.3], [4.9, -4.0]]).with("radius", 0.12)],
            ),
        );
        let mut above = ground;
        for k in 0..=7 {
            let start = top + f64::from(k) * link;
            let half = 0.5 * link;
            let this = if k < 7 {
                let shape =
                    capsule((-half).into(), half.into(), 0.07).with("density", 8).with("collision_filter", [1, 0]);
                self.draft.add(self.body(start.x + half.x, start.y + half.y, [shape]))
            } else {
                self.add(
                    "wrecking ball",
                    self.body(start.x + link.x, start.y + link.y, [circle(0.6).with("density", 3)]),
                )
            };
            self.draft.join(self.joint("revolute", [std::mem::replace(&mut above, this), this], start.x, start.y));
        }
    }
}
