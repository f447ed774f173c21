// ---- Gestures of a mouse, a pen or fingers ----

/** @typedef {{ move: (position: Vector, offset: Vector) => void, end?: (isCancelled: boolean) => void }} Drag */

/**
 * Positions are in pixels from the top-left corner of the canvas, and an anchor is in pixels from its middle.
 * @typedef {object} GestureHandlers
 * @property {(position: Vector, event: PointerEvent) => Drag} drag Starts a drag of one pointer.
 * @property {(factor: number, anchor: Vector) => void} zoom
 * @property {(offset: Vector) => void} pan Called for a drag of two fingers.
 * @property {() => boolean} [takesWheel] If it gives false, the wheel scrolls the page.
 */

const MAX_WHEEL_DELTA = 120; // One notch of a typical mouse wheel.
const WHEEL_DELTA_PER_LOG_ZOOM = 400; // Scrolling this far zooms by a factor of e.
const PINCH_DELTA_PER_LOG_ZOOM = 100; // The same for a pinch on a touchpad, which arrives as a wheel with Ctrl.

/** @type {(canvas: HTMLElement, event: MouseEvent) => Vector} */
export function pointerPosition(canvas, event) {
  const { left, top } = canvas.getBoundingClientRect();
  return [event.clientX - left, event.clientY - top];
}

/** @type {(canvas: HTMLElement, handlers: GestureHandlers) => void} */
export function watchGestures(canvas, handlers) {
  /** @type {Map<number, Vector>} The last position of each pointer that is pressed, by its id. */
  const pointers = new Map();
  /** @type {Drag | null} */
  let drag = null;
  const toAnchor = (/** @type {Vector} */ [x, y]) => [x - canvas.clientWidth / 2, y - canvas.clientHeight / 2];
  const endDrag = (/** @type {boolean} */ isCancelled) => {
    drag?.end?.(isCancelled);
    drag = null;
  };

  canvas.addEventListener("pointerdown", event => {
    canvas.setPointerCapture(event.pointerId);
    const position = pointerPosition(canvas, event);
    pointers.set(event.pointerId, position);
    // A second finger turns the drag into a pinch.
    endDrag(true);
    if (pointers.size === 1) drag = handlers.drag(position, event);
  });

  canvas.addEventListener("pointermove", event => {
    const oldPosition = pointers.get(event.pointerId);
    if (!oldPosition) return;
    const position = pointerPosition(canvas, event);
    pointers.set(event.pointerId, position);
    const offset = [position[0] - oldPosition[0], position[1] - oldPosition[1]];
    drag?.move(position, offset);
    const other = [...pointers.values()].find(candidate => candidate !== position);
    if (!other) return;
    const distanceToOther = (/** @type {Vector} */ [x, y]) => Math.hypot(x - other[0], y - other[1]) || 1;
    const middle = position.map((coordinate, axis) => (coordinate + other[axis]) / 2);
    handlers.pan(offset.map(distance => distance / 2));
    handlers.zoom(distanceToOther(position) / distanceToOther(oldPosition), toAnchor(middle));
  });

  for (const type of /** @type {const} */ (["pointerup", "pointercancel"])) {
    canvas.addEventListener(type, event => {
      pointers.delete(event.pointerId);
      endDrag(type === "pointercancel");
    });
  }

  canvas.addEventListener("wheel", event => {
    if (handlers.takesWheel?.() === false) return;
    event.preventDefault();
    const isInPixels = event.deltaMode === WheelEvent.DOM_DELTA_PIXEL;
    const delta = clamp(isInPixels ? event.deltaY : event.deltaY * MAX_WHEEL_DELTA, -MAX_WHEEL_DELTA, MAX_WHEEL_DELTA);
    const deltaPerLogZoom = event.ctrlKey ? PINCH_DELTA_PER_LOG_ZOOM : WHEEL_DELTA_PER_LOG_ZOOM;
    handlers.zoom(Math.exp(-delta / deltaPerLogZoom), toAnchor(pointerPosition(canvas, event)));
  }, { passive: false });
}

/**
 * Makes a control give up the focus after a click, so that Space goes on meaning "play" and does not press the
 * control again. A control that was reached with the keyboard keeps the focus.
 */
export function releaseFocusAfterClicks() {
  const release = (/** @type {string} */ selector) => {
    const control = document.activeElement;
    if (control instanceof HTMLElement && control.matches(selector) && !control.closest("dialog")) {
      control.blur();
    }
  };
  let isPointerClick = false;
  addEventListener("pointerdown", () => (isPointerClick = true), true);
  addEventListener("keydown", () => (isPointerClick = false), true);
  addEventListener("click", () => isPointerClick && release("button, summary, [type=checkbox], [type=radio], [type=range]"));
  addEventListener("change", () => isPointerClick && release("select"));
}

