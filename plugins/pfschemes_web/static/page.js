// The page works without this. With it, a form keeps its files while results come and go.
"use strict";

const status = document.getElementById("status");
const result = document.getElementById("result");
const form = document.querySelector("form");
let latest;

// Shows the result of the latest request alone. Says whether it did.
async function show(url, options = {}) {
  latest?.abort();
  const request = (latest = new AbortController());
  try {
    const response = await fetch(url, { ...options, signal: request.signal });
    const page = new DOMParser().parseFromString(await response.text(), "text/html");
    const found = page.getElementById("result");
    result.replaceChildren(...(found?.childNodes ?? []));
    status.textContent = found ? "" : page.body.textContent;
    return true;
  } catch {
    if (!request.signal.aborted) {
      status.textContent =
        "No answer came. Check that pfschemes serve is running, and choose again any file that has changed.";
    }
    return false;
  }
}

async function submit(event) {
  event.preventDefault();
  if (form.ariaBusy) return;
  // An old verdict must not stand beside new input.
  result.replaceChildren();
  const body = new FormData(form);
  const size = [...body.values()].reduce((sum, value) => sum + (value.size ?? 0), 0);
  if (size > Number(form.dataset.limit)) {
    status.textContent = form.dataset.tooLarge;
    return;
  }
  const start = Date.now();
  const tick = () => (status.textContent = `Checking… ${Math.round((Date.now() - start) / 1000)} s`);
  const clock = setInterval(tick, 1000);
  status.textContent = "Checking…";
  form.ariaBusy = "true";
  const shown = await show(form.action, { method: "POST", body });
  form.ariaBusy = null;
  clearInterval(clock);
  if (shown) {
    result.focus({ preventScroll: true });
    result.scrollIntoView();
  }
}

function forgetResult() {
  latest?.abort();
  result.replaceChildren();
  status.textContent = "";
}

function takeDrops(zone) {
  const input = zone.querySelector("input");
  zone.addEventListener("dragover", () => zone.classList.add("over"));
  zone.addEventListener("dragleave", () => zone.classList.remove("over"));
  zone.addEventListener("drop", (event) => {
    zone.classList.remove("over");
    // Exports from several sites are seldom in one folder, so each drop adds to the last.
    const all = new DataTransfer();
    for (const file of [...input.files, ...event.dataTransfer.files]) all.items.add(file);
    input.files = all.files;
    forgetResult();
  });
}

if (form?.method === "post") {
  form.addEventListener("submit", submit);
  form.addEventListener("input", forgetResult);
  form.querySelectorAll(".drop").forEach(takeDrops);
} else {
  form?.addEventListener("input", () => show(`?${new URLSearchParams(new FormData(form))}`));
}

// Otherwise the browser leaves the page to open a dropped file.
for (const kind of ["dragover", "drop"]) {
  window.addEventListener(kind, (event) => {
    if (event.dataTransfer.types.includes("Files")) event.preventDefault();
  });
}
