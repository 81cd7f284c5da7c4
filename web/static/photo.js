// A photo from this device, in place of the camera.

import { html, toast } from "./dom.js";
import { request } from "./server.js";

const measure = (file) => request("/api/photo", { method: "POST", body: file });

// A button that chooses a photo and gives it to `use`, which unless given has the station measure it.
export function photoButton(label, use = measure) {
  const upload = async ({ target }) => {
    const [file] = target.files;
    if (!file) return;
    try {
      if (file.size > 60e6) throw new Error("The photo is over the limit of 60 MB. Save it as a JPEG.");
      toast("Measuring the photo…");
      await use(file);
    } catch (error) {
      toast(error.message);
    }
    target.value = "";
  };
  return html(
    "label",
    { class: "button" },
    label,
    html("input", { type: "file", accept: "image/jpeg,image/png", class: "unseen", onchange: upload }),
  );
}
