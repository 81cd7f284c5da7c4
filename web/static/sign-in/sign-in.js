// The dialog that asks for the owner's PIN or a seat's code.

import { button, html } from "../dom.js";
import { showModal } from "../modal.js";
import { recoverPin } from "./lost-pin.js";

const SECRETS = {
  pin: {
    label: "The owner's PIN",
    help: "The installer printed it, and the Station page shows it on any device that is signed in.",
    canBeLost: true,
    action: "Unlock",
    refusal: "This needs the owner's PIN.",
    box: { inputmode: "numeric", type: "password" },
  },
  seat: {
    label: "The seat code",
    help: "It is the five letters on the big screen. Without it, you can watch.",
    action: "Take a seat",
    refusal: "You are watching.",
    box: { autocapitalize: "characters", spellcheck: "false" },
  },
};

let pending = null;

// Shows the dialog once, however many requests are waiting for it. `submit` rejects if the secret is wrong.
// `ask` sends the requests for a lost PIN.
export const promptForSecret = (needs, submit, ask) =>
  (pending ??= showDialog(SECRETS[needs], submit, ask).finally(() => (pending = null)));

function showDialog({ label, help, action, refusal, canBeLost, box: kind }, submit, ask) {
  const box = html("input", { autocomplete: "off", required: true, ...kind });
  const errorLine = html("p", { class: "bad", role: "alert" });
  const form = html(
    "form",
    { class: "stack" },
    html("label", { class: "field" }, html("span", {}, label), box),
    html("p", { class: "quiet" }, help),
    errorLine,
    html("button", { class: "primary" }, action),
    canBeLost && button("I have lost the PIN", null, { name: "lost" }),
    button("Back to the table", () => (location.pathname === "/" ? dialog.close() : location.assign("/"))),
  );
  const dialog = showModal({ "aria-label": label }, form);
  return new Promise((resolve, reject) => {
    dialog.closed.then(() => reject(new Error(refusal)));
    const signedIn = () => (resolve(), dialog.close());
    if (canBeLost)
      form.elements.lost.onclick = () => {
        const steps = html("form", { class: "stack" });
        form.replaceWith(steps);
        recoverPin(steps, { ask, signedIn, back: () => steps.replaceWith(form) });
      };
    form.onsubmit = (event) => {
      event.preventDefault();
      submit(box.value).then(signedIn, (error) => ((errorLine.textContent = error.message), (box.value = "")));
    };
  });
}
