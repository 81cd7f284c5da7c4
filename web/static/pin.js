// Asking for the owner's PIN, once, however many requests are waiting for it.

import { html } from "./dom.js";

let asking = null;

export const askForPin = (tryPin) => (asking ??= dialogue(tryPin).finally(() => (asking = null)));

function dialogue(tryPin) {
  const box = html("input", { inputmode: "numeric", autocomplete: "off", type: "password", required: true });
  const trouble = html("p", { class: "bad", role: "alert" });
  const form = html(
    "form",
    { class: "stack" },
    html("label", { class: "field" }, html("span", {}, "The owner's PIN"), box),
    html("p", { class: "quiet" }, "The installer printed it. To see it again, run this on the station: tablesight pin"),
    trouble,
    html("button", { class: "primary" }, "Unlock"),
    html("a", { href: "/" }, "Back to the table"),
  );
  const dialog = document.body.appendChild(html("dialog", { "aria-label": "The owner's PIN" }, form));
  dialog.showModal();
  return new Promise((resolve, reject) => {
    dialog.onclose = () => (dialog.remove(), reject(new Error("This needs the owner's PIN.")));
    form.onsubmit = (event) => {
      event.preventDefault();
      tryPin(box.value).then(
        () => (resolve(), dialog.close()),
        (error) => ((trouble.textContent = error.message), (box.value = "")),
      );
    };
  });
}
