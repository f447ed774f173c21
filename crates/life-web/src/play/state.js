// What the page knows. The pattern itself lives in the session, so a reload has only the settings to restore.

/** @typedef {{ left: number, top: number, width: number, height: number, level: number, layer: number }} DotRect */
/** @typedef {{ rect: DotRect, bytes: Uint8Array, areDensities: boolean }} Dots See `Dots` in life-core. */
/** @typedef {{ corner: number[], sides: number[], oneIn: number, positions: Float32Array }} Cubes See view.rs. */

/** Whether this is the small player for an iframe. It stores nothing. */
export const isEmbedded = new URLSearchParams(location.search).has("embed");

const STORAGE_KEY = `life-play ${location.pathname}`;

/** The choices of the user that the session does not hold. */
export const settings = {
  /** @type {import("./drawing.js").FlatCamera | null} Null until the first pattern has been fitted. */
  camera: null,
  /** Whether the user has left the camera as it was fitted. */
  isFitted: true,
  /** @type {import("./drawing.js").CubeCamera} */
  cubeCamera: { angles: [30, 25], zoom: 1, pan: [0, 0] },
  followsPattern: false,
  coloursByAge: true,
  layer: 0,
  /** Whether a screen that has room for only one view of a 3D pattern shows the layer, and not the cubes. */
  showsLayer: false,
  tool: isEmbedded ? "pan" : "draw",
  drawnState: 1,
  /** @type {string | null | undefined} The id of the open panel. Undefined until one has been chosen. */
  panel: undefined,
  /** @type {string | null} The key under which this tab last stored its work. */
  workKey: null,
};

try {
  if (!isEmbedded) {
    Object.assign(settings, JSON.parse(sessionStorage.getItem(STORAGE_KEY) ?? "{}"));
    addEventListener("pagehide", () => sessionStorage.setItem(STORAGE_KEY, JSON.stringify(settings)));
  }
} catch {
  // A browser that blocks storage gets the default settings each time.
}

/** The latest replies of the session, whose keys are listed in `protocol/describe.rs` and `protocol/frame.rs`. */
export const session = {
  /** @type {Record<string, import("./drawing.js").Tiling>} */ tilings: {},
  /** @type {any} */ rule: null,
  /** @type {any} */ status: null,
  /** @type {Dots | null} */ dots: null,
  /** @type {Cubes | null} */ cubes: null,
  /** @type {number[][]} */ populations: [],
};

/** What is drawn over the cells while the user works. */
export const overlay = {
  /** @type {number[] | null} The cell that the keyboard acts on. */
  cursor: null,
  /** @type {number[] | null} The position of the mouse on the canvas. */
  pointer: null,
  /** @type {number[] | null} A selection that is still being dragged out. */
  draftSelection: null,
};

/**
 * Has the event "frame" when the status or the view has changed. Before it comes "rule" if the rule has changed, and
 * "edit" if the cells have changed other than by running.
 */
export const events = new EventTarget();

/** style.css has the same sizes. */
export const smallScreen = matchMedia("(max-width: 760px), (max-height: 520px)");

export const is3d = () => session.rule.tiling === "cubes";
export const isLine = () => session.rule.tiling === "line";
export const isHexagonal = () => session.rule.tiling === "hexagons";

/** @type {(cells: any, rect: DotRect, payload: Uint8Array) => { dots: Dots, cubes: Cubes | null }} See view.rs. */
export function unpackCells({ areDensities, cubes }, rect, payload) {
  const length = rect.width * rect.height;
  return {
    dots: { rect, bytes: payload.subarray(0, length), areDensities },
    cubes: cubes && { ...cubes, positions: new Float32Array(payload.slice(length).buffer) },
  };
}
