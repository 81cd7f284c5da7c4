// A page's unsaved work, kept in its browser tab across a reload or a visit to another page.

import { button, grow, html, toast } from "../dom.js";
import { placeOnPage, returnTo } from "./place.js";

export const isSame = (one, other) => JSON.stringify(one) === JSON.stringify(other);

// Each key whose value has changed, with what it `was` and what it is `now`. With none it gives null.
export function changesTo(before, after) {
  const keys = Object.keys(after).filter((key) => !isSame(before[key], after[key]));
  return keys.length ? Object.fromEntries(keys.map((key) => [key, { was: before[key], now: after[key] }])) : null;
}

export const changedValues = (changes) =>
  Object.fromEntries(Object.entries(changes ?? {}).map(([key, { now }]) => [key, now]));

// The keys of some changes that someone else has changed too, going by the `fresh` values.
export const clashes = (changes, fresh) =>
  Object.keys(changes ?? {}).filter((key) => !isSame(changes[key].was, fresh[key]));

// Keeps the work of the page with this `name`. `unsaved()` gives it as JSON can hold it, or nothing if there is none.
export function draftKeeper(name, unsaved) {
  const key = `draft:${name}`;
  let isKeeping = false;
  let isResumed = false;
  let hasFailed = false;
  let aside = null; // work that is not on the page: `why` not, and whether it `isThrownAway`
  let findPlace = () => {};

  function store(entry) {
    try {
      sessionStorage.setItem(key, JSON.stringify(entry));
    } catch {
      if (!hasFailed) toast("This browser cannot keep your changes, so a reload would lose them.");
      hasFailed = true;
    }
  }

  function stored() {
    try {
      return JSON.parse(sessionStorage.getItem(key)) ?? {};
    } catch {
      return {};
    }
  }

  function keep() {
    if (isKeeping) store({ work: unsaved() || null, aside: aside?.isThrownAway ? null : aside, place: placeOnPage() });
  }

  function reloadWith(entry) {
    isKeeping = false;
    if (entry) store(entry);
    location.reload();
  }

  addEventListener("pagehide", keep);
  document.addEventListener("visibilitychange", keep);
  // A page that Back wakes from the browser's memory knows nothing of what has been saved or started since.
  addEventListener("pageshow", ({ persisted }) => persisted && reloadWith(null));

  return {
    // Hands any kept work to `restore`, and starts keeping. `overtaken(work)` says in a sentence what has changed
    // under the work, if anything has. Such work waits off the page until the player asks for it.
    async resume(overtaken, restore) {
      const { work, place, isWanted, ...entry } = stored();
      aside = entry.aside ?? null;
      try {
        const why = work && !isWanted && (await overtaken(work));
        if (why) aside = { work, why };
        else {
          if (work) await restore(work);
          isResumed = Boolean(work);
          findPlace = returnTo(place);
        }
      } catch (error) {
        aside = { work, why: `Your unsaved changes could not be brought back. ${error.message}` };
      }
      isKeeping = true;
    },

    // To be called whenever the page has been drawn.
    drawn() {
      findPlace();
      keep();
    },

    // Forgets the work for good, as it has been used and the page is about to go.
    finish() {
      isKeeping = false;
      store({});
    },

    // The line that says what has become of kept work, with its buttons.
    notice() {
      isResumed &&= Boolean(unsaved());
      if (aside?.isThrownAway && unsaved()) aside = null;
      const use = (label) => button(label, () => reloadWith({ work: aside.work, isWanted: !aside.isThrownAway }));
      const throwAway = button("Throw them away", () => {
        const why = "Your changes are thrown away.";
        reloadWith({
          work: aside ? unsaved() : null,
          aside: { work: aside?.work ?? unsaved(), why, isThrownAway: true },
        });
      });
      const status = (classes, ...children) => html("div", { id: "draft", class: classes, role: "status" }, children);
      if (aside?.isThrownAway) return status("line quiet", grow(aside.why), use("Bring them back"));
      if (aside) {
        const words = html("p", {}, `${aside.why} Your unsaved changes are set aside.`);
        return status("stack notice", words, html("div", { class: "line wrap" }, use("Use mine"), throwAway));
      }
      if (isResumed) return status("line quiet", grow("Your unsaved changes are back."), throwAway);
      return html("div", { hidden: true });
    },
  };
}
