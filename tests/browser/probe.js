// Works a page as a user would, judges by the pixels and the caption, and leaves what it found on the body.
(async () => {
  const found = [], note = (word, holds) => holds && found.push(word);
  const element = id => document.getElementById(id), wait = time => new Promise(done => setTimeout(done, time));
  const board = element("board"), caption = () => element("caption").textContent, picture = () => board.toDataURL();
  const isInk = () => board.getContext("2d").getImageData(0, 0, board.width, board.height).data.filter((_, index) => index % 4 === 1).map(green => green > 0 && green < 200);
  const inked = () => isInk().filter(Boolean).length, inkHeight = (ink = isInk()) => (ink.lastIndexOf(1) - ink.indexOf(1)) / board.width;
  addEventListener("error", event => found.push(event.message));

  await wait(50);
  const first = picture();
  await wait(1000);
  note("plays", picture() !== first && /generation (9|10|11),/.test(caption()) && inked() > 0);
  element("play").click();
  const paused = caption();
  await wait(1000);
  note("pauses", caption() === paused);

  element("slider").value = 20;
  element("slider").dispatchEvent(new Event("input"));
  note("slides", caption().startsWith("generation 20,"));

  const [fitted, ink] = [picture(), inked()];
  for (const [kind, clientX] of [["pointerdown", 200], ["pointermove", 260], ["pointerup", 260]]) {
    board.dispatchEvent(new PointerEvent(kind, { clientX, clientY: 200, pointerId: 1, bubbles: true }));
  }
  // A pattern that is only moved covers as many pixels as before.
  note(Math.abs(inked() - ink) < ink / 100 ? "pans" : "turns", picture() !== fitted);
  // Outlines keep their width at any zoom, so the count of pixels would say little.
  const before = inkHeight();
  board.dispatchEvent(new WheelEvent("wheel", { deltaY: 120, clientX: innerWidth / 2, clientY: innerHeight / 2 }));
  note("zooms", Math.abs(inkHeight() / before - 0.75) < 0.05);
  element("fit").click();
  note("fits", picture() === fitted);
  note("runs what a comment says", window.ran || document.images.length > 0);
  document.body.dataset.found = found.join(" ");
})();
