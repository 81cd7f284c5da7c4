// The owner's page: station mode, paired screens, the club's board, backups and shutting down.

import { backupsCard } from "./backups.js";
import { button, card, html, show, small } from "../dom.js";
import { textBox, tickBox } from "../forms.js";
import { beginGuided } from "../panels/visitors.js";
import { problemReportCard } from "./problem-report.js";
import { requestJson, send, SHUTTING_DOWN } from "../server.js";
import { loadStreamingLinks, streamingCard } from "../streaming/links.js";

const page = document.getElementById("page");
let station;

async function post(path, body) {
  station = (await send(path, body)) ?? station;
  draw();
}

const setter = (key) => (value) => post("/api/station", { [key]: value });
const showOnly = (words) => ((station = null), show(page, card(null, html("p", { role: "status" }, words))));

const modeCard = () =>
  card(
    "Open day",
    tickBox("Station mode", station.station_mode, setter("station_mode"), {
      note: "Only two seated players may play, and everyone else watches. The Pi's own browser then needs the PIN too.",
    }),
    station.pin
      ? html("p", {}, "The owner's PIN is ", html("b", {}, station.pin), ".")
      : html("p", { class: "warn" }, "The station cannot read its PIN. Make a new one before ticking Station mode."),
    tickBox("Only the card can replace a lost PIN", station.card_only, setter("card_only"), {
      note: "Otherwise anyone who switches the station off and on can become its owner, by its buttons or its display.",
    }),
    button("Start the guided first game", beginGuided),
    textBox(
      "Replay a past game after this many idle seconds (0 for never)",
      station.replay_after,
      setter("replay_after"),
      {
        inputmode: "numeric",
      },
    ),
    button("Sign this device out", async () => (await send("/api/sign-out")) && location.assign("/")),
  );

function bigScreensCard() {
  const pair = (event) => {
    event.preventDefault();
    post("/api/station/pair", { code: event.target.elements.code.value });
    event.target.reset();
  };
  return card(
    "Big screens",
    small(
      "In station mode, only a paired screen shows the seat code. Open /tv on it, and type the letters that it shows.",
    ),
    html(
      "form",
      { class: "pairs", onsubmit: pair },
      textBox("Pairing code", "", () => {}, { name: "code", autocapitalize: "characters", autocomplete: "off" }),
      html("button", {}, "Pair"),
    ),
    html("p", { role: "status" }, `Paired screens: ${station.screens}`),
    station.screens > 0 && button("Unpair them all", () => post("/api/station/pair", { code: null })),
  );
}

const removePhotos = () => confirm("Remove every photo of the table for good?") && post("/api/station/photos/remove");

const photosCard = () =>
  card(
    "Photos in battle reports",
    tickBox("Keep a photo of the table for each turn", station.turn_photos, setter("turn_photos"), {
      note: "Each is cropped to the table. Anyone on the network can see them, in station mode too.",
    }),
    small("Up to 40 a game and 200 MB in all, after which the oldest go. Backups do not hold them."),
    station.turn_photos && station.photo_trouble && html("p", { class: "warn" }, station.photo_trouble),
    station.photos > 0 && [
      html(
        "p",
        {},
        `Photos kept: ${station.photos} (${station.photos_mb} MB).`,
        !station.turn_photos && " They are not shown while this is off.",
      ),
      button("Remove all photos", removePhotos),
    ],
  );

function brokerStatus() {
  if (station.publishing) return "The score is being published.";
  return station.login_refused
    ? "The broker refused the login. Check the user and password, as in user:password@club.local."
    : "The broker has not answered. Play goes on without it.";
}

const clubCard = () =>
  card(
    "The club's board",
    textBox("This table's name", station.name, setter("name"), { placeholder: "Table 1" }),
    textBox("The Mosquitto broker", station.broker, setter("broker"), {
      placeholder: "club.local",
      autocapitalize: "off",
    }),
    station.broker && html("p", { class: station.publishing ? "good" : "warn" }, brokerStatus()),
  );

async function shutDown() {
  if (confirm("Shut the station down?") && (await send("/api/station/shut-down"))) showOnly(SHUTTING_DOWN);
}

const powerCard = () =>
  card(
    "Power",
    station.can_shut_down
      ? [
          tickBox("Holding Next for five seconds shuts down", station.shutdown_button, setter("shutdown_button")),
          button("Shut down", shutDown),
        ]
      : small("A station installed with ./setup.sh pi can be shut down from here."),
  );

function draw() {
  if (station)
    show(
      page,
      html(
        "div",
        { class: "columns" },
        html("div", { class: "stack" }, modeCard(), bigScreensCard(), photosCard(), problemReportCard()),
        html(
          "div",
          { class: "stack" },
          streamingCard(draw),
          clubCard(),
          backupsCard(station, () => (station = null)),
          powerCard(),
        ),
      ),
    );
}

async function pollBroker() {
  const response = station?.broker && !document.hidden && (await fetch("/api/station").catch(() => null));
  if (!response?.ok) return;
  const { publishing, login_refused } = await response.json();
  if (station && (publishing !== station.publishing || login_refused !== station.login_refused))
    (Object.assign(station, { publishing, login_refused }), draw());
}

await requestJson("/api/station").then(
  async (view) => (await loadStreamingLinks(), (station = view), draw()),
  (error) => showOnly(error.message),
);
setInterval(pollBroker, 2000);
