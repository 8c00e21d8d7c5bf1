// The large card's pictures, drawn once into bitmaps so that a frame only has to copy them.
import { faceArt } from "../cards.js";
import { byId, element } from "../dom.js";

const PAPER = '<rect width="100" height="140" rx="7" fill="#fffdf7"/>';

async function bitmap(art, scale, [width, height] = [100, 140]) {
  const canvas = element("canvas");
  [canvas.width, canvas.height] = [width * scale, height * scale];
  const shapes = ["card-art", "squeeze-art"].map((id) => new XMLSerializer().serializeToString(byId(id))).join("");
  const size = `width="${canvas.width}" height="${canvas.height}" viewBox="0 0 ${width} ${height}"`;
  const image = new Image();
  image.src = `data:image/svg+xml,${encodeURIComponent(`<svg xmlns="http://www.w3.org/2000/svg" ${size}>${shapes}${art}</svg>`)}`;
  await image.decode();
  canvas.getContext("2d").drawImage(image, 0, 0);
  return canvas;
}

/** `covered` has no indices, so that none can slip out from under a thumb. Without a `card`, both faces are blank. */
export async function pictures(card, scale) {
  const face = (indices) => bitmap(PAPER + (card ? faceArt(card, { large: true, indices }) : ""), scale);
  const [back, thumb, covered, open] = await Promise.all([
    bitmap(`${PAPER}<use href="#card-back"/>`, scale),
    bitmap('<use href="#thumb"/>', scale, [30, 45]),
    face(false),
    face(true),
  ]);
  return { card, back, thumb, covered, open };
}
