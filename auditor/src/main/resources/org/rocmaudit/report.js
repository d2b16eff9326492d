"use strict";
// Filters a page by the data attributes that the templates write, and unfolds whatever a link points at.
const form = document.getElementById("filters");
const controls = form ? ["text", "severity", "target", "view"].map((id) => document.getElementById(id)) : [];
const defaults = controls.map((control) => control.value);
let typingIn = null; // the field that made the latest entry in the browser's history

// The form in which names are compared, as in Products.java: "AMD Radeon RX 6700 XT 12GB" and "rx6700xt" are one name.
// A target's features, as in "gfx90a:xnack+", are dropped, since the pages go by processors.
function productKey(name) {
  return name.toLowerCase().replace(/:.*/, "").split(/[^a-z0-9]+/)
    .filter((word) => !/^(|amd|radeon|instinct|rx|pro|ai|tm|r|graphics|gpu|\d+gb|oem|oam|hf|vf|mxgpu)$/.test(word))
    .join(" ").replace(/^ryzen [3579] /, "ryzen").replaceAll(" ", "")
    .replace(/^(amd|radeon|instinct|rx|pro|ai)+(?=\d|[a-z]{1,2}\d|vega|vii)/, "");
}

// An alias is a pattern with "?" and "[0-9]". Its spaces do not count, nor does a hyphen outside a range.
function hasAlias(option, key) {
  const aliases = option.dataset.aliases?.toLowerCase().replace(/ |-(?![^[]*\])/g, "");
  return aliases && new RegExp(`^(${aliases.replaceAll("?", ".").replaceAll(",", "|")})$`).test(key);
}

// The processors that a name stands for. "7900" will do for "7900 XT" and "7900 XTX", as both have the same processor.
function gpusNamed(name) {
  const key = productKey(name);
  const options = [...document.getElementById("gpus").options];
  let found = options.filter((option) => productKey(option.value) === key || hasAlias(option, key));
  if (found.length === 0 && /\d$/.test(key)) {
    found = options.filter((option) => productKey(option.value).replace(/[a-z]+$/, "") === key);
  }
  const choices = new Set(found.map((option) => option.dataset.gpus));
  return choices.size === 1 ? [...choices][0].split(" ") : [];
}

// The three names that share most pairs of letters with this one.
function nearestNames(name) {
  const pairsOf = (text) => [...productKey(text)].map((letter, i, all) => (all[i - 1] ?? "^") + letter);
  const typed = new Set(pairsOf(name));
  const likeness = (other) => new Set(pairsOf(other).filter((pair) => typed.has(pair))).size / (typed.size + pairsOf(other).length);
  return [...document.getElementById("gpus").options].map((option) => option.value)
    .sort((one, other) => likeness(other) - likeness(one)).slice(0, 3);
}

function withoutAccents(text) {
  return text.normalize("NFD").replace(/\p{M}/gu, "").toLowerCase();
}

// Marks the GPUs' columns and scrolls to the first, clear of the heading row and first column, which stay in view.
function showColumn(gpus) {
  for (const matrix of document.querySelectorAll("section:not([hidden]) > .matrix")) {
    const corner = matrix.querySelector("th");
    matrix.style.scrollPaddingTop = `${corner.offsetHeight}px`;
    const heads = [...matrix.querySelectorAll("[data-gpu]")];
    heads.forEach((head) => head.classList.toggle("chosen", gpus.includes(head.dataset.gpu)));
    const first = heads.find((head) => gpus.includes(head.dataset.gpu));
    if (first) {
      matrix.scrollLeft += first.getBoundingClientRect().left - corner.getBoundingClientRect().right;
    }
  }
}

function applyFilters() {
  const [text, severity, target, view] = controls.map((control) => control.value.trim());
  const words = withoutAccents(text).split(/\s+/);
  const gpus = target === "" ? null : gpusNamed(target);
  const rows = [...document.querySelectorAll("[data-text]")];
  const matches = (haystack, lacking) => {
    const plain = withoutAccents(haystack);
    return words.every((word) => plain.includes(word)) && (gpus === null || gpus.some((gpu) => lacking.split(/[^\w-]+/).includes(gpu)));
  };
  const isBelowSeverity = ({dataset}) => Number(dataset.level ?? severity) < Number(severity);
  const shown = new Set(rows.filter((row) => !isBelowSeverity(row) && matches(row.dataset.text, row.dataset.lacks)).map((row) => row.dataset.subject));
  // A finding of the history also matches by its own words, since its package may be mended by now, or gone.
  const matchesItself = ({dataset, textContent}) => "owner" in dataset && matches(`${dataset.owner} ${textContent}`, textContent);
  for (const element of document.querySelectorAll("[data-subject]")) {
    element.hidden = isBelowSeverity(element) || !(shown.has(element.dataset.subject) || matchesItself(element));
  }
  // A row of an overlay's tables that names no GPU holds for all of them.
  for (const row of document.querySelectorAll("[data-words]")) {
    const haystack = withoutAccents(row.textContent + " " + row.dataset.words);
    const isOnGpu = gpus === null || row.dataset.on === "" || gpus.some((gpu) => row.dataset.on.split(" ").includes(gpu));
    row.hidden = isBelowSeverity(row) || !isOnGpu || !words.every((word) => haystack.includes(word));
  }
  // A group is hidden when all its members are. Inner groups come first, since they are members of the outer ones.
  for (const group of [...document.querySelectorAll("[data-group]")].reverse()) {
    const members = group.querySelectorAll(group.querySelector("[data-group]") ? "[data-group]" : "[data-subject]");
    group.hidden = isBelowSeverity(group) || [...members].every((member) => member.hidden);
  }
  for (const count of document.querySelectorAll("summary output")) {
    const items = [...count.closest("details").querySelectorAll("li, [data-words]")];
    const left = items.filter((item) => !item.hidden).length;
    count.textContent = left === items.length ? "" : `(${left} shown)`;
  }
  for (const section of document.querySelectorAll("[data-view]")) {
    section.hidden = section.dataset.view !== view;
  }
  showColumn(gpus ?? []);
  let status = `${shown.size} of ${rows.length} shown` + (gpus?.length ? `, that do not fully run on ${gpus.join(" ")}` : "");
  if (gpus?.length === 0) {
    status = `"${target}" is not the name of one GPU; nearest: ${nearestNames(target).join(", ")}`;
  } else if (shown.size === 0) {
    status = `Nothing matches: ${status}`;
  }
  document.getElementById("shown").textContent = status;
}

// The filters live in the address, as in report.html?text=rocblas&severity=3&target=gfx942
function readAddress() {
  const query = new URLSearchParams(location.search);
  controls.forEach((control, i) => {
    control.value = query.get(control.id) ?? defaults[i];
    control.value ||= defaults[i];
  });
  typingIn = null;
  applyFilters();
}

// Typing one word is one step for the Back button.
function writeAddress(event) {
  const query = new URLSearchParams(controls.filter((control, i) => control.value !== defaults[i]).map((control) => [control.id, control.value]));
  const address = new URL(location.href);
  address.search = query.toString();
  if (address.search === location.search) {
    return;
  }
  address.hash = "";
  history[typingIn === event.target ? "replaceState" : "pushState"](null, "", address);
  typingIn = event.target.tagName === "INPUT" ? event.target : null;
  applyFilters();
}

function idInAddress() {
  try {
    return decodeURIComponent(location.hash.slice(1));
  } catch {
    return ""; // a stray "%"
  }
}

// What a link points at is shown, even if it is folded away or filtered out.
function revealTarget() {
  const target = document.getElementById(idInAddress());
  for (let element = target; element; element = element.parentElement) {
    element.hidden = false;
    element.open = true;
  }
  target?.scrollIntoView();
}

if (form) {
  form.addEventListener("input", writeAddress);
  form.addEventListener("change", writeAddress);
  form.addEventListener("submit", (event) => event.preventDefault());
  addEventListener("popstate", readAddress);
  // A browser restores the old values of a form after the script has run.
  addEventListener("pageshow", () => setTimeout(() => { readAddress(); revealTarget(); }));
  readAddress();
}
addEventListener("hashchange", revealTarget);
revealTarget();
