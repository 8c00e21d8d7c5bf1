// The card's edge as a polygon. Cutting a band out of it here is far cheaper than having the canvas clip.
const { PI, cos, sin } = Math;
const CORNER_RADIUS = 7;
const CORNER_STEPS = 8;

/** Clockwise from the bottom right corner. */
export const OUTLINE = [[43, 63], [-43, 63], [-43, -63], [43, -63]].flatMap(([x, y], corner) =>
  Array.from({ length: CORNER_STEPS + 1 }, (_, step) => {
    const angle = ((corner + step / CORNER_STEPS) * PI) / 2;
    return [x + CORNER_RADIUS * cos(angle), y + CORNER_RADIUS * sin(angle)];
  }),
);

/** The points as a pen that is rotated by `angle` must be given them. */
export const turned = (points, angle) => points.map(([x, y]) => [x * cos(angle) + y * sin(angle), y * cos(angle) - x * sin(angle)]);

/** Keeps what lies below the `level` if `side` is 1, and what lies above it if -1. */
const cut = (points, level, side) =>
  points.flatMap(([x, y], index) => {
    const [lastX, lastY] = points.at(index - 1);
    const [isKept, wasKept] = [y, lastY].map((height) => side * (height - level) >= 0);
    const crossing = isKept === wasKept ? [] : [[x + ((lastX - x) * (level - y)) / (lastY - y), level]];
    return isKept ? [...crossing, [x, y]] : crossing;
  });

/** The part of a polygon between two heights. */
export const slice = (points, top, bottom) => cut(cut(points, top, 1), bottom, -1);
