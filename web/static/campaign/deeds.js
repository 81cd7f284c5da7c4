// The campaign as this page has it, and doing things to its characters.

import { toast } from "../dom.js";
import { ask } from "../server.js";

export const STATS = ["WS", "BS", "S", "T", "W", "I", "A", "Ld"];
export const campaign = { realDice: "", redraw: () => {} };

export async function update(request) {
  const done = await request.then(
    (view) => Object.assign(campaign, view),
    (error) => toast(error.message),
  );
  campaign.redraw();
  return Boolean(done);
}

const ROLLS = ["create", "test", "recover", "advance", "reroll", "support"];

export function doDeed(who, deed, fields = {}) {
  const faces = ROLLS.includes(deed) ? [...campaign.realDice.matchAll(/\d/g)].map(Number) : [];
  if (faces.length) campaign.realDice = "";
  return update(
    ask("/api/campaign", { deed: { do: deed, who: who?.id, faces, ...fields }, seen: who?.history.length }),
  );
}

// What has been typed on each sheet, and not yet sent.
const drafts = new Map();
export const draftOf = (id) => drafts.get(id) ?? drafts.set(id, {}).get(id);
