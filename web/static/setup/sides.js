// The sides of a form's units, as people type their names.

export const sideNames = (form) => [...new Set(form.units.map((unit) => unit.side))];

// What two spellings of one side have in common: "Red" and "red." are the same side.
export const sideKey = (name) => `${name}`.toLowerCase().replace(/[\s_.,;:!?'’"-]/g, "") || name;

// Whether to put units on the side that was typed. A third is more often a slip than a side, so that asks.
export function isSideMeant(form, typed) {
  const keys = new Set(sideNames(form).map(sideKey));
  if (!typed || keys.size < 2 || keys.has(sideKey(typed))) return true;
  const others = new Intl.ListFormat("en-GB").format(sideNames(form).map(String));
  return confirm(`"${typed}" would be a new side, besides ${others}. Only Free play takes more than two. Add it?`);
}
