// The engine's enumerations. The module knows each name by its place, so `rust/names.rs` has the same orders.

export const BODY_TYPES = ["static", "kinematic", "dynamic"] as const;
export const COLORINGS = ["island", "sleep", "bodyType"] as const;
export const COMBINE_RULES = ["geometricMean", "average", "min", "multiply", "max"] as const;
export const INTERACTION_KINDS = ["collision", "sensor", "fluid"] as const;
export const JOINT_TYPES = [
  "revolute",
  "prismatic",
  "distance",
  "weld",
  "wheel",
  "gear",
  "pulley",
  "motor",
  "target",
  "axisLock",
] as const;
export const ROLES = ["static", "kinematic", "dynamic", "fluid", "sensor", "joint", "contact"] as const;

/** What moves a body: nothing, the velocity that you give it, or forces and contacts. */
export type BodyType = (typeof BODY_TYPES)[number];
/** What tells dynamic bodies apart in a drawing. */
export type Coloring = (typeof COLORINGS)[number];
/** How two shapes' frictions or restitutions make one. Of two rules, the later in this list wins. */
export type CombineRule = (typeof COMBINE_RULES)[number];
/** The ways in which two shapes can interact. */
export type InteractionKind = (typeof INTERACTION_KINDS)[number];
export type JointType = (typeof JOINT_TYPES)[number];
/** What a figure shows. The first three are solid shapes, by their body's type. */
export type Role = (typeof ROLES)[number];
