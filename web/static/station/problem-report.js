// The owner's card for saving a problem report.

import { card, html, small, toast } from "../dom.js";

export const problemReportCard = () =>
  card(
    "Getting help",
    small(
      "A problem report is one file for whoever helps you: this station's checks, its log, the table, the open game " +
        "and the camera's last half minute. It holds no PIN or password, and is sent nowhere.",
    ),
    html("p", { class: "warn" }, "Its pictures may show people. Look at them before you pass it on."),
    html(
      "a",
      {
        class: "button",
        href: "/api/station/report.zip",
        download: "",
        onclick: () => toast("Making the report, which takes a few seconds. Its pictures may show people."),
      },
      "Save a problem report",
    ),
  );
