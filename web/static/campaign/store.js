// The campaign as this page has it, and sending events that change its characters.

import { toast } from "../dom.js";
import { requestJson } from "../server.js";

export const STATS = ["WS", "BS", "S", "T", "W", "I", "A", "Ld"];
export const campaign = { realDice: "", redraw: () => {} };

// Takes in the server's reply, or shows its error, and redraws. It gives whether that succeeded.
export async function update(reply) {
  const done = await reply.then(
    (view) => Object.assign(campaign, view),
    (error) => toast(error.message),
  );
  campaign.redraw();
  return Boolean(done);
}

const ROLLS = ["create", "test", "recover", "advance", "reroll", "support"];

// Sends a campaign event for a character, with any real dice that have been typed.
export function sendEvent(who, action, fields = {}) {
  const faces = ROLLS.includes(action) ? [...campaign.realDice.matchAll(/\d/g)].map(Number) : [];
  if (faces.length) campaign.realDice = "";
  return update(
    requestJson("/api/campaign", { deed: { do: action, who: who?.id, faces, ...fields }, seen: who?.history.length }),
  );
}

// What has been typed on each sheet, and not yet sent.
const drafts = new Map();
export const draftOf = (id) => drafts.get(id) ?? drafts.set(id, {}).get(id);
