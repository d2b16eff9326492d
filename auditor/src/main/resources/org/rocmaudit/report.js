"use strict";
const controls = ["text", "severity", "target"].map((id) => document.getElementById(id));
const subjects = [...document.querySelectorAll(".subject")];

function applyFilters() {
  const [text, severity, target] = controls.map((control) => control.value);
  const words = text.toLowerCase().split(/\s+/);
  for (const subject of subjects) {
    const data = subject.dataset;
    const lacks = data.runs !== "" && !data.runs.split(" ").includes(target);
    subject.hidden = !(words.every((word) => data.text.toLowerCase().includes(word))
      && Number(data.level) >= Number(severity)
      && (target === "" || lacks));
  }
  for (const row of document.querySelectorAll("[data-subject]")) {
    row.hidden = document.getElementById(row.dataset.subject).hidden;
  }
  const shown = subjects.filter((subject) => !subject.hidden).length;
  document.getElementById("shown").textContent = `${shown} of ${subjects.length} shown`;
}

function openTarget() {
  const target = document.getElementById(location.hash.slice(1));
  if (target) {
    target.open = true;
  }
}

// A link can preset the filters: report.html?text=rocblas&severity=3&target=gfx942
const preset = new URLSearchParams(location.search);
for (const control of controls) {
  control.value = preset.get(control.id) ?? control.value;
}
const form = document.getElementById("filters");
form.addEventListener("input", applyFilters);
form.addEventListener("submit", (event) => event.preventDefault());
addEventListener("hashchange", openTarget);
applyFilters();
openTarget();
