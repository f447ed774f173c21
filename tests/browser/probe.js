// Operates a page as a user would, and checks the pixels and the caption after each action.
// Each observed behaviour adds a word to the `data-found` attribute of the body, which run.sh reads.
(async () => {
  const found = [];
  const report = (word, isObserved) => isObserved && found.push(word);
  const byId = id => document.getElementById(id);
  const sleep = milliseconds => new Promise(resolve => setTimeout(resolve, milliseconds));
  const canvas = byId("board");
  const caption = () => byId("caption").textContent;
  const snapshot = () => canvas.toDataURL();
  addEventListener("error", event => found.push(event.message));

  /** For each pixel, 1 if it is dark and otherwise 0. Only the green channel is read; it is 0 where nothing is drawn. */
  function darkPixels() {
    const rgba = canvas.getContext("2d").getImageData(0, 0, canvas.width, canvas.height).data;
    return rgba.filter((_, index) => index % 4 === 1).map(green => green > 0 && green < 200);
  }
  const countDarkPixels = () => darkPixels().filter(Boolean).length;

  /** The distance in pixels from the highest dark pixel to the lowest. */
  function drawingHeight() {
    const pixels = darkPixels();
    return (pixels.lastIndexOf(1) - pixels.indexOf(1)) / canvas.width;
  }

  // The page starts to play by itself, at 10 frames per second.
  await sleep(50);
  const firstSnapshot = snapshot();
  await sleep(1000);
  report("plays", snapshot() !== firstSnapshot && /generation (9|10|11),/.test(caption()) && countDarkPixels() > 0);

  byId("play").click();
  const pausedCaption = caption();
  await sleep(1000);
  report("pauses", caption() === pausedCaption);

  byId("slider").value = 20;
  byId("slider").dispatchEvent(new Event("input"));
  report("slides", caption().startsWith("generation 20,"));

  // Dragging pans a flat pattern, which keeps the number of dark pixels, and rotates a 3D one, which does not.
  const fittedSnapshot = snapshot();
  const darkBeforeDrag = countDarkPixels();
  for (const [type, clientX] of [["pointerdown", 200], ["pointermove", 260], ["pointerup", 260]]) {
    canvas.dispatchEvent(new PointerEvent(type, { clientX, clientY: 200, pointerId: 1, bubbles: true }));
  }
  const isOnlyMoved = Math.abs(countDarkPixels() - darkBeforeDrag) < darkBeforeDrag / 100;
  report(isOnlyMoved ? "pans" : "turns", snapshot() !== fittedSnapshot);

  // One notch of the wheel zooms out to about 75%. The height is measured because lines keep their width at any
  // zoom, so the number of dark pixels does not scale evenly.
  const heightBeforeZoom = drawingHeight();
  canvas.dispatchEvent(new WheelEvent("wheel", { deltaY: 120, clientX: innerWidth / 2, clientY: innerHeight / 2 }));
  report("zooms", Math.abs(drawingHeight() / heightBeforeZoom - 0.75) < 0.05);

  byId("fit").click();
  report("fits", snapshot() === fittedSnapshot);

  // No test expects this word. It appears if markup in the pattern's name or comments became part of the page.
  report("injects-markup", window.ran || document.images.length > 0);
  document.body.dataset.found = found.join(" ");
})();
