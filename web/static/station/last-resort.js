// The only page of a station that could not start: Repair, and on the station's own display the code for a lost PIN.

import { card, html, show } from "../dom.js";
import "./repair.js";
import { requestJson } from "../server.js";

const POLL = 2000; // ms

const banner = html("div", { role: "status", class: "from-afar" });
document.getElementById("page").before(banner);

async function showCode() {
  const code = (await requestJson("/api/lost-pin/display").catch(() => null))?.owner_code;
  const inHalves = code && html("b", { id: "owner-code" }, code.replace(/.{4}/, "$& "));
  show(banner, code && card(null, html("p", {}, "Owner: for a new PIN, type ", inHalves)));
  setTimeout(showCode, POLL);
}
showCode();
