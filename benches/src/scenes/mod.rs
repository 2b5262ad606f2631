//! The built-in scenes.
//!
//! Each is written as a scene file and read back, so that running it and running its export cannot differ.

mod catalog;
mod draft;
mod mixed;
mod showcase;

use draft::Draft;
use skerry2d::scene::Scene;

/// Keeps a scaled scene well inside the limits of a scene file.
const MAX_BODIES: u32 = 4_000_000;

/// A scene that the command knows by name.
#[derive(Debug)]
pub struct BuiltIn {
    name: &'static str,
    summary: &'static str,
    /// About how many there are at scale 1.
    bodies: u32,
    draft: fn(f64) -> Draft,
}

macro_rules! built_ins {
    ($($name:ident $bodies:literal $summary:literal,)+) => {
        &[$(BuiltIn { name: stringify!($name), summary: $summary, bodies: $bodies, draft: catalog::$name }),+]
    };
}

/// Every built-in scene. The first five have the dimensions of Box2D's benchmarks of the same names.
pub const ALL: &[BuiltIn] = built_ins! {
    many_pyramids 22_000 "400 islands at rest: 22,000 boxes, 58,000 contacts.",
    large_pyramid 5_050 "One island at rest: 5,050 boxes.",
    tumbler 2_025 "One churning island: 2,025 boxes in a motor-driven drum.",
    smash 9_600 "Waking and pair churn: a heavy block through 9,600 sleeping boxes.",
    joint_grid 10_000 "One island of 19,800 joints and no contacts.",
    mixers 20_200 "Many churning islands: 200 kinematic drums of 100 mixed shapes.",
    ragdolls 10_000 "Many jointed islands: 1,000 figures of ten capsules falling onto tiled floors.",
    debris 50_000 "Mostly one-body islands, all moving: 50,000 mixed shapes adrift without gravity.",
    mostly_asleep 202_220 "Cost must follow the awake part: 20 mixers beside 200,000 sleeping boxes.",
    rubble 2_400 "Mixed masses: blocks cut into 2,400 shards that differ some hundredfold, falling into a pit.",
    truck_on_pile 5_000 "One heavy machine on a large pile: a truck of 1.2 t on 5,000 balls and boxes of 0.2 kg.",
    showcase 90 "For pictures, and no benchmark: a car, water, ragdolls and a stack.",
};

/// The scenes that are timed by default: all but `showcase`.
pub const BENCHMARKS: &[BuiltIn] = ALL.split_at(ALL.len() - 1).0;

/// The built-in scene of this name.
pub fn find(name: &str) -> Option<&'static BuiltIn> {
    ALL.iter().find(|scene| scene.name == name)
}

impl BuiltIn {
    /// The name, such as `many_pyramids`.
    pub fn name(&self) -> &'static str {
        self.name
    }

    /// One line on what the scene holds at scale 1.
    pub fn summary(&self) -> &'static str {
        self.summary
    }

    /// Makes the scene, with about `scale` times its usual number of bodies.
    ///
    /// # Errors
    /// If the scale is not above zero, or makes the scene too large for a scene file.
    pub fn scene(&self, scale: f64) -> Result<Scene, Box<dyn std::error::Error + Send + Sync>> {
        let largest = f64::from(MAX_BODIES / self.bodies);
        if scale > 0.0 && scale <= largest {
            Ok(Scene::from_bytes((self.draft)(scale).finish().as_bytes())?)
        } else {
            Err(format!("the scale must be above zero and at most {largest}, but is {scale}").into())
        }
    }
}
