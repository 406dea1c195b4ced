// Runs before the page's own scripts, and takes over its clock: `dinoevoTick` is one refresh of the
// screen, played as soon as it is called. It lasts `interval` ms, or else is a standard frame.
(() => {
  const STANDARD = 1000 / 60;
  let waiting = new Map();
  let [requests, elapsed, reading] = [0, 0, 2 * STANDARD];
  window.requestAnimationFrame = (callback) => (waiting.set(++requests, callback), requests);
  window.cancelAnimationFrame = (request) => waiting.delete(request);
  performance.now = () => reading;
  window.dinoevoTick = (game, interval) => {
    elapsed += interval ?? STANDARD;
    if (interval === undefined) {
      // A clock that grew by 1000/60 would give differences that are off in their last bits.
      [game.time, reading] = [STANDARD, 2 * STANDARD];
    } else {
      reading = Math.round((2 * STANDARD + elapsed) * 10) / 10; // browsers coarsen it to 0.1 ms
    }
    for (const [request, callback] of [...waiting]) {
      if (waiting.delete(request)) callback(elapsed);
    }
  };
})();
