// What the page knows. The pattern itself lives in the server, so a reload has only the settings to restore.

/** @typedef {{ left: number, top: number, width: number, height: number, level: number, layer: number }} DotRect */
/** @typedef {{ rect: DotRect, bytes: Uint8Array, areDensities: boolean }} Dots See `Dots` in life-core. */

const STORAGE_KEY = `life-play ${location.pathname}`;

/** The choices of the user that the server does not hold. */
export const settings = {
  /** @type {import("./drawing.js").FlatCamera | null} Null until the first pattern has been fitted. */
  camera: null,
  /** @type {import("./drawing.js").CubeCamera} */
  cubeCamera: { angles: [30, 25], zoom: 1, pan: [0, 0] },
  followsPattern: false,
  layer: 0,
  tool: "draw",
  drawnState: 1,
  /** @type {string | null | undefined} The id of the open panel. Undefined until one has been chosen. */
  panel: undefined,
};
Object.assign(settings, JSON.parse(sessionStorage.getItem(STORAGE_KEY) ?? "{}"));
addEventListener("pagehide", () => sessionStorage.setItem(STORAGE_KEY, JSON.stringify(settings)));

/** The latest replies of the server, whose keys are listed in `protocol/describe.rs` and `protocol/frame.rs`. */
export const session = {
  /** @type {any} */ constants: null,
  /** @type {any} */ rule: null,
  /** @type {any} */ status: null,
  /** @type {Dots | null} */ dots: null,
  /** @type {any} */ cubes: null,
  /** @type {number[][]} */ populations: [],
};

/** What is drawn over the cells while the user works. */
export const overlay = {
  /** @type {number[] | null} The cell that the keyboard acts on. */
  cursor: null,
  /** @type {number[] | null} A selection that is still being dragged out. */
  draftSelection: null,
};

/** Has the event "frame" after each reply with a status, and before it "rule" if the rule has changed. */
export const events = new EventTarget();

export const is3d = () => session.rule.tiling === "cubes";
export const isLine = () => session.rule.tiling === "line";
