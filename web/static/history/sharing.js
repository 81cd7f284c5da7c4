// Offering the picture of a game's result: to the device's share sheet if it has one, and as a file.

import { button, html, toast } from "../dom.js";
import { showModal } from "../modal.js";
import { requestJson } from "../server.js";
import { resultPicture } from "./picture.js";

// The picture, and the buttons that send it on. A share sheet opens only straight from a tap, so it is made first.
export async function pictureToShare(game) {
  const result = await requestJson(`/api/games/${game}/result`);
  const canvas = await resultPicture(result);
  const blob = await new Promise((resolve) => canvas.toBlob(resolve, "image/jpeg", 0.92));
  const files = [new File([blob], `battle-${game}.jpg`, { type: blob.type })];
  const [address, canShare] = [URL.createObjectURL(blob), navigator.canShare?.({ files })];
  const share = () => navigator.share({ files }).catch(({ name, message }) => name === "AbortError" || toast(message));
  const scores = result.sides.map(({ label, score }) => `${label} ${score}`).join(", ");
  return {
    image: html("img", { class: "result-picture", src: address, alt: `${result.standing} ${scores}` }),
    buttons: [
      canShare && button("Share the picture", share, { class: "primary" }),
      html(
        "a",
        { class: ["button", !canShare && "primary"], href: address, download: files[0].name },
        "Save the picture",
      ),
    ],
  };
}

let isOffering = false;

// Shows the picture in a dialog.
export async function offerPicture(game) {
  if (isOffering) return;
  isOffering = true;
  try {
    const { image, buttons } = await pictureToShare(game);
    const close = button("Close", () => dialog.close());
    const dialog = showModal(
      { "aria-label": "The result", class: "sharing" },
      html("div", { class: "stack" }, image, buttons, close),
    );
    await dialog.closed;
    URL.revokeObjectURL(image.src);
  } catch (error) {
    toast(error.message);
  }
  isOffering = false;
}
