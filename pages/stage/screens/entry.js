import { el, typedAnswer } from "../dom.js";
import { link } from "../memory.js";

export function render(view, stage) {
  const answer = (code, event) => {
    link.code = code;
    stage.send("resume", event);
  };
  return el(
    "section",
    { class: "page narrow" },
    el("h1", {}, "Welcome"),
    el("p", {}, "Please enter the code that the researcher gave you."),
    view.wrong && el("p", { class: "problem", role: "alert" }, "That code is not known. Please check it."),
    typedAnswer({ ...stage, answer }, { label: "Your code" }),
  );
}
