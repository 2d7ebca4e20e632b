import { el, passages } from "../dom.js";
import { nextPerson } from "../station.js";

export function render(view) {
  const { completion_code: completion, own_code: own } = view;
  const code = (label, value, id) => [el("p", {}, label), el("p", { class: "code", id }, value)];
  return el(
    "section",
    { class: "page" },
    el("h1", {}, "Thank you"),
    el("p", {}, view.erased ? "Your answers have been erased." : "Your answers have been saved."),
    completion && code("Your completion code is", completion, "completion-code"),
    own &&
      (own === completion
        ? el("p", { class: "hint" }, "Keep it. If you later want your answers erased, give it to the researcher.")
        : code("If you later want your answers erased, give the researcher this code:", own, "own-code")),
    view.return_url &&
      el(
        "div",
        { class: "actions" },
        el("a", { class: "button primary", href: view.return_url, rel: "noreferrer" }, "Return to confirm that you took part"),
      ),
    view.debrief && [el("h2", {}, view.debrief.title), passages(view.debrief.passages)],
    nextPerson(),
  );
}
