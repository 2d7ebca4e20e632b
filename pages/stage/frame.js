// What surrounds every screen: the progress bar, the Leave button and the connection's status.

import { button, el } from "./dom.js";

export function buildFrame({ stop, withdraw }) {
  const bar = el("div", { class: "bar" });
  const progress = el(
    "div",
    { class: "progress", role: "progressbar", "aria-label": "Progress", "aria-valuenow": 0 },
    bar,
  );
  const dialog = leaveDialog(stop, withdraw);
  const leave = button("Leave", () => dialog.showModal(), "quiet");
  const pilot = el("span", { class: "badge" }, "Preview: not counted");
  const status = el("p", { class: "status", role: "status" });
  const main = el("main");
  const root = el("div", { id: "stage" }, el("header", {}, progress, pilot, leave, status), main, dialog);
  const update = (reply) => {
    const percent = 100 * (reply.progress ?? 0);
    bar.style.width = `${percent}%`;
    progress.setAttribute("aria-valuenow", Math.round(percent));
    progress.style.visibility = reply.step == null ? "hidden" : "";
    leave.style.visibility = reply.can_leave ? "" : "hidden";
    pilot.hidden = !reply.pilot;
    document.title = reply.title ?? "Study";
  };
  update({});
  return { root, main, dialog, update, report: (text) => (status.textContent = text) };
}

function leaveDialog(stop, withdraw) {
  const closing = (action) => () => {
    dialog.close();
    action();
  };
  const ask = () => {
    dialog.replaceChildren(
      el("h2", { id: "leave-title" }, "Leave the study?"),
      el("p", {}, "You can stop now, and decide what happens to your answers. You cannot start again afterwards."),
      el(
        "div",
        { class: "actions stacked" },
        button("Keep going", () => dialog.close()),
        button("Stop, and keep my answers", closing(stop), "secondary"),
        button("Withdraw, and erase my answers", confirm, "secondary"),
      ),
    );
  };
  const confirm = () => {
    const back = button("Keep going", () => dialog.close());
    dialog.replaceChildren(
      el("h2", { id: "leave-title" }, "Erase all your answers?"),
      el("p", {}, "This cannot be undone."),
      el("div", { class: "actions stacked" }, back, button("Yes, erase them", unlessDoubleClick(closing(withdraw)), "secondary")),
    );
    back.focus();
  };
  const dialog = el("dialog", { "aria-labelledby": "leave-title", onclose: ask });
  ask();
  return dialog;
}

const unlessDoubleClick = (action) => (event) => event.detail < 2 && action();
