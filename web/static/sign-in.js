// The dialog that asks for the owner's PIN or a seat's code.

import { button, html } from "./dom.js";

const SECRETS = {
  pin: {
    label: "The owner's PIN",
    help: "The installer printed it. To see it again, run this on the station: tablesight pin",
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
export const promptForSecret = (needs, submit) =>
  (pending ??= showDialog(SECRETS[needs], submit).finally(() => (pending = null)));

function showDialog({ label, help, action, refusal, box: kind }, submit) {
  const box = html("input", { autocomplete: "off", required: true, ...kind });
  const errorLine = html("p", { class: "bad", role: "alert" });
  const form = html(
    "form",
    { class: "stack" },
    html("label", { class: "field" }, html("span", {}, label), box),
    html("p", { class: "quiet" }, help),
    errorLine,
    html("button", { class: "primary" }, action),
    button("Back to the table", () => (location.pathname === "/" ? dialog.close() : location.assign("/"))),
  );
  const dialog = document.body.appendChild(html("dialog", { "aria-label": label }, form));
  dialog.showModal();
  return new Promise((resolve, reject) => {
    dialog.onclose = () => (dialog.remove(), reject(new Error(refusal)));
    form.onsubmit = (event) => {
      event.preventDefault();
      submit(box.value).then(
        () => (resolve(), dialog.close()),
        (error) => ((errorLine.textContent = error.message), (box.value = "")),
      );
    };
  });
}
