// A world's settings.

import * as get from "../reply.js";
import * as put from "../request.js";
import * as fields from "./fields.js";

export interface Settings extends fields.SettingsOptions {
  /**
   * Whether snapshots hold the last step's events, and `movedBodies` lists what a restore displaced. It changes no
   * result. Default true.
   */
  rollback?: boolean;
}

/** Every setting, as a world has it now. */
export type PresentSettings = Readonly<fields.PresentSettings & { rollback: boolean }>;

/** @internal */
export const tuning = put.record({}, fields.TUNING);

/** @internal */
export const settings = put.record({ rollback: put.optional(put.boolean) }, fields.SETTINGS);

/** @internal */
export const presentSettings: get.Decoder<PresentSettings> = (reply) => ({
  ...fields.presentSettings(reply),
  rollback: get.boolean(reply),
});
