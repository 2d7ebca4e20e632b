import { el } from "../dom.js";

export function render(view) {
  return el("section", { class: "page" }, el("h1", {}, view.title), el("p", {}, view.text));
}
