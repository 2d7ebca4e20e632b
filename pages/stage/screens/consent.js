import { button, el } from "../dom.js";
import { nextPerson } from "../station.js";

export function render(view, stage) {
  const page = el(
    "section",
    { class: "page" },
    el("p", { class: "eyebrow" }, `About ${view.minutes} minutes`),
    el("h1", {}, view.title),
    view.passages.map((text) => el("p", {}, text)),
    el(
      "div",
      { class: "actions" },
      button("I agree, and want to take part", (event) => stage.send("start", event, { consent: view.form })),
      button("I do not want to take part", () => decline(page), "secondary"),
    ),
  );
  return page;
}

// The server is not told: there is nothing to store.
function decline(page) {
  const title = el("h1", { tabindex: -1 }, "That is fine");
  const text = el("p", {}, "Nothing about you has been stored. You can close this page.");
  page.replaceChildren(title, text, ...nextPerson());
  title.focus();
}
