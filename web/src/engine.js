// Gives requests to the worker, one at a time, and ends it when it cannot be stopped in any other way.
//
// FLINT and Z3 cannot be interrupted. So when a job overruns or the worker crashes, a new worker gets the same request,
// with the job and its relation marked as not to be tried. symvet/page/session.py lists the requests and their events.

const GRACE = 3; // seconds past its deadline at which a job ends the worker
const SILENCE = 4; // timeouts for which a relation may keep the worker busy outside any job
const PATIENCE = { stop: 1, replace: 8 }; // seconds to wait for the worker to drop a request by itself
const MOST_STRAYS = 8; // workers that one request may end outside any relation
const MOST_ROWS = 20_000;

export class Engine {
  #worker = null;
  #isReady = false;
  #queue = [];
  #running = null;
  #alarm = 0;
  #ids = 0;
  #lost = new Map(); // the seconds that each job had in vain, by its key
  #rows = new Map(); // the cache, so that a new worker need not search again for what the last one found

  /** `tell` hears the events "starting", "ready" and "broken". */
  constructor(tell) {
    this.tell = tell;
  }

  start(parts) {
    this.parts = parts;
    this.address = URL.createObjectURL(parts.worker);
    this.#renew();
  }

  /** Takes the place of any request in the same `lane`. `listen` hears "begun", the events, and last "done". */
  ask(lane, request, listen) {
    this.#drop(lane, PATIENCE.replace);
    this.#queue.push({ lane, request, listen, overran: [], strays: 0 });
    this.#next();
  }

  /** The request's listener hears no more. */
  stop(lane) {
    this.#drop(lane, PATIENCE.stop);
  }

  /** The request in this lane, if there is one, begins again after all the others. */
  defer(lane) {
    const task = [...this.#queue, this.#running].find((own) => own?.lane === lane && !own.isDropped);
    if (!task) return;
    this.#drop(lane, PATIENCE.replace);
    this.#queue.push({ ...task, isDropped: false });
  }

  #drop(lane, seconds) {
    this.#queue = this.#queue.filter((task) => task.lane !== lane);
    const task = this.#running;
    if (task?.lane !== lane || (task.isDropped && seconds > PATIENCE.stop)) return;
    task.isDropped = true;
    this.#worker.postMessage({});
    this.#within(seconds, () => this.#renew());
  }

  #renew() {
    this.#worker?.terminate();
    this.#within(null);
    this.#isReady = false;
    this.#running = null;
    const worker = (this.#worker = new Worker(this.address, { type: "module" }));
    worker.onmessage = ({ data }) => worker === this.#worker && this.#hear(data);
    worker.onerror = ({ message }) => worker === this.#worker && this.#hear({ type: "crashed", message });
    worker.postMessage({ parts: this.parts, rows: this.#rows });
    this.tell({ type: "starting", done: 0 });
  }

  #next() {
    if (!this.#isReady || this.#running || !this.#queue.length) return;
    const task = (this.#running = Object.assign(this.#queue.shift(), { id: ++this.#ids, place: null, job: "" }));
    const lost = [...this.#lost].filter(([, seconds]) => seconds >= task.request.timeout).map(([key]) => key);
    this.#worker.postMessage({ id: task.id, request: { ...task.request, overran: task.overran, lost } });
    task.listen({ type: "begun" });
  }

  #hear(event) {
    const task = this.#running;
    if (event.type === "row") {
      if (this.#rows.set(event.name, event.text).size > MOST_ROWS) this.#rows.clear();
    } else if (!this.#isReady) {
      this.#isReady = event.type === "ready";
      this.tell(event.type === "crashed" ? { ...event, type: "broken" } : event);
    } else if (event.type === "crashed") {
      this.#goOn(event.message);
    } else if (event.type === "done") {
      this.#within(null);
      this.#running = null;
      if (!task.isDropped) task.listen(event);
    } else if (!task.isDropped) {
      this.#watch(task, event);
      if (event.type !== "job") task.listen(event);
    }
    this.#next();
  }

  #watch(task, event) {
    if (event.type === "job") task.job = event.job;
    else task.place = event.type === "checking" ? event.place : null;
    if (event.late) task.overran.push(event.late);
    const seconds = task.job ? event.seconds + GRACE : task.place && SILENCE * task.request.timeout + GRACE;
    this.#within(seconds, () => this.#goOn("It ran out of time."));
  }

  #within(seconds, act) {
    clearTimeout(this.#alarm);
    if (seconds !== null) this.#alarm = setTimeout(act, seconds * 1000);
  }

  /** Ends the worker, and has the next one do the rest. */
  #goOn(cause) {
    const task = this.#running;
    this.#renew();
    if (!task || task.isDropped) return;
    const isNew = task.place && !task.overran.some((place) => String(place) === String(task.place));
    if (task.job) this.#lost.set(task.job, task.request.timeout);
    if (isNew) task.overran.push(task.place);
    if (isNew || (task.job && ++task.strays <= MOST_STRAYS)) {
      this.#queue.unshift(task);
      task.listen({ type: "overran", place: task.place });
    } else {
      task.listen({ type: "refused", message: `symvet could not finish this in the browser. ${cause}` });
      task.listen({ type: "done" });
    }
  }
}
