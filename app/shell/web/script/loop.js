/** Gives the program its turns: frames when it asks for them, slow work in slices between, and none when it is idle. */
export class Loop {
  /**
   * @param {object} page has the `screen`, `store` and `files`.
   * @param {(report: string) => void} onRest
   * @param {(error: unknown) => void} onFailure
   */
  constructor(page, onRest, onFailure) {
    Object.assign(this, { page, onRest, onFailure });
    /** The Host of app/shell/web/main.cpp; null before it starts, and after it has failed. */
    this.host = null;
    this.report = null;
    this.frameRequest = 0;
    this.timer = 0;
    this.workIsDue = false;
    // Unlike a timer, a message comes at once, and in a hidden tab too.
    this.channel = new MessageChannel();
    this.channel.port1.onmessage = () => {
      this.workIsDue = false;
      this.call((host) => host.work());
      this.followUp();
    };
  }

  begin(host) {
    this.host = host;
  }

  call(action) {
    try {
      return this.host ? action(this.host) : undefined;
    } catch (error) {
      this.host = null;
      this.onFailure(error);
      return undefined;
    }
  }

  /** For an event. */
  send(action) {
    this.call(action);
    this.askForFrame(0);
  }

  askForWork() {
    if (!this.workIsDue) this.channel.port2.postMessage(null);
    this.workIsDue = true;
  }

  askForFrame(seconds) {
    clearTimeout(this.timer);
    if (!this.host || seconds === Infinity) return;
    if (document.hidden) {
      this.timer = setTimeout(() => this.drawNow(1), 1000 * seconds);
    } else if (seconds > 0) {
      this.timer = setTimeout(() => this.askForFrame(0), 1000 * seconds);
    } else if (!this.frameRequest) {
      this.frameRequest = requestAnimationFrame(() => {
        this.frameRequest = 0;
        this.drawNow(1);
      });
    }
  }

  drawNow(frames) {
    this.page.screen.prepareFrame();
    let seconds;
    for (let frame = 0; frame < frames; frame++) seconds = this.call((host) => host.turn());
    this.askForFrame(seconds);
    // Work that was idle gets another look.
    this.askForWork();
  }

  followUp() {
    const { store, files } = this.page;
    if (!this.host) return;
    files.offerSaved();
    if (!store.exchanging && (store.hasChanges || this.host.queueWaits())) {
      const kept = store.keeps;
      const ended = () => (store.keeps === kept ? this.followUp() : this.send((host) => host.expose()));
      store.exchange(() => this.call((host) => host.finishQueue()), ended);
    }
    if (this.call((host) => host.needsTime())) this.askForWork();
    if (this.report === null || !store.isAtRest) return;
    this.onRest(this.report);
    this.report = null;
  }

  /** The page is at rest once the program is, and all that it has saved is stored. */
  rest(report) {
    this.report = report;
  }

  /** For a page that is being hidden or closed. Says whether anything is not yet safe. */
  saveNow() {
    const isAll = this.call((host) => host.saveNow());
    this.askForFrame(0);
    this.page.files.offerSaved();
    return this.page.store.storeNow() || isAll === false;
  }
}
