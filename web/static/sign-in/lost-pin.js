// What the sign-in dialog shows to an owner who has lost the PIN: three ways to prove that the station is theirs.

import { button, html, show, small } from "../dom.js";

const PACE = 1000; // ms between looks at whether the proof has come

// Fills `form` with the steps. `ask` sends a request, `signedIn` is called once the new PIN has been read, and `back`
// if the owner gives up.
export function recoverPin(form, { ask, signedIn, back }) {
  let [proofs, way, trouble, progress, isOver] = [null, null, "", {}, false];
  const attempt = (work) =>
    work().then(
      () => ((trouble = ""), draw()),
      (error) => ((trouble = error.message), draw()),
    );
  const note = (news) => (progress = progress.new ? progress : news);
  const choose = (touch) => () =>
    attempt(async () => {
      if (touch !== "card") await ask("/api/lost-pin/ask", { touch });
      [way, progress] = [touch, { waiting: true }];
    });
  const choice = (label, touch, whyNot) =>
    button([label, whyNot && small(whyNot)], choose(touch), { disabled: !!whyNot });

  const choices = () => [
    html("p", {}, "Show that the station is yours, and it gives this device a new PIN."),
    choice("Hold its buttons", "buttons", proofs.why_not_buttons),
    choice("Read a code on its display", "display", proofs.why_not_display),
    proofs.card_file && choice("Put a file on its card", "card"),
    html("p", { class: "quiet" }, "Or run this on the station: tablesight pin"),
  ];

  const steps = {
    buttons: () =>
      progress.rival
        ? html(
            "p",
            { class: "warn" },
            "Another device is asking too, so the buttons would serve neither. Wait, or choose another way.",
          )
        : html(
            "p",
            {},
            "On the station, press Next and Back together, and hold both for five seconds. Keep this page open.",
          ),
    display: () => [
      html("p", {}, "The display that is plugged into the station now shows eight letters."),
      html(
        "label",
        { class: "field" },
        html("span", {}, "The code on the display"),
        html("input", {
          name: "code",
          value: form.elements.code?.value,
          required: true,
          autocomplete: "off",
          autocapitalize: "characters",
        }),
      ),
      html("button", { class: "primary" }, "Get a new PIN"),
    ],
    card: () => [
      html(
        "p",
        {},
        "Switch the station off, and put its card in a computer. On the drive called bootfs, save a file with this name and anything in it:",
      ),
      html("p", {}, html("b", { id: "card-file" }, proofs.card_file)),
      html(
        "p",
        {},
        "Put the card back, and switch on. Within 15 minutes, choose I have lost the PIN again, in this browser and at this address.",
      ),
    ],
  };

  const newPin = ({ pin, saved }) => [
    html("p", { role: "status" }, "The owner's PIN is now ", html("b", { id: "new-pin" }, pin), ". Write it down."),
    !saved && html("p", { class: "warn" }, "It could not be saved, so it works only until the station stops."),
    button("Go on", signedIn, { class: "primary" }),
  ];

  function draw() {
    if (isOver) return;
    if (progress.new) return show(form, html("h2", {}, "A new PIN"), newPin(progress.new));
    if (way && way !== "card" && !progress.waiting) [way, trouble] = [null, "The time is up. Choose again."];
    show(
      form,
      html("h2", {}, "A lost PIN"),
      way ? steps[way]() : proofs && choices(),
      html("p", { class: "bad", role: "alert" }, trouble),
      button("Back", () => (way ? (([way, trouble] = [null, ""]), draw()) : ((isOver = true), back()))),
    );
  }

  // The station may be off for a while, as its card is written.
  async function watch() {
    if (isOver || progress.new || !form.isConnected) return;
    const wayThen = way;
    try {
      proofs = await ask("/api/lost-pin");
      const news = await ask("/api/lost-pin/collect", {});
      if (news.new || way === wayThen) note(news);
    } catch (error) {
      if (!proofs) trouble = error.message;
    }
    draw();
    setTimeout(watch, PACE);
  }

  form.onsubmit = (event) => {
    event.preventDefault();
    attempt(async () => note(await ask("/api/lost-pin/code", { code: form.elements.code.value })));
  };
  draw();
  watch();
}
