//! The numbers that a character's moves depend on. Lengths are in metres, and are scaled to the world's units.

/// The skin of a character that names none. It is within the contact margin, so a dynamic body beside it has a contact.
pub const SKIN: f32 = 0.01;
/// The step height and the snap of a character that names none, as a share of its height.
pub const STRIDE_SHARE: f64 = 0.2;

/// A character may be the flush tolerance into its skin, but no more than this share of it.
pub const FLUSH_SHARE: f64 = 0.125;
/// Lengths under this share of the flush tolerance are taken for rounding.
pub const NOISE_SHARE: f64 = 0.02;
/// A character that cannot keep its whole skin tries these shares of it, and is crushed if it cannot keep the last.
pub const SKIN_SHARES: [f64; 3] = [1.0, 0.5, 0.25];
/// A character that is this share of its skin into a one-way platform is passing through it.
pub const SUNK_SHARE: f64 = 0.5;
/// A drop begins this share of the skin into the platform.
pub const DROP_SHARE: f64 = 0.8;

/// A slope this many radians over a limit is within it, so that tiles at 45 degrees are within a limit of 45.
pub const SLOPE_SLACK: f64 = 1e-3;
/// A surface whose normal has less than this along the up direction bears no weight.
pub const WALL: f64 = 0.01;

/// A jump that gains less than this share of its rise has been stopped.
pub const STALLED_SHARE: f64 = 0.1;

/// The casts in one slide. What is left of the translation after them is dropped.
pub const MOST_CASTS: usize = 24;
/// The surfaces that one way out of an overlap may have to respect.
pub const MOST_SURFACES: usize = 12;
/// The parts that the face of one step may be built of.
pub const MOST_RISERS: usize = 128;
/// A wedge that would squirt a character out by more than this many times its overlap is a jam.
pub const STEEPEST_WEDGE: f64 = 4.0;
/// A dynamic body may be squeezed between a character and a wall by this share of the character's inner radius.
pub const LOOSE_GIVE: f64 = 0.25;
/// How far a buried character looks for room, in its own outer radii.
pub const ESCAPE_RADII: f64 = 4.0;

/// A step is replayed in stages, in each of which nothing comes further than this share of the character's inner radius.
pub const STAGE_SHARE: f32 = 0.25;
pub const MOST_STAGES: f32 = 64.0;
/// A body that goes further than this in a step, and further than the character is tall, may pass it unnoticed.
pub const FASTEST_PUSHER: f32 = 1.0;
/// A step that leaves a character within this of where it should be is not corrected.
pub const NEGLIGIBLE: f64 = 1e-6;
/// The same on ground that is about to sleep, which a correction would wake.
pub const NEGLIGIBLE_AT_REST: f64 = 1e-4;
/// A character weighs on a body with at most this many times that body's mass, or it would shoot pebbles away.
pub const HEAVIEST_LOAD: f32 = 10.0;
/// Its weight fades as the ground sinks, and is gone at this speed, in metres a second.
pub const FASTEST_SINKING: f32 = 2.0;
/// The characters that move as one when each stands on the next. It also ends a search through grounds that are out of date.
pub const TALLEST_STACK: usize = 8;
/// A dynamic body that a character is pushed into parts from it by this many times their overlap in a second.
pub const PARTING_RATE: f64 = 10.0;
/// A push goes on through contacts whose normal has more than this along it, to about this many bodies.
pub const ROW_CONE: f32 = 0.2;
pub const LONGEST_ROW: usize = 64;
/// A dynamic body is a pebble if its radius is less than this many times the character's inner radius.
pub const PEBBLE_RADII: f32 = 2.0;

/// What a dynamic character that names none gains in the air, in metres a second squared.
pub const AIR_ACCELERATION: f32 = 20.0;
/// A dynamic character that parts from its ground more slowly than this, in metres a second, is still on it.
pub const LEAVING_SPEED: f32 = 0.05;
/// One that rises or sinks more slowly than this, in metres a second, is held by what it touches.
pub const STILL_SPEED: f32 = 0.01;
/// It is crushed if it has no room, and a solid is this share of its inner radius into it.
pub const CRUSHED_SHARE: f64 = 0.25;
