// Saving and restoring backups, on the owner's page.

import { button, card, grow, html, rows, show, small, toast } from "../dom.js";
import { request, requestJson } from "../server.js";

const LARGEST_BACKUP = 2e9;

const openGamesOnceRestarted = () =>
  requestJson("/api/me").then(
    () => location.assign("/games"),
    () => setTimeout(openGamesOnceRestarted, 1000),
  );

// What a restore has to say stays on the page until the owner has read it.
function showRestored({ broken, stays_locked }) {
  const restarted = new Promise((resolve) => setTimeout(resolve, 3000));
  const carryOn = () => restarted.then(openGamesOnceRestarted);
  const needsReading = broken.length > 0 || stays_locked;
  show(
    document.getElementById("page"),
    card(
      "Restoring",
      html("p", { role: "status" }, "Tablesight is starting again with the backup, which takes a few seconds."),
      broken.length > 0 && [
        html("p", { class: "warn" }, "These were broken in the backup, and are restored as they were:"),
        rows(broken.map((fault) => grow(fault))),
      ],
      stays_locked && html("p", {}, "Station mode stays on, though it was off in the backup."),
      needsReading && button("Carry on", carryOn),
    ),
  );
  if (!needsReading) carryOn();
}

async function restore(name, path, body, onLeaving) {
  if (!confirm(`Put ${name} in place of this station's games, armies and settings? They are kept beside it.`)) return;
  try {
    if (body.size > LARGEST_BACKUP) throw new Error("That is over the limit of 2 GB. Use tablesight restore.");
    toast("Checking the backup…");
    const restored = await (await request(path, { method: "POST", body })).json();
    onLeaving();
    showRestored(restored);
  } catch (error) {
    toast(error.message);
  }
}

function automaticBackupRow({ number, saved, games, broken }, onLeaving) {
  const when = new Date(saved).toLocaleString([], { dateStyle: "medium", timeStyle: "short" });
  const path = `/api/station/backups/${number}/restore`;
  return [
    grow(
      `Backup ${number}: ${games} ${games === 1 ? "game" : "games"}`,
      small(when),
      broken.length > 0 && html("small", { class: "warn" }, `Damage in ${broken.join(", ")}`),
    ),
    button("Restore", () => restore(`backup ${number}`, path, new Blob(), onLeaving), {
      "aria-label": `Restore backup ${number}`,
    }),
  ];
}

function uploadButton(onLeaving) {
  const restoreFile = async ({ target }) => {
    const [file] = target.files;
    if (file) await restore(file.name, "/api/station/restore", file, onLeaving);
    target.value = "";
  };
  return html(
    "label",
    { class: "button" },
    "Restore a backup",
    html("input", { type: "file", accept: ".zip", class: "unseen", onchange: restoreFile }),
  );
}

const automaticBackups = (backups, onLeaving) =>
  backups.length > 0 && rows(backups.map((backup) => automaticBackupRow(backup, onLeaving)));

// Every way to restore. `onLeaving` is called when a restore takes the page over.
export const restoreChoices = (backups, onLeaving) => [automaticBackups(backups, onLeaving), uploadButton(onLeaving)];

// The Station page's card of backups.
export const backupsCard = (station, onLeaving) =>
  card(
    "Backups",
    small(
      `One file holds every game, army, character and setting. The disk has ${(station.free_mb / 1000).toFixed(1)} GB free.`,
    ),
    html(
      "div",
      { class: "pairs" },
      html("a", { class: "button", href: "/api/station/backup.zip" }, "Save a backup"),
      uploadButton(onLeaving),
    ),
    small("The station also keeps a few by itself, made in the pauses of play. They are lost if its card fails."),
    station.backup_trouble && html("p", { class: "warn" }, station.backup_trouble),
    automaticBackups(station.backups, onLeaving),
  );
