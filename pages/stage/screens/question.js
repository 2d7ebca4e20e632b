import { button, choices, el, typedAnswer } from "../dom.js";

export function render(view, stage) {
  const skip = view.optional && button("Prefer not to say", (event) => stage.answer("", event), "quiet");
  return el(
    "section",
    { class: "page question" },
    el("p", { class: "eyebrow" }, view.title),
    el("h1", {}, view.text),
    view.options.length
      ? [choices(view.options, stage), skip && el("div", { class: "actions" }, skip)]
      : typedAnswer(stage, { label: "Your answer", maxlength: 2000, multiline: true, extra: skip }),
  );
}
