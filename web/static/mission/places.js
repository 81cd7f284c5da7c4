// Places on the table as a form has them, and as the plans draw them.

export const inches = (...lengths) => lengths.map((length) => `${+length.toFixed(2)}in`);

// Mission packs give bare inches.
export const withUnit = (typed) => (/^\d+([.,]\d+)?$/.test(typed) ? `${typed}in` : typed);

// A mission names a side by its place among the units.
export const SIDE_PLACES = ["first", "second", "third", "fourth"];

// The number of the side that deploys in a form's zone, from 0, or -1.
export const sideNumber = (zone) => SIDE_PLACES.indexOf(`${zone?.side}`.trim().toLowerCase());

// Each of a table's sides as a choice: its place, and its name.
export const sideChoices = (sides) => sides.slice(0, SIDE_PLACES.length).map(({ label }, n) => [SIDE_PLACES[n], label]);

export function unusedName(entries, stem) {
  for (let n = 1; ; n++) if (!entries.some(({ name }) => name === `${stem} ${n}`)) return `${stem} ${n}`;
}
