// Saving an army, a layout or a mission under a name.

import { toast } from "../dom.js";
import { CONFLICT, requestJson } from "../server.js";

// Saves `body`, asking first if its name is in use. It gives the reply, or nothing if it was not saved.
export async function saveAs(path, body) {
  if (!body.name) return toast("Give it a name first.");
  try {
    const reply = await requestJson(path, { ...body, replace: false }).catch((error) => {
      if (error.status !== CONFLICT) throw error;
      return confirm(`${error.message} Replace it?`) && requestJson(path, { ...body, replace: true });
    });
    if (reply) toast(`${body.name} is saved.`);
    return reply;
  } catch (error) {
    toast(error.message);
  }
}
