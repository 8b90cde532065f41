// Polls the lobby and updates the page in place, or warns that the page is out of date.
// Every page can also be read without this script.
"use strict";

const EVERY_MS = 3000;
const PATIENCE_MS = 10000;
const SMALLEST_PERCENT = 60;

let shownText = null;
let shownMain = document.querySelector("main").outerHTML;
let lastHeard = new Date();

const warning = document.createElement("p");
warning.className = "stale";
warning.setAttribute("role", "status");
warning.hidden = true;
document.body.append(warning);

function isCutOff(wall) {
  return [...wall.querySelectorAll(".bracket")].some((box) => box.scrollWidth > box.clientWidth);
}

// Shrinks the type of the wall, which is the front page on a projector, until all of it fits.
function fitWall() {
  const wall = document.querySelector(".wall");
  for (let percent = 100; wall && percent >= SMALLEST_PERCENT; percent -= 4) {
    document.documentElement.style.setProperty("--fit", percent / 100);
    if (wall.offsetTop + wall.offsetHeight < innerHeight && !isCutOff(wall)) break;
  }
}

// Replaces the page's content, and keeps what the reader had opened and had in focus.
function show(text) {
  const page = new DOMParser().parseFromString(text, "text/html");
  const fresh = page.querySelector("main");
  if (!fresh) throw new Error("This is not the club's page.");
  document.title = page.title;
  if (!page.querySelector(".masthead")) document.querySelector(".masthead")?.remove();
  if (fresh.outerHTML === shownMain) return;
  shownMain = fresh.outerHTML;

  const main = document.querySelector("main");
  for (const old of main.querySelectorAll("details[id]")) {
    page.getElementById(old.id)?.toggleAttribute("open", old.open);
  }
  const focusable = "main a, main summary";
  const focused = [...document.querySelectorAll(focusable)].indexOf(document.activeElement);
  main.replaceWith(fresh);
  document.querySelectorAll(focusable)[focused]?.focus({ preventScroll: true });
  fitWall();
}

async function refresh() {
  try {
    const response = await fetch(location.href, { signal: AbortSignal.timeout(PATIENCE_MS) });
    if (response.status >= 500) throw new Error("The lobby is away.");
    const text = await response.text();
    if (text !== shownText) show(text);
    shownText = text;
    lastHeard = new Date();
    warning.hidden = true;
  } catch {
    const time = lastHeard.toLocaleString([], { weekday: "short", hour: "numeric", minute: "2-digit" });
    if (warning.hidden) {
      warning.textContent = `Out of date: the club has not answered since ${time}. Still trying.`;
    }
    warning.hidden = false;
  }
}

async function keepRefreshing() {
  if (!document.hidden) await refresh();
  setTimeout(keepRefreshing, EVERY_MS);
}

fitWall();
addEventListener("resize", fitWall);
setTimeout(keepRefreshing, EVERY_MS);
