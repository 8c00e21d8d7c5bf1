// Keeps a stream playing, and says when it is not. Only new frames count: a still picture of a table misleads.
import { sleep } from "../dom.js";
import { Viewing } from "./whep.js";

const LOOK_MS = 250;
const STALLED_MS = 2000;
/** Long enough to connect and wait for a key frame. */
const GIVE_UP_MS = 10000;
/** A stream that played for this long has recovered, so its next failure is retried at once. */
const STEADY_MS = 10000;

/** The waits are random, so that a table's viewers do not all return together. */
const pause = (failures) => Math.min(1000 * 2 ** failures, 15000) * (1 - Math.random() / 2);

export class Player {
  #video;
  #report;
  #address = "";
  #viewing = null;
  #retry;
  #failures = 0;

  /** `report` is told "connecting", "playing", "down" or "off". */
  constructor(video, report) {
    this.#video = video;
    this.#report = report;
  }

  /** An empty address stops the video. */
  play(address) {
    if (address && address === this.#address) return;
    this.#release();
    [this.#address, this.#failures] = [address, 0];
    this.#report(address ? "connecting" : "off");
    if (address) this.#connect();
  }

  #release() {
    clearTimeout(this.#retry);
    this.#viewing?.close();
    this.#viewing = this.#video.srcObject = null;
  }

  async #connect() {
    let viewing = null;
    try {
      viewing = this.#viewing = new Viewing();
      this.#video.srcObject = viewing.stream;
      // Watching starts at once, so that a server which never answers is given up on too.
      const watching = this.#watch(viewing);
      await Promise.race([viewing.open(this.#address).then(() => watching), watching]);
    } catch {
      // Whatever went wrong, the drawn table carries on, and the video is tried again.
    }
    if (viewing !== this.#viewing) return;
    this.#release();
    this.#report("down");
    this.#retry = setTimeout(() => this.#connect(), pause(this.#failures++));
  }

  /** Returns when the viewing has ended, or is not worth waiting for. */
  async #watch(viewing) {
    let [frames, movedAt, firstAt] = [0, performance.now(), null];
    while (!viewing.hasFailed && performance.now() - movedAt < GIVE_UP_MS) {
      await sleep(LOOK_MS);
      const decoded = await viewing.framesDecoded();
      if (viewing !== this.#viewing) return;
      const now = performance.now();
      if (decoded > frames) {
        [frames, movedAt, firstAt] = [decoded, now, firstAt ?? now];
        if (now - firstAt > STEADY_MS) this.#failures = 0;
        // A phone that is saving power refuses until the page has been touched.
        if (this.#video.paused) this.#video.play().catch(() => {});
        this.#report(this.#video.paused ? "down" : "playing");
      } else if (frames && now - movedAt > STALLED_MS) this.#report("down");
    }
  }
}
