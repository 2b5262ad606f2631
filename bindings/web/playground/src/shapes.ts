import type { ShapeDef } from "skerry2d";

/** A ball, a box, a capsule and a triangle in turn, each about `size` across. */
export function mixedShape(turn: number, size: number): ShapeDef {
  const half = size / 2;
  switch (turn % 4) {
    case 0:
      return { circle: half };
    case 1:
      return { box: [0.9 * size, 0.9 * size] };
    case 2:
      return {
        capsule: [
          [-0.4 * half, 0],
          [0.4 * half, 0],
        ],
        radius: 0.6 * half,
      };
    default:
      return {
        polygon: [
          [-half, -0.8 * half],
          [half, -0.8 * half],
          [0, half],
        ],
      };
  }
}
