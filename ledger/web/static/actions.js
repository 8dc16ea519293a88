// Sends a form without leaving the page, so that the place, the focus and other typing stay.

async function fetchPage(address, options) {
  const response = await fetch(address, options).catch(() => {
    throw new Error("The server has stopped. Run ledger ui again, and open the address that it prints.");
  });
  const text = await response.text();
  const page = new DOMParser().parseFromString(text, "text/html");
  if (!response.ok) throw new Error(page.querySelector("[role=alert]")?.textContent ?? text);
  return page;
}

// Puts `fresh` in the place of `old`. Only what was typed into the form `spent` is let go.
function swap(old, fresh, spent) {
  const { scrollX, scrollY } = window;
  const focused = old.contains(document.activeElement) ? document.activeElement : null;
  const row = focused?.closest(".rows[id] > li");
  const place = row && [row.parentElement.id, [...row.parentElement.children].indexOf(row)];
  const buttons = () => [...document.querySelectorAll("main button:not([hidden])")];
  const nth = buttons().indexOf(focused);
  const kept = [...old.querySelectorAll("input[id], textarea[id], details[id]")];
  const isSpent = new Set(kept.filter((each) => spent && each.form === spent));
  old.replaceWith(fresh);
  for (const before of kept) {
    const now = document.getElementById(before.id);
    if (!now || isSpent.has(before)) continue;
    const state = before.matches("details") ? "open" : before.type === "checkbox" ? "checked" : "value";
    now[state] = before[state];
  }
  if (focused) {
    // The button that was pressed may now be another row's, so the row's link takes the focus.
    const rows = place ? [...(document.getElementById(place[0])?.children ?? [])] : [];
    const next = rows[Math.min(place?.[1], rows.length - 1)]?.querySelector("a.record");
    const same = focused.id ? document.getElementById(focused.id) : null;
    (same ?? next ?? (place ? null : buttons()[nth]))?.focus({ preventScroll: true });
    if (same && focused.selectionStart != null) {
      same.setSelectionRange(focused.selectionStart, focused.selectionEnd);
    }
  }
  scrollTo(scrollX, scrollY);
  countSelected();
}

function complain(message) {
  const toast = Object.assign(document.createElement("div"), { className: "toast rejected" });
  toast.role = "alert";
  const close = Object.assign(document.createElement("a"), { className: "close", href: "" });
  Object.assign(close, { textContent: "×", ariaLabel: "Close this message" });
  toast.append(message, close);
  document.getElementById("outcome").replaceChildren(toast);
}

// One after another, so that a slow answer cannot replace a newer page.
let sending = Promise.resolve();

function send(event) {
  const form = event.target;
  if (!form.matches("[data-in-place]")) return;
  event.preventDefault();
  if (form.ariaBusy === "true") return;
  form.ariaBusy = "true";
  const address = event.submitter?.getAttribute("formaction") ?? form.getAttribute("action");
  const body = new URLSearchParams(new FormData(form, event.submitter));
  sending = sending.then(async () => {
    try {
      const page = await fetchPage(address, { method: "POST", body });
      swap(document.getElementById("main"), page.getElementById("main"), form);
      document.getElementById("outcome").replaceChildren(...page.getElementById("outcome").children);
    } catch (error) {
      complain(error.message);
    }
    form.ariaBusy = "false";
  });
}

const picks = () => [...document.querySelectorAll("[form=bulk]")];

function countSelected() {
  const all = document.getElementById("select-all");
  if (!all) return;
  if (all.checked) for (const pick of picks()) pick.checked = true;
  const count = all.checked ? Number(all.dataset.count) : picks().filter((each) => each.checked).length;
  all.indeterminate = !all.checked && count > 0;
  document.getElementById("selected").textContent = `${count.toLocaleString("en")} selected`;
}

function onChange({ target }) {
  if (target.form?.matches("[data-on-change]")) {
    sessionStorage.setItem("focus", target.id);
    target.form.requestSubmit();
  } else if (target.id === "select-all") {
    for (const pick of picks()) pick.checked = target.checked;
  } else if (target.matches("[form=bulk]")) {
    document.getElementById("select-all").checked = false;
  }
  countSelected();
}

function onClick(event) {
  const { target } = event;
  // The second click of a double click would fall on the row that has moved up.
  if (event.detail > 1 && target.closest("[data-in-place] button")) {
    event.preventDefault();
  } else if (target.matches(".toast .close")) {
    event.preventDefault();
    target.closest(".toast").remove();
  } else if (target.id === "select-page") {
    document.getElementById("select-all").checked = false;
    for (const pick of picks()) pick.checked = true;
    countSelected();
  }
}

document.addEventListener("submit", send);
document.addEventListener("change", onChange);
document.addEventListener("click", onClick);
document.addEventListener("DOMContentLoaded", () => {
  document.getElementById(sessionStorage.getItem("focus"))?.focus({ preventScroll: true });
  sessionStorage.removeItem("focus");
  countSelected();
});
