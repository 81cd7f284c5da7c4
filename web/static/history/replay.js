// A stored game, one step at a time, in the form that the live map draws.

const SHORTEST_MOVE = 0.5; // inches: a shorter move gets no line

// Every piece's place after a step. Each of the server's frames has only the places that changed.
function placesAt(frames, step) {
  return Object.assign({}, ...frames.slice(0, step + 1).map(({ places }) => places));
}

// The screen's state for one step of a replay.
export function stateAt({ layout, title, frames, score_counts: counts }, step) {
  const { stage, score, objectives, log } = frames[step];
  const [before, after] = [placesAt(frames, step - 1), placesAt(frames, step)];
  const onTable = Object.entries(after).filter(([, place]) => place);
  const lost = Object.keys(after).filter((id) => !after[id]);
  const marks = onTable
    .filter(([id, [x, y]]) => before[id] && Math.hypot(x - before[id][0], y - before[id][1]) > SHORTEST_MOVE)
    .map(([id, place]) => ({ shape: "line", tone: "plain", points: [before[id].slice(0, 2), place.slice(0, 2)] }));
  return {
    layout,
    live: {
      camera: { kind: "still" },
      blind: [],
      pieces: [
        ...onTable.map(([id, [x, y, heading]]) => ({ id, x, y, heading, state: "seen" })),
        ...lost.map((id) => ({ id, removed: true })),
      ],
      objectives: objectives.map((each) => ({ ...each, unsure: [] })),
    },
    game: { title, stage, score, score_counts: counts, log, scene: { marks, clocks: [] } },
  };
}
