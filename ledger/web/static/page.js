// Every page works without this. It adds the theme, shortcuts, the draft and the live timeline.
const root = document.documentElement;
const REFRESH_MS = 2000;

root.dataset.theme = localStorage.getItem("theme") ?? "";

function switchTheme() {
  const dark = root.dataset.theme
    ? root.dataset.theme === "dark"
    : matchMedia("(prefers-color-scheme: dark)").matches;
  root.dataset.theme = dark ? "light" : "dark";
  localStorage.setItem("theme", root.dataset.theme);
}

// The cookie has the token now, so keep it out of the history and of copied links.
function hideToken() {
  const address = new URL(location);
  address.searchParams.delete("token");
  address.searchParams.delete("done");
  history.replaceState(null, "", address);
}

function moveFocus(step) {
  const links = [...document.querySelectorAll(".rows > li > a.record, .pick a.record")];
  const current = links.findIndex((link) => link.closest("li").contains(document.activeElement));
  links[Math.max(0, Math.min(links.length - 1, current + step))]?.focus();
}

let previousKey = "";

function onKey(event) {
  const { key, target } = event;
  if (key === "Enter" && (event.ctrlKey || event.metaKey) && target.matches("textarea")) {
    target.form.requestSubmit();
  } else if (target.matches("input:not([type=checkbox]), textarea, select")) {
    if (key === "Escape") target.blur();
  } else if (!(event.ctrlKey || event.metaKey || event.altKey)) {
    if (key === "Escape") {
      target.blur();
    } else if (key === "/") {
      event.preventDefault();
      const words = document.getElementById("words");
      words ? words.focus() : location.assign("/search#words");
    } else if (previousKey === "g") {
      document.querySelector(`header [data-key="${CSS.escape(key)}"]`)?.click();
    } else if (key === "x") {
      target.closest(".pick")?.querySelector("[type=checkbox]")?.click();
    } else if (key === "j" || key === "k") {
      moveFocus(key === "j" ? 1 : -1);
    }
    previousKey = key;
  }
}

// So that Back to the form, or a reload, does not lose what was pasted.
function keepDraft(plan) {
  plan.value ||= sessionStorage.getItem("plan") ?? "";
  plan.addEventListener("input", () => {
    try {
      sessionStorage.setItem("plan", plan.value);
    } catch {
      sessionStorage.removeItem("plan"); // Too long to keep, and an older draft would mislead.
    }
  });
}

function pulse(textContent, tone = "") {
  Object.assign(document.getElementById("pulse"), { textContent, className: `badge ${tone}` });
}

let lastFetched = "";

async function refresh() {
  const isInUse = () => document.getElementById("live").contains(document.activeElement);
  // New entries would move the list from under the reader.
  if (isInUse()) {
    pulse("paused while you are in the list: Esc");
  } else if (!document.hidden) {
    try {
      const fresh = (await fetchPage(location.href)).getElementById("live");
      if (fresh.innerHTML !== lastFetched && !isInUse()) {
        lastFetched = fresh.innerHTML;
        swap(document.getElementById("live"), fresh);
      }
      pulse("live", "live");
    } catch (error) {
      pulse(`not updating: ${error.message}`, "rejected");
    }
  }
  setTimeout(refresh, REFRESH_MS);
}

document.addEventListener("keydown", onKey);
document.addEventListener("DOMContentLoaded", () => {
  hideToken();
  document.getElementById("theme").addEventListener("click", switchTheme);
  if (location.hash === "#words") document.getElementById("words")?.focus();
  if (document.getElementById("plan")) keepDraft(document.getElementById("plan"));
  if (document.getElementById("live")) setTimeout(refresh, REFRESH_MS);
});
