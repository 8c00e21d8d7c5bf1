// Draws a bent card. The lifted part wraps round a cylinder that lies on the fold, and then lies back over the card.
// The card is 100 × 140, centred on the origin. Everything is drawn turned, so that the pull is always upwards.
const { PI, abs, cos, min, sin } = Math;
const RADIUS = 8;
const STRIPS = 8;
/** A card pulled by a side slides back by this share of the pull. Its edge stays under the finger, and the pips show sooner. */
const SLIDE = 0.4;
/** Where a thumb holds each corner: over the index, and clear of the pips. */
const HOLDS = [[43, 62], [43, -62], [-43, 62], [-43, -62]];
/** Light along the curl, from the table to the top, and then as far again over the flat part. */
const SHADES = [[0, "#0000"], [0.15, "#0009"], [0.25, "#2117089e"], [0.34, "#21170847"], [0.46, "#21170814"], [0.56, "#21170800"], [1, "#21170817"]];

export const radians = (degrees) => (degrees * PI) / 180;

/** How far the card extends from its centre along a direction. */
export const reach = (direction) => 50 * abs(sin(radians(direction))) + 70 * abs(cos(radians(direction)));

/** At a `peel` of 1 the edge has been pulled right across. As `turn` goes to 1, the card rolls over and lies flat. */
export function drawFold(pen, { back, under, thumb }, { peel, direction, turn }) {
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

  /** Paints with the card placed so that its band between `from` and `to` lands where it should. */
  function band(from, to, paint, overlap = 0.4) {
    const slope = (landing(to) - landing(from)) / (to - from);
    pen.save();
    pen.rotate(angle);
    pen.translate(0, slide + landing(from));
    pen.scale(1, slope);
    pen.translate(0, -fold - from);
    pen.beginPath();
    pen.rect(-200, fold + from, 400, to - from + overlap / abs(slope));
    pen.clip();
    pen.rotate(-angle);
    pen.beginPath();
    pen.roundRect(-50, -70, 100, 140, 7);
    paint();
    pen.restore();
  }

  // Strokes are far cheaper than a blur.
  const shadow = (width) => () => {
    pen.strokeStyle = "#0000001a";
    for (let step = 1; step <= 3; step++) {
      pen.lineWidth = (width * step) / 3;
      pen.stroke();
    }
  };

  const surface = (image, isUnder, isLit) => () => {
    pen.save();
    // The underside is mirrored, so that folding it over makes it read the right way.
    if (isUnder) pen.scale(1, -1);
    pen.drawImage(image, -50, -70, 100, 140);
    pen.restore();
    if (!isLit) return;
    pen.rotate(angle);
    pen.fillStyle = light;
    pen.globalAlpha = 1 - turn;
    pen.fill();
  };

  band(-300, 0, shadow(7), radius / 2);
  band(-300, 0, surface(back));
  if (pull < 0.5) return;
  for (let strip = 0; strip < STRIPS; strip++) {
    if (strip === STRIPS / 2) band(curl, 300, shadow(3 + 1.6 * radius), 0);
    const [from, to] = [(curl * strip) / STRIPS, (curl * (strip + 1)) / STRIPS];
    const isUnder = strip >= STRIPS / 2;
    band(from, to, surface(isUnder ? under : back, isUnder, true), strip === STRIPS / 2 - 1 ? 0 : 0.4);
  }
  band(curl, 300, surface(under, true, true));

  for (const [x, y] of HOLDS) {
    const [across, past] = [x * cos(angle) + y * sin(angle), y * cos(angle) - x * sin(angle) - fold];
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
