// The Repair page: each of the station's faults, and for the owner the ways to mend it.

import { restoreChoices } from "./backups.js";
import { button, card, html, show, small, toast } from "../dom.js";
import { problemReportCard } from "./problem-report.js";
import { requestJson, send, signIn } from "../server.js";

const POLL = 2000; // ms

const page = document.getElementById("page");
// This page also stands in for others that cannot be shown, which come back once the faults have changed.
const standsIn = location.pathname !== "/repair";
let view, firstFaults;
let isRestoring = false;

const paragraph = (text, classes) => html("p", { class: classes }, text);

async function mend({ thing }, { key, label, effect }) {
  if (!confirm(`${label}? ${effect}`)) return;
  view = (await send("/api/repair", { thing, repair: key })) ?? view;
  draw();
}

async function startAgain() {
  if (await send("/api/repair/start-again")) view.restarting = true;
  draw();
}

const backupChoices = () => [
  small("A backup replaces all the games, armies and settings. Those that are here now are kept beside it."),
  restoreChoices(view.backups, () => (isRestoring = true)),
];

const faultCard = (fault) =>
  card(
    null,
    html("p", { class: "notice grave", "data-key": fault.thing }, html("b", {}, fault.title)),
    fault.detail && paragraph(fault.detail, "quiet"),
    paragraph(fault.meanwhile),
    fault.backup_first && [paragraph(html("b", {}, "Restore a backup to get the games back.")), backupChoices()],
    fault.repairs.map((repair, n) => [
      button(repair.label, () => mend(fault, repair), { class: n === 0 && !fault.backup_first && "primary" }),
      small(repair.effect),
    ]),
  );

const signInCard = () =>
  card(
    null,
    paragraph("Only the station's owner can repair it."),
    button("I am the owner", () => signIn("pin").then(refresh, (error) => toast(error.message)), { class: "primary" }),
  );

const otherWaysCard = () =>
  card(
    "Other ways",
    view.faults.some((fault) => fault.backup_helps) &&
      !view.faults.some((fault) => fault.backup_first) &&
      backupChoices(),
    button("Start Tablesight again", startAgain),
    small("Do this if you have put the fault right yourself."),
  );

function draw() {
  if (isRestoring) return;
  const only = (words) => show(page, card(null, html("p", { role: "status" }, words)));
  if (view.restarting) only("Tablesight is starting again, which takes a few seconds.");
  else if (!view.faults.length) only("Nothing needs repair.");
  else show(page, view.faults.map(faultCard), view.owner ? [otherWaysCard(), problemReportCard()] : signInCard());
}

async function refresh() {
  view = await requestJson(view ? "/api/repair" : "/api/repair?look");
  const faults = view.faults.map(({ thing }) => thing).join();
  firstFaults ??= faults;
  if (standsIn && !isRestoring && !view.restarting && faults !== firstFaults) return location.reload();
  draw();
}

// The station cannot be reached while it starts again.
const poll = () =>
  refresh()
    .catch((error) => view || toast(error.message))
    .then(() => setTimeout(poll, POLL));
poll();
