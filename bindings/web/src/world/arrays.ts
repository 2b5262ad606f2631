import * as native from "../../generated/native.js";
import type { Body } from "../handles/body.js";
import * as get from "../reply.js";
import * as put from "../request.js";
import type { Export } from "../session.js";
import type { Floats } from "../vectors.js";
import { Queries } from "./queries.js";

const someBodies = put.list(put.body);
const someOrAllBodies = put.optional(someBodies);
const triples = put.rows(3);

/**
 * The part of a `World` that reads and writes many bodies in one call, with three numbers for each in one flat array.
 *
 * An array that it gives is your own, and no view of the module's memory. So it stays whole when that grows. If it is given
 * an array to fill, `into`, it writes from the start of that, and gives it back.
 */
export abstract class Arrays extends Queries {
  /**
   * The x, the y and the angle of each body.
   *
   * @param bodies By default all, in the order of `bodies`.
   * @param fraction How far through the last step, for smooth drawing: a `FixedStep`'s `fraction`. Default 1.
   */
  poses<Into extends Floats = Float64Array>(bodies?: readonly Body[] | null, fraction = 1, into?: Into): Into {
    const request = this.session.request().add(someOrAllBodies, bodies, "bodies");
    request.add(put.fraction, fraction, "fraction").add(put.target, into, "into");
    return this.session.call(native.poses, get.rawOr(into), request);
  }

  /** The x and y of each body's velocity, and its angular velocity. By default of all bodies. */
  velocities<Into extends Floats = Float64Array>(bodies?: readonly Body[] | null, into?: Into): Into {
    const request = this.session.request().add(someOrAllBodies, bodies, "bodies").add(put.target, into, "into");
    return this.session.call(native.velocities, get.rawOr(into), request);
  }

  /** Teleports each body to its x, y and angle. */
  setPoses(bodies: readonly Body[], poses: ArrayLike<number>): void {
    this.write(native.set_poses, bodies, poses, "poses");
  }

  /** Gives each body its velocity's x and y, and its angular velocity. */
  setVelocities(bodies: readonly Body[], velocities: ArrayLike<number>): void {
    this.write(native.set_velocities, bodies, velocities, "velocities");
  }

  /** Applies to each body a force's x and y, and a torque, throughout the next step. */
  applyForces(bodies: readonly Body[], forces: ArrayLike<number>): void {
    this.write(native.apply_forces, bodies, forces, "forces");
  }

  private write(method: Export, bodies: readonly Body[], rows: ArrayLike<number>, name: string): void {
    const request = this.session.request().add(someBodies, bodies, "bodies").add(triples, rows, name);
    if (rows.length !== 3 * bodies.length) throw put.wrong(name, `3 numbers for each of ${bodies.length} bodies`, rows);
    this.session.call(method, get.nothing, request);
  }
}
