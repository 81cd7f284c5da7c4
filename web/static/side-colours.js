// Sides' colours for both themes. The server's are pale, to show on the dark mat, and would wash out on a light page.

const DEEPEST = 0.115; // relative luminance, which gives 4.5:1 on the light theme's darkest ground
const GAMMA = 2.2;
const WEIGHTS = [0.2126, 0.7152, 0.0722];

// The same hue, richer and dark enough to read on paper. Channels run from 0 to 255.
function deepened(channels) {
  const light = channels.map((each) => (each / 255) ** (2 * GAMMA));
  const luminance = light.reduce((sum, each, n) => sum + each * WEIGHTS[n], 0);
  return light.map((each) => Math.round(255 * (each * Math.min(1, DEEPEST / luminance)) ** (1 / GAMMA)));
}

const known = new Map();

// A CSS colour: `colour` in the dark theme and on the mat, and its deep shade where palettes.css sets --daylight.
export function inEitherTheme(colour) {
  if (known.has(colour)) return known.get(colour);
  if (!/^#[0-9a-f]{6}$/i.test(colour)) return colour;
  const pale = colour.match(/\w\w/g).map((pair) => parseInt(pair, 16));
  const channels = deepened(pale).map((deep, n) => `calc(${pale[n]} - ${pale[n] - deep} * var(--daylight))`);
  known.set(colour, `rgb(${channels.join(", ")})`);
  return known.get(colour);
}
