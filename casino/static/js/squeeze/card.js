// The large card on its canvas. It draws at most once a frame, and only while it is moving.
import { duration } from "../motion.js";
import { pictures, pixels } from "./art.js";
import { drawFold } from "./fold.js";

/** The canvas leaves room round the card for a corner that is pulled past its side. */
const [WIDTH, HEIGHT] = [170, 210];
const TURN_MS = 380;

/** The shortest way round from one direction to another. */
export const between = (from, to) => ((((to - from) % 360) + 540) % 360) - 180;

export class BentCard {
  #pen;
  #scale;
  #card;
  #isWatched;
  #pictures;
  #loading;
  #pose;
  #move;
  #frame;

  constructor(canvas) {
    this.#pen = canvas.getContext("2d");
  }

  /** Lays a new card flat. One that `isWatched` shows only its back until it turns. */
  lay(isWatched) {
    [this.#isWatched, this.#card, this.#pose] = [isWatched, null, { peel: 0, direction: 0, turn: 0 }];
    this.#glide({}, 0);
  }

  /** `width` is the card's, in CSS pixels. */
  fit(width) {
    const density = Math.min(devicePixelRatio, 2);
    const scale = (width * density) / 100;
    const { canvas } = this.#pen;
    const [across, down] = [pixels(WIDTH, scale), pixels(HEIGHT, scale)];
    // A canvas that is stretched by even one pixel is blurred, and has to be resampled in every frame.
    Object.assign(canvas.style, { width: `${across / density}px`, height: `${down / density}px` });
    if (scale === this.#scale) return;
    this.#scale = scale;
    Object.assign(canvas, { width: across, height: down });
    this.#load();
    this.#redraw();
  }

  setFace(card) {
    if (card === this.#card) return;
    this.#card = card;
    this.#load();
  }

  /** `peel` is in percent. */
  bend({ peel, direction }, ms) {
    if (!peel) direction = this.#pose.direction;
    else if (this.#pose.peel < 0.01) this.#pose.direction = direction;
    this.#glide({ peel: peel / 100, direction }, ms);
  }

  /** Returns how many milliseconds it will take. */
  turnOver() {
    this.#glide({ direction: Math.round(this.#pose.direction / 90) * 90, turn: 1 }, TURN_MS);
    return this.#move.ms;
  }

  async #load() {
    const loading = (this.#loading = pictures(this.#card, this.#scale));
    const loaded = await loading;
    if (loading === this.#loading) this.#pictures = loaded;
    this.#redraw();
  }

  #glide(to, ms) {
    const from = this.#pose;
    to = { ...from, ...to };
    to.direction = from.direction + between(from.direction, to.direction);
    this.#move = { from, to, ms: duration(ms), start: performance.now() };
    this.#redraw();
  }

  #redraw() {
    this.#frame ??= requestAnimationFrame(() => this.#draw());
  }

  #draw() {
    const { from, to, ms, start } = this.#move;
    const left = ms ? Math.max(0, 1 - (performance.now() - start) / ms) : 0;
    this.#pose = Object.fromEntries(Object.keys(to).map((key) => [key, to[key] + (from[key] - to[key]) * left ** 2]));
    this.#frame = null;
    if (left) this.#redraw();
    if (!this.#pictures) return;
    const { card, lying, back, thumb, covered, open } = this.#pictures;
    const { turn } = this.#pose;
    // The pictures may still be those of the card before.
    const showsFace = card === this.#card && (turn || !this.#isWatched);
    const pen = this.#pen;
    pen.setTransform(this.#scale, 0, 0, this.#scale, pen.canvas.width / 2, pen.canvas.height / 2);
    pen.clearRect(-WIDTH, -HEIGHT, 2 * WIDTH, 2 * HEIGHT);
    drawFold(pen, { lying, back, thumb, under: showsFace ? (turn > 0.2 ? open : covered) : back }, this.#pose);
  }
}
