// @ts-check
"use strict";

const filter = /** @type {HTMLInputElement} */ (document.getElementById("filter"));
const pane = document.getElementById("pane");

/** @param {string} selector */
function all(selector) {
  return /** @type {HTMLElement[]} */ ([...document.querySelectorAll(selector)]);
}

function applyFilter() {
  const words = filter.value.toLowerCase().split(/\s+/);
  const kinds = all("[aria-pressed=true]").map((button) => button.dataset.kind);
  const items = all(".item");
  for (const item of items) {
    const text = (item.dataset.words ?? item.textContent ?? "").toLowerCase();
    const isOfKind = kinds.length === 0 || kinds.includes(item.dataset.kind);
    item.hidden = !isOfKind || !words.every((word) => text.includes(word));
  }
  all("#nothing")[0].hidden = items.length === 0 || items.some((item) => !item.hidden);
}

function switchTheme() {
  const root = document.documentElement;
  const isDark = root.dataset.theme ? root.dataset.theme === "dark" : matchMedia("(prefers-color-scheme: dark)").matches;
  root.dataset.theme = isDark ? "light" : "dark";
}

/** @param {number} step */
function move(step) {
  const stops = all(".stop").filter((stop) => !stop.closest("[hidden]"));
  const here = document.activeElement?.closest(".finding")?.firstElementChild ?? all("[aria-current]")[0];
  goTo(stops[Math.max(0, stops.findIndex((stop) => stop === here) + step)]);
}

function goToFirstMatch() {
  goTo(all(".item.stop:not([hidden]), .item:not([hidden]) > .stop")[0]);
}

/** @param {HTMLElement | undefined} stop */
function goTo(stop) {
  stop?.focus();
  if (stop instanceof HTMLAnchorElement) {
    location.replace(stop.href);
    followLink();
  }
}

function followLink() {
  const name = decodeURIComponent(location.hash.slice(1));
  if (!pane) {
    document.getElementById(name)?.setAttribute("open", "");
    return;
  }
  const pages = all("noscript");
  const page = pages.find((each) => each.dataset.page === name) ?? pages[0];
  // The markup is the page's own, with all recorded text escaped.
  pane.innerHTML = page.textContent ?? "";
  pane.scrollTop = 0;
  all("[aria-current]").forEach((link) => link.removeAttribute("aria-current"));
  all("nav a")[pages.indexOf(page)].setAttribute("aria-current", "page");
}

/** @type {Record<string, () => void>} */
const keys = { "/": () => filter.select(), j: () => move(1), k: () => move(-1), t: switchTheme };

document.addEventListener("keydown", (event) => {
  const isTyping = event.target === filter;
  const leavesFilter = isTyping && (event.key === "Enter" || event.key === "ArrowDown");
  const action = leavesFilter ? goToFirstMatch : isTyping ? undefined : keys[event.key];
  if (action && !event.ctrlKey && !event.metaKey && !event.altKey) {
    event.preventDefault();
    action();
  }
});
for (const button of all("button[data-kind]")) {
  button.addEventListener("click", () => {
    button.setAttribute("aria-pressed", String(button.getAttribute("aria-pressed") !== "true"));
    applyFilter();
  });
}
filter.addEventListener("input", applyFilter);
all("#theme")[0].addEventListener("click", switchTheme);
addEventListener("hashchange", followLink);
followLink();
