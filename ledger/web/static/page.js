// Every page works without this. It adds the theme switch, shortcuts and the live timeline.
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
  history.replaceState(null, "", address);
}

function moveFocus(step) {
  const links = [...document.querySelectorAll(".rows > li > a.record")];
  const current = links.findIndex((link) => link.parentElement.contains(document.activeElement));
  links[Math.max(0, Math.min(links.length - 1, current + step))]?.focus();
}

let previousKey = "";

function onKey(event) {
  const { key, target } = event;
  if (key === "Enter" && (event.ctrlKey || event.metaKey) && target.matches("textarea")) {
    target.form.requestSubmit();
  } else if (target.matches("input, textarea, select")) {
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
    } else if (key === "j" || key === "k") {
      moveFocus(key === "j" ? 1 : -1);
    }
    previousKey = key;
  }
}

async function refresh() {
  const live = document.getElementById("live");
  const pulse = document.getElementById("pulse");
  // Replacing the list would take the keyboard's place in it away.
  if (live.contains(document.activeElement)) {
    Object.assign(pulse, { textContent: "paused while you are in the list: Esc", className: "badge" });
  } else if (!document.hidden) {
    try {
      const response = await fetch("/timeline");
      if (!response.ok) throw new Error(`the server answered ${response.status}`);
      const page = new DOMParser().parseFromString(await response.text(), "text/html");
      const fresh = page.getElementById("live");
      if (fresh.innerHTML !== live.innerHTML) live.replaceWith(fresh);
      Object.assign(pulse, { textContent: "live", className: "badge live" });
    } catch (error) {
      const textContent = `not updating: ${error.message}`;
      Object.assign(pulse, { textContent, className: "badge rejected" });
    }
  }
  setTimeout(refresh, REFRESH_MS);
}

document.addEventListener("keydown", onKey);
document.addEventListener("DOMContentLoaded", () => {
  hideToken();
  document.getElementById("theme").addEventListener("click", switchTheme);
  if (location.hash === "#words") document.getElementById("words")?.focus();
  if (document.getElementById("live")) setTimeout(refresh, REFRESH_MS);
});
