// Starts the page, and holds what its two tabs share.

import { Claim } from "./claim.js";
import { pasted } from "./contents.js";
import { $, notify } from "./dom.js";
import { Engine } from "./engine.js";
import { load } from "./loading.js";
import { Paper } from "./paper.js";
import { filesOf, forget, keep, lastDraft, recall } from "./storage.js";

const FETCHING = 0.7; // the share of the bar that the download takes

function showLoading(state, words, done) {
  document.body.dataset.engine = state;
  $("#loading span").textContent = words;
  $("#loading progress").value = done;
}

function giveUp(cause) {
  showLoading("broken", "", 0);
  notify(`symvet could not start: ${cause}. It needs a recent browser with WebAssembly. Your text is kept.`, {
    isError: true,
    action: ["Try again", () => location.reload()],
  });
}

const engine = new Engine(({ type, done = 1, message }) => {
  if (type === "broken") giveUp(message ?? "the worker did not load");
  else showLoading(type, "Starting symvet", FETCHING + (1 - FETCHING) * done);
});
const megabytes = (bytes) => Math.round(bytes / 1e6);
const parts = load((done, total) =>
  showLoading("loading", `Loading symvet: ${megabytes(done)} of ${megabytes(total)} MB`, (FETCHING * done) / total),
);
parts.then((own) => engine.start(own)).catch((error) => giveUp(error.message));
const examples = parts.then(async (own) => JSON.parse(await own.examples.text()));

const seconds = $("#timeout");
const timeout = () => Number(seconds.validity.valid ? seconds.value : seconds.defaultValue);
const [draft, question, chosen] = await Promise.all([lastDraft(), recall("claim"), recall("timeout")]);
const given = draft && (await filesOf(draft));
seconds.value = chosen ?? seconds.value;
const paper = new Paper(engine, timeout, examples, ...(given ? [given, draft] : [await pasted("")]));
seconds.onchange = () => (keep("timeout", timeout()), paper.check());
const claim = new Claim(engine, timeout, question);

const tabs = [...document.querySelectorAll("[role=tab]")];
function select(chosen) {
  for (const tab of tabs) {
    tab.setAttribute("aria-selected", tab === chosen);
    tab.tabIndex = tab === chosen ? 0 : -1;
    $(`#${tab.getAttribute("aria-controls")}`).hidden = tab !== chosen;
  }
}
tabs.forEach((tab, at) => {
  tab.onclick = () => select(tab);
  tab.onkeydown = ({ key }) => {
    if (key !== "ArrowLeft" && key !== "ArrowRight") return;
    select(tabs[1 - at]);
    tabs[1 - at].focus();
  };
});

for (const menu of document.querySelectorAll(".menu")) {
  const close = () => ((menu.open = false), menu.firstElementChild.focus());
  menu.addEventListener("click", ({ target }) => target.closest("button") && close(), true);
  menu.addEventListener("keydown", ({ key }) => key === "Escape" && close());
  for (const type of ["pointerdown", "focusin"])
    addEventListener(type, ({ target }) => (menu.open &&= menu.contains(target)));
}

addEventListener("keydown", (event) => {
  if (event.key !== "Enter" || !(event.ctrlKey || event.metaKey)) return;
  event.preventDefault();
  if ($("#paper").hidden) claim.ask();
  else paper.check();
});

const hasFiles = (event) => event.dataTransfer.types.includes("Files");
addEventListener("dragover", (event) => {
  if (!hasFiles(event)) return;
  event.preventDefault();
  document.body.classList.add("dropping");
});
addEventListener("dragleave", () => document.body.classList.remove("dropping"));
addEventListener("drop", (event) => {
  if (!hasFiles(event)) return;
  event.preventDefault();
  document.body.classList.remove("dropping");
  select(tabs[0]);
  paper.drop(event.dataTransfer);
});

$("#about-open").onclick = () => $("#about").showModal();
$("#forget").onclick = async () => {
  if (!confirm("Erase all papers and the claim from this browser?")) return;
  await forget();
  location.reload();
};
