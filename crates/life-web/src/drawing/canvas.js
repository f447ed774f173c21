// ---- The canvas and its colours ----
// canvas.js, flat.js, cubes.js and gestures.js are joined into one module, which both pages draw with.

/** @typedef {number[]} Rgb The red, green and blue of a colour, from 0 to 255. */
/** @typedef {number[]} Vector Two or three coordinates. */

/**
 * @typedef {object} Colours
 * @property {Rgb} background
 * @property {Rgb} gridLine
 * @property {Rgb} border
 * @property {Rgb} accent
 * @property {Rgb[]} states The colour of each state. A higher state gets the last colour.
 * @property {Rgb[]} [ages] The colour of each age, from the youngest.
 * @property {CubeStyle} cubes
 */

/**
 * A canvas that is ready to be drawn on. Lengths are in CSS pixels.
 * @typedef {object} Surface
 * @property {CanvasRenderingContext2D} context
 * @property {number} width
 * @property {number} height
 * @property {number} pixelRatio The number of screen pixels in a CSS pixel.
 * @property {Colours} colours
 */

export const darkScheme = matchMedia("(prefers-color-scheme: dark)");

/** @type {(value: number, min: number, max: number) => number} */
export const clamp = (value, min, max) => Math.min(Math.max(value, min), max);

/** @type {(colour: Rgb, opacity?: number) => string} */
export const css = (colour, opacity = 1) => `rgb(${colour.join(" ")} / ${opacity})`;

/** @type {(from: Rgb, to: Rgb, share: number) => Rgb} */
export const mix = (from, to, share) => from.map((level, channel) => Math.round(level + (to[channel] - level) * share));

/** @type {(colours: Colours, state: number) => Rgb} */
export const stateColour = (colours, state) => colours.states[Math.min(state, colours.states.length - 1)];

/**
 * Gives a canvas one pixel for each pixel of the screen, so that it is sharp, and fills it with the background.
 * @type {(canvas: HTMLCanvasElement, colours: Colours, size?: Vector) => Surface}
 */
export function beginDrawing(canvas, colours, [width, height] = [canvas.clientWidth, canvas.clientHeight]) {
  const pixelRatio = devicePixelRatio;
  const [columns, rows] = [width, height].map(side => Math.round(side * pixelRatio));
  if (canvas.width !== columns || canvas.height !== rows) Object.assign(canvas, { width: columns, height: rows });
  const context = /** @type {CanvasRenderingContext2D} */ (canvas.getContext("2d"));
  context.resetTransform();
  context.fillStyle = css(colours.background);
  context.fillRect(0, 0, columns, rows);
  context.scale(pixelRatio, pixelRatio);
  context.lineJoin = "round";
  return { context, width, height, pixelRatio, colours };
}

/**
 * Calls `redraw` when a canvas changes size, the window moves to a screen of another density, or the theme changes.
 * @type {(canvas: HTMLCanvasElement, redraw: () => void) => void}
 */
export function watchDisplay(canvas, redraw) {
  new ResizeObserver(redraw).observe(canvas);
  darkScheme.addEventListener("change", redraw);
  const watchDensity = () => {
    const query = matchMedia(`(resolution: ${devicePixelRatio}dppx)`);
    query.addEventListener("change", redraw, { once: true });
    query.addEventListener("change", watchDensity, { once: true });
  };
  watchDensity();
}

/**
 * Adds a polygon to the current path. It ends with a line to its first corner, because `closePath` gets slow in a
 * long path.
 * @type {(context: CanvasRenderingContext2D, corners: Vector[]) => void}
 */
export function addPolygon(context, corners) {
  const [lastX, lastY] = corners[corners.length - 1];
  context.moveTo(lastX, lastY);
  for (const [x, y] of corners) context.lineTo(x, y);
}

