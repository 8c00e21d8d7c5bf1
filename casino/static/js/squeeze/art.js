// The large card's pictures, drawn once into bitmaps so that a frame only has to copy them.
import { faceArt } from "../cards.js";
import { byId, element } from "../dom.js";

const PAPER = '<rect width="100" height="140" rx="7" fill="#fffdf7"/>';
const SHADOW = [7, 4.7, 2.3].map((width) => `<rect width="100" height="140" rx="7" fill="none" stroke="#0000001a" stroke-width="${width}"/>`).join("");
const BACK = `${PAPER}<use href="#card-back"/>`;
/** The size of the card with its shadow. */
export const LYING = [108, 148];

/** An even number of pixels, so that one picture centred on another lies exactly on its pixels. */
export const pixels = (length, scale) => 2 * Math.round((length * scale) / 2);

async function bitmap(art, scale, [width, height] = [100, 140]) {
  const canvas = element("canvas");
  [canvas.width, canvas.height] = [pixels(width, scale), pixels(height, scale)];
  const shapes = ["card-art", "squeeze-art"].map((id) => new XMLSerializer().serializeToString(byId(id))).join("");
  const size = `width="${canvas.width}" height="${canvas.height}" viewBox="0 0 ${width} ${height}" preserveAspectRatio="none"`;
  const image = new Image();
  image.src = `data:image/svg+xml,${encodeURIComponent(`<svg xmlns="http://www.w3.org/2000/svg" ${size}>${shapes}${art}</svg>`)}`;
  await image.decode();
  canvas.getContext("2d").drawImage(image, 0, 0);
  return canvas;
}

/**
 * `lying` is the back with its shadow on the table. `covered` has no indices, so that none can slip out from under a thumb.
 * Without a `card`, both faces are blank.
 */
export async function pictures(card, scale) {
  const face = (indices) => bitmap(PAPER + (card ? faceArt(card, { large: true, indices }) : ""), scale);
  const [lying, back, thumb, covered, open] = await Promise.all([
    bitmap(`<g transform="translate(4 4)">${SHADOW}${BACK}</g>`, scale, LYING),
    bitmap(BACK, scale),
    bitmap('<use href="#thumb"/>', scale, [30, 45]),
    face(false),
    face(true),
  ]);
  return { card, lying, back, thumb, covered, open };
}
