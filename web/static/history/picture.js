// Drawing the picture of a result. The browser draws it, since it has the fonts for every script.

const [WIDTH, HEIGHT, MARGIN] = [1200, 630, 48];
const TABLE_ROOM = [620, HEIGHT - 2 * MARGIN];
// It is looked at in other programs, so it keeps the dark palette in either theme.
const [INK, QUIET, ACCENT, DARK, DEEP] = ["#f2f0e9", "#b0bcb7", "#6fd6c4", "#0e1413", "#1a2b27"];
const SERIF = 'ui-serif, Georgia, "Noto Serif", "Liberation Serif", serif';
const SANS = '-apple-system, BlinkMacSystemFont, "Segoe UI", Roboto, "Noto Sans", "Liberation Sans", sans-serif';

// Keeps a name that is written from right to left from turning the words around it.
const [ISOLATE, POP_ISOLATE] = ["\u2068", "\u2069"];
const isolated = (name) => ISOLATE + name + POP_ISOLATE;

const loaded = (src) =>
  new Promise((resolve, reject) =>
    Object.assign(new Image(), {
      onload: ({ target }) => resolve(target),
      onerror: () => reject(new Error("The picture could not be made. Try again.")),
      src,
    }),
  );

// The lines of a text in the pen's font. It breaks at a space where it can, and otherwise between letters.
function wrapped(pen, text, width) {
  const lines = [""];
  for (const letter of text.match(/\P{M}\p{M}*/gu) ?? []) {
    const line = lines.pop() + letter;
    const isTooWide = letter !== " " && line !== letter && pen.measureText(line).width > width;
    const cut = line.lastIndexOf(" ") + 1 || line.length - letter.length;
    lines.push(...(isTooWide ? [line.slice(0, cut).trimEnd(), line.slice(cut)] : [line]));
  }
  return lines;
}

// A text at the largest of its `sizes` that fits the room. At the smallest, what is left over gives way to "…",
// but for its `ending`.
function fitted(pen, text, [width, height], style) {
  const { sizes, face = SANS, weight = 400, colour = INK, ending = "" } = style;
  const [largest, smallest] = sizes;
  for (let size = largest; ; size -= 2) {
    const [font, leading] = [`${weight} ${size}px ${face}`, 1.2 * size];
    pen.font = font;
    const [lines, most] = [wrapped(pen, text + ending, width), Math.max(1, Math.floor(height / leading))];
    if (lines.length > most) {
      if (size > smallest) continue;
      const rest = lines.splice(most - 1).join(" ");
      const tail = `…${POP_ISOLATE}${ending}`;
      lines.push(wrapped(pen, rest, width - pen.measureText(tail).width)[0] + tail);
    }
    return { lines, font, leading, colour, width, height: lines.length * leading };
  }
}

function write(pen, { lines, font, leading, colour, width, height }, x, y) {
  pen.save();
  // Some letters can be piled with marks, far beyond their line.
  pen.beginPath();
  pen.rect(x - 4, y - 4, width + 8, height + 8);
  pen.clip();
  Object.assign(pen, { font, fillStyle: colour, textBaseline: "middle" });
  lines.forEach((line, n) => pen.fillText(line, x, y + (n + 0.54) * leading));
  pen.restore();
}

function roundedPath(pen, x, y, width, height, radius) {
  pen.beginPath();
  pen.moveTo(x + radius, y);
  pen.arcTo(x + width, y, x + width, y + height, radius);
  pen.arcTo(x + width, y + height, x, y + height, radius);
  pen.arcTo(x, y + height, x, y, radius);
  pen.arcTo(x, y, x + width, y, radius);
}

function drawGround(pen, colour) {
  const ground = pen.createLinearGradient(0, 0, WIDTH, HEIGHT);
  ground.addColorStop(0, DARK);
  ground.addColorStop(1, DEEP);
  const glow = pen.createRadialGradient(0, 0, 0, 0, 0, 700);
  glow.addColorStop(0, `${colour}38`);
  glow.addColorStop(1, `${colour}00`);
  for (const fill of [ground, glow]) Object.assign(pen, { fillStyle: fill }).fillRect(0, 0, WIDTH, HEIGHT);
  Object.assign(pen, { fillStyle: colour }).fillRect(0, 0, WIDTH, 8);
}

// Draws the table at the right, and returns where its left edge is.
function drawTable(pen, layers, size) {
  const scale = Math.min(...size.map((side, n) => TABLE_ROOM[n] / side));
  const [width, height] = size.map((side) => side * scale);
  const [x, y] = [WIDTH - MARGIN - width, (HEIGHT - height) / 2];
  pen.save();
  roundedPath(pen, x, y, width, height, Math.min(14, width / 2, height / 2));
  Object.assign(pen, { strokeStyle: `${INK}40`, lineWidth: 4, shadowColor: DARK, shadowBlur: 40 }).stroke();
  pen.shadowBlur = 0;
  pen.clip();
  for (const layer of layers) pen.drawImage(layer, x, y, width, height);
  pen.restore();
  return x;
}

// The winner or else the result, for the large words, and the rest of its sentence: "On points, 40 to 33."
function verdict({ finished, standing }, winner) {
  if (!finished) return ["The battle so far", standing];
  const opening = winner ? `${winner.label} wins` : "A draw";
  const rest = standing.startsWith(opening) ? standing.slice(opening.length).replace(/^[\s,:.]+/, "") : standing;
  return [winner ? isolated(winner.label) : opening, rest.replace(/^[a-z]/, (first) => first.toUpperCase())];
}

function drawScores(pen, { sides, score_counts: counts }, top, [width, room]) {
  const row = Math.min(104, room / sides.length);
  const figure = { sizes: Array(2).fill(Math.floor(0.8 * row)), weight: 700 };
  pen.font = `700 ${figure.sizes[0]}px ${SANS}`;
  const column = Math.max(...sides.map(({ score }) => pen.measureText(score).width)) + 2;
  sides.forEach(({ label, sign, colour, score, units, units_left: left }, n) => {
    const [x, y, across] = [MARGIN + column + 22, top + n * row, width - column - 22];
    write(pen, fitted(pen, `${score}`, [column, row], { ...figure, colour }), MARGIN, y);
    const losses = left < units ? `${left} of ${units} units left` : units > 1 && `${units} units`;
    const note = row >= 56 && (counts || losses);
    const under = note && fitted(pen, note, [across, 24], { sizes: [20, 20], colour: QUIET });
    const space = [across, row - 6 - (under ? under.height : 0)];
    const name = fitted(pen, `${sign}\u00a0${isolated(label)}`, space, { sizes: [30, 20], weight: 600 });
    const from = y + (0.96 * row - name.height - (under ? under.height : 0)) / 2;
    write(pen, name, x, from);
    if (under) write(pen, under, x, from + name.height);
  });
}

// A canvas of 1200 × 630 with the reply of /api/games/N/result.
export async function resultPicture(result) {
  const map = URL.createObjectURL(new Blob([result.map], { type: "image/svg+xml" }));
  const layers = await Promise.all([result.photo, map].filter(Boolean).map(loaded)).finally(() =>
    URL.revokeObjectURL(map),
  );
  const canvas = Object.assign(document.createElement("canvas"), { width: WIDTH, height: HEIGHT });
  const pen = canvas.getContext("2d");
  const winner = result.sides.find(({ name }) => name === result.winner);
  drawGround(pen, winner?.colour ?? ACCENT);
  const width = drawTable(pen, layers, result.size) - MARGIN - 40;

  const [headline, reason] = verdict(result, winner);
  const blocks = [
    fitted(pen, result.game, [width, 30], { sizes: [24, 20], weight: 600, colour: QUIET }),
    fitted(pen, headline, [width, 130], {
      sizes: [88, 32],
      face: SERIF,
      weight: 700,
      ...(winner && { colour: winner.colour, ending: " wins" }),
    }),
    fitted(pen, reason, [width, 64], { sizes: [26, 20] }),
  ];
  const foot = HEIGHT - MARGIN - 24;
  const above = blocks.reduce((sum, { height }) => sum + height + 4, 24);
  const room = Math.min(104 * result.sides.length, foot - 16 - MARGIN - above);
  let y = MARGIN + (foot - 16 - MARGIN - above - room) / 2;
  for (const block of blocks) (write(pen, block, MARGIN, y), (y += block.height + 4));
  drawScores(pen, result, y + 24, [width, room]);

  const day = new Date(result.started).toLocaleDateString([], { day: "numeric", month: "long", year: "numeric" });
  write(pen, fitted(pen, `Tablesight · ${day}`, [width, 24], { sizes: [20, 20], colour: ACCENT }), MARGIN, foot);
  return canvas;
}
