// Draws a bent card. The lifted part wraps round a cylinder that lies on the fold, and then lies back over the card.
// The card is 100 × 140, centred on the origin. Everything is drawn turned, so that the pull is always upwards.
import { LYING, pixels } from "./art.js";
import { OUTLINE, slice, turned } from "./outline.js";

const { PI, abs, cos, min, round, sin } = Math;
const RADIUS = 8;
const STRIPS = 8;
/** A card pulled by a side slides back by this share of the pull. Its edge stays under the finger, and the pips show sooner. */
const SLIDE = 0.4;
/** Where a thumb holds each corner: over the index, and clear of the pips. */
const HOLDS = [[43, 62], [43, -62], [-43, 62], [-43, -62]];
/** Light along the curl, from the table to the top, and then as far again over the flat part. */
const SHADES = [[0, "#0000"], [0.15, "#0009"], [0.25, "#2117089e"], [0.34, "#21170847"], [0.46, "#21170814"], [0.56, "#21170800"], [1, "#21170817"]];
/** Making a pattern may copy its picture, so each is made once. */
const patterns = new WeakMap();

export const radians = (degrees) => (degrees * PI) / 180;

/** How far the card extends from its centre along a direction. */
export const reach = (direction) => 50 * abs(sin(radians(direction))) + 70 * abs(cos(radians(direction)));

/** Centres a picture on the pixel nearest to a point. Copying pixel for pixel is much cheaper than resampling. */
function stamp(pen, image, size, x, y) {
  const { a: scale, e: left, f: top } = pen.getTransform();
  const [width, height] = size.map((length) => pixels(length, scale));
  pen.save();
  pen.resetTransform();
  pen.drawImage(image, round(left + x * scale) - width / 2, round(top + y * scale) - height / 2, width, height);
  pen.restore();
}

/** At a `peel` of 1 the edge has been pulled right across. As `turn` goes to 1, the card rolls over and lies flat. */
export function drawFold(pen, { lying, back, under, thumb }, { peel, direction, turn }) {
  const [angle, edge] = [radians(direction), reach(direction)];
  // One pulled by a corner stays put, or it would slide off the screen.
  const give = SLIDE * cos(2 * angle) ** 4;
  const pull = 2 * edge * (peel * (1 + give) * (1 - turn) + 2 * turn);
  const slide = 2 * edge * (peel * give * (1 - turn) + turn);
  const radius = min(RADIUS, pull / 4.5) * (1 - turn) + 0.01;
  const curl = PI * radius;
  const fold = edge - (pull + curl) / 2;
  /** Where a point lands that lay `past` the fold. */
  const landing = (past) => fold + (past < 0 ? past : past < curl ? radius * sin(past / radius) : curl - past);
  const light = pen.createLinearGradient(0, fold, 0, fold + 2 * curl);
  for (const stop of SHADES) light.addColorStop(...stop);
  const outline = turned(OUTLINE, angle);

  /** Paints with the card placed so that its band between `from` and `to` lands where it should. The band is the path. */
  function band(from, to, paint, overlap = 0.4) {
    const slope = (landing(to) - landing(from)) / (to - from);
    pen.save();
    pen.rotate(angle);
    pen.translate(0, slide + landing(from));
    pen.scale(1, slope);
    pen.translate(0, -fold - from);
    pen.beginPath();
    for (const point of slice(outline, fold + from, fold + to + overlap / abs(slope))) pen.lineTo(...point);
    paint();
    pen.restore();
  }

  // Strokes are far cheaper than a blur.
  function shadow() {
    pen.closePath();
    pen.lineJoin = "round";
    pen.strokeStyle = "#0000001a";
    for (let step = 1; step <= 3; step++) {
      pen.lineWidth = ((3 + 1.6 * radius) * step) / 3;
      pen.stroke();
    }
  }

  const surface = (image, isUnder) => () => {
    pen.rotate(-angle);
    // The underside is mirrored, so that folding it over makes it read the right way.
    if (isUnder) pen.scale(1, -1);
    pen.translate(-50, -70);
    pen.scale(100 / image.width, 140 / image.height);
    if (!patterns.has(image)) patterns.set(image, pen.createPattern(image, "repeat"));
    pen.fillStyle = patterns.get(image);
    pen.fill();
  };

  const shade = (style) => () => {
    pen.fillStyle = style;
    pen.globalAlpha = 1 - turn;
    pen.fill();
  };

  // The whole card is laid down, and then what has lifted is rubbed out.
  stamp(pen, lying, LYING, -slide * sin(angle), slide * cos(angle));
  if (pull < 0.5) return;
  pen.save();
  pen.rotate(angle);
  pen.clearRect(-100, slide + fold + radius / 2, 200, edge - fold + 6);
  pen.restore();

  for (let strip = 0; strip < STRIPS; strip++) {
    if (strip === STRIPS / 2) band(curl, 300, shadow);
    const [from, to] = [(curl * strip) / STRIPS, (curl * (strip + 1)) / STRIPS];
    const isUnder = strip >= STRIPS / 2;
    for (const paint of [surface(isUnder ? under : back, isUnder), shade(light)]) band(from, to, paint, strip === STRIPS / 2 - 1 ? 0 : 0.4);
  }
  band(curl, 300, surface(under, true));
  // A gradient costs more than a plain colour, so it stops where the light stops changing.
  band(curl, 2 * curl, shade(light), 0);
  band(2 * curl, 300, shade(SHADES.at(-1)[1]));

  for (const [across, along] of turned(HOLDS, angle)) {
    const past = along - fold;
    const alpha = min((past - curl / 2) / 3, 1 - 4 * turn, 1);
    if (alpha <= 0) continue;
    // Thumbs come in from the sides. One that holds a lone corner reaches over the card instead, to leave its pip in view.
    const lean = radians(180 - 105 * min(abs(across) / 25, 1));
    pen.save();
    pen.globalAlpha = alpha;
    pen.rotate(angle);
    pen.translate(across, slide + landing(past));
    pen.rotate(across > 0 ? -lean : lean);
    pen.drawImage(thumb, -13, -13, 26, 39);
    pen.restore();
  }
}
