// Short names for the map, made from the units' own: "Crisis Starscythe Battlesuits 2" is "Starscythe 2".

const SHORT_ENOUGH = 12; // characters
const LONGEST = 18;
const LINKING = /^(.{1,2}|the|and|with|for|von|van|der|des|les)$/i;
const NUMBERED = /^(.+?)(\s+(?:#?\d+|[A-Z]|[IVX]+|\(\w{1,6}\)))?$/s;

// Some words as they are compared, so that "Battlesuit" is found in "Stealth Battlesuits".
const plain = (words) => ` ${words.map((word) => word.toLowerCase().replace(/s$/, "")).join(" ")} `;

// The first of the fewest words together that no other name has.
function tellingPart(words, others) {
  for (let count = 1; count < words.length; count++)
    for (let first = 0; first + count <= words.length; first++) {
      const part = words.slice(first, first + count);
      const standsAlone = !LINKING.test(part[0]) && !LINKING.test(part[count - 1]);
      if (standsAlone && !others.some((other) => other.includes(plain(part)))) return part;
    }
  return words;
}

const clipped = (letters) => (letters.length > LONGEST ? [...letters.slice(0, LONGEST - 1), "…"] : letters).join("");

// Maps each name to a short one. No two are alike, and none borrows one of the `reserved` names, such as a side's.
export function shortNames(names, reserved = []) {
  const parted = names.map((name) => name.match(NUMBERED));
  const stems = [...new Set([...parted.map(([, stem]) => stem), ...reserved])];
  const short = parted.map(([name, stem, number = ""]) => {
    if (name.length <= SHORT_ENOUGH) return name;
    const others = stems.filter((other) => other !== stem).map((other) => plain(other.split(/\s+/)));
    return clipped([...tellingPart(stem.split(/\s+/), others).join(" ")]) + number;
  });
  const isShared = (name) => short.indexOf(name) !== short.lastIndexOf(name);
  return new Map(names.map((name, n) => [name, isShared(short[n]) ? name : short[n]]));
}
