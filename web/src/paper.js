// The first tab: opens a paper, checks it whenever it changes, and offers its downloads.

import { MANUSCRIPT, MODEL, contents, pasted, withText } from "./contents.js";
import { $, complaint, element, notify, save } from "./dom.js";
import { Editor, stateOf } from "./editor.js";
import { Findings } from "./findings.js";
import { Project } from "./project.js";
import { listEarlier } from "./shelf.js";
import { discard, filesOf, guard, keepPaper } from "./storage.js";
import { Refusal, dropped, picked, unpacked, zipped } from "./uploads.js";

const PAUSE = 700; // milliseconds after the last key, before a check starts
const EXAMPLES = [
  ["landes", "Landes (2020), Variety of Evidence", "The algebra of a published appendix: 130 steps, with seven slips"],
  ["tax", "A tax on sellers", "Five lines, and one wrong sign"],
  ["bias", "A bound on confounding", "A short paper in which every step holds"],
];

export class Paper {
  #pause = 0;
  #isBusy = false;
  #isCurrent = false; // whether the check under way is of the text as it stands

  /** `timeout` gives the seconds for a step. `examples` is a promise of their texts. The rest make the project. */
  constructor(engine, timeout, examples, given, draft) {
    Object.assign(this, { engine, timeout });
    this.editor = new Editor($("#editor"), (file, transaction) => this.project.accept(file, transaction));
    this.findings = new Findings(this);
    this.#open(this.#project(given, draft));
    guard(() => this.project);
    listEarlier(
      ({ key }) => key === this.project.key,
      (own) => this.#replace(async () => this.#project(await filesOf(own), own)),
    );
    const paste = (read) => this.#replace(async () => this.#project(await read()));

    for (const list of document.querySelectorAll("#paper .examples")) {
      list.append(
        ...EXAMPLES.map(([name, title, gloss]) => {
          const onclick = () => paste(async () => pasted((await examples)[name], `${name}.tex`));
          return element("button", { name, onclick }, title, element("small", {}, gloss));
        }),
      );
    }
    for (const id of ["files", "folder"]) {
      const input = $(`#${id}`);
      $(`#open-${id}`).onclick = () => input.click();
      input.onchange = () => this.#upload(picked(input)).finally(() => (input.value = ""));
    }
    for (const button of document.querySelectorAll("[data-download]")) {
      button.onclick = () => this.#download(button.dataset.download);
    }
    $("#main").onchange = ({ target }) => this.#choose(target.value);
    $("#model").onchange = ({ target }) => this.#choose(this.project.main, target.value);
    $("#shown").onchange = ({ target }) => this.#show(target.value);
    $("#open-new").onclick = () => paste(() => pasted("")).then(() => this.editor.view.focus());
    $("#check").onclick = () => (this.#isBusy ? this.stop() : this.check());
    $("#accept button").onclick = () => this.#write("model", ([file]) => this.#adopt(file));
  }

  drop(transfer) {
    this.#upload(dropped(transfer));
  }

  /** A model file that comes alone joins the paper that is open. */
  async #upload(coming) {
    await this.#replace(async () => {
      const files = await unpacked(await coming);
      if (files.length === 1 && MODEL.test(files[0].name)) return this.#adopt(files[0]);
      const project = this.#project(await contents(files));
      if (project.isBlank) throw new Refusal(`${project.main} is empty`);
      return project;
    });
  }

  async #adopt({ name, blob }) {
    const { project } = this;
    const model = await withText({ name, blob });
    if (project !== this.project) return;
    project.add(model);
    this.#choose(project.main, name);
  }

  #choose(main, model) {
    this.project.choose(main, model);
    this.findings.clear();
    this.#show(model || main);
    this.#changed(0);
  }

  /** `read` gives the project that takes the place of this one, if there is any. */
  async #replace(read) {
    try {
      const next = await read();
      if (!next) return;
      const { project } = this;
      $("#notice").hidden = true;
      project.isOpen = false;
      if (!project.isEdited) discard(project, project.given.id);
      this.#open(next);
      keepPaper(next);
      if (project.isEdited) {
        notify(`Your edited ${project.main} is kept under Open.`, {
          action: ["Bring it back", () => this.#replace(() => project)],
        });
      }
    } catch (error) {
      notify(`${error instanceof Refusal ? "" : "That could not be read: "}${error.message}. Nothing was opened.`, {
        isError: true,
      });
    }
  }

  #project(given, draft) {
    return new Project(given, draft, stateOf, (file, transaction) => {
      this.editor.follow(file, transaction);
      if (!transaction.docChanged) return;
      const isTyped =
        ["input", "delete"].some((own) => transaction.isUserEvent(own)) && !transaction.isUserEvent("input.paste");
      this.findings.outdate();
      this.#changed(isTyped ? PAUSE : 0);
    });
  }

  #open(project) {
    this.project = Object.assign(project, { isOpen: true });
    this.editor.show(project.files.get(project.main));
    this.findings.clear();
    this.#show(project.main);
    this.#await(0);
  }

  #show(name) {
    const { project } = this;
    const names = project.texts.map((file) => file.name);
    const fill = (id, listed, value) => {
      $(id).replaceChildren(...listed.map((own) => new Option(own || "none", own, false, own === value)));
      $(id).parentNode.hidden = listed.length < 2;
    };
    fill("#shown", names, name);
    fill(
      "#main",
      names.filter((own) => MANUSCRIPT.test(own)),
      project.main,
    );
    fill("#model", ["", ...names.filter((own) => MODEL.test(own))], project.model);
    $("#name").textContent = names.length < 2 ? name : "";
    $("#locked").hidden = !project.files.get(name).isForeign;
    if (this.editor.file !== project.files.get(name)) this.editor.show(project.files.get(name));
    this.findings.mark();
  }

  goTo(span, isFocused) {
    this.#show(span.file);
    this.editor.select(span);
    if (!isFocused) return;
    this.editor.view.focus();
    $("#editor").scrollIntoView({ block: "nearest" });
  }

  /** Brings a fault into view, unless the user has begun to look through the source. */
  #lead(fault) {
    const { file, view } = this.editor;
    const isUntouched = file.name === this.project.main && !view.hasFocus && !view.scrollDOM.scrollTop;
    if (fault && isUntouched && !this.project.texts.some(({ log }) => log.length)) {
      this.goTo({ ...fault.span, to: fault.span.from }, false);
    }
  }

  #changed(pause) {
    keepPaper(this.project);
    this.#await(pause);
  }

  #await(pause) {
    this.#isCurrent = false;
    clearTimeout(this.#pause);
    this.#pause = setTimeout(() => this.check(), pause);
    this.#state(this.project.isBlank ? "empty" : "waiting", "Waiting to check");
  }

  #state(state, words = "", done) {
    this.#isBusy = state === "waiting" || state === "checking";
    $("#findings").dataset.state = state;
    $("#check").textContent = this.#isBusy ? "Stop" : "Check";
    $("#working span").textContent = words;
    if (done === undefined) $("#working progress").removeAttribute("value");
    else $("#working progress").value = done;
  }

  stop() {
    clearTimeout(this.#pause);
    this.engine.stop("check");
    this.findings.stop();
    this.#state("stopped");
  }

  check() {
    const { project, findings } = this;
    clearTimeout(this.#pause);
    if (project.isBlank) {
      this.engine.stop("check");
      return findings.clear();
    }
    const { moment } = project;
    const named = ([file, line]) => findings.named({ file, line });
    this.#isCurrent = true;
    this.#state("waiting", "Waiting for symvet");
    this.engine.ask("check", { type: "check", paper: project.paper, timeout: this.timeout() }, (event) => {
      if (!this.#isCurrent) return;
      switch (event.type) {
        case "begun":
          findings.begin(moment);
          findings.say("");
          return this.#state("checking", "Reading");
        case "checking":
          return this.#state("checking", `Checking ${named(event.place)}`, event.done / event.count);
        case "overran":
          return this.#state(
            "checking",
            `Going on without ${event.place ? named(event.place) : "a search"}, which overran`,
          );
        case "refused":
        case "failed":
          findings.hear(event);
          findings.say(complaint(event), "error");
          return this.#state("refused");
        case "finished":
          findings.hear(event);
          return this.#state("done");
        case "faults":
          findings.hear(event);
          return this.#lead(event.faults[0]);
        case "step":
        case "story":
          findings.hear(event);
      }
    });
  }

  async #download(kind) {
    if (this.project.isBlank) return notify("There is no paper yet: paste or open one first.");
    const stem = this.project.main.replace(MANUSCRIPT, "");
    const offer = async (files) =>
      files.length > 1 ? save(`${stem}-${kind}.zip`, await zipped(files)) : save(files[0].name, files[0].blob);
    if (kind === "source") offer(await this.project.saved());
    else this.#write(kind, offer);
  }

  async #write(kind, take) {
    const { project } = this;
    const { paper } = project;
    // The appendix keeps the bytes that are not UTF-8, which the editor does not have.
    for (const { name, blob } of await project.saved(project.texts.filter(({ isForeign }) => isForeign))) {
      paper.texts[name] = [...new Uint8Array(await blob.arrayBuffer())];
    }
    notify(`Writing the ${kind}…`, { action: ["Stop", () => this.engine.stop(kind)] });
    this.engine.ask(kind, { type: kind, paper, timeout: this.timeout() }, (event) => {
      if (event.type === "refused" || event.type === "failed") notify(complaint(event), { isError: true });
      if (event.type !== "files") return;
      $("#notice").hidden = true;
      const blob = (content) => new Blob([Uint8Array.from(atob(content), (byte) => byte.charCodeAt(0))]);
      const files = Object.entries(event.files).map(([name, content]) => ({ name, blob: blob(content) }));
      if (kind !== "model" || project === this.project) take(files);
    });
  }
}
