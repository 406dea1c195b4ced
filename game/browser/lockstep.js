// Runs before the page's own scripts, and takes over its clock: `dinoevoTick` plays one standard
// frame, as soon as it is called.
(() => {
  const STANDARD = 1000 / 60;
  let waiting = new Map();
  let requests = 0;
  window.requestAnimationFrame = (callback) => (waiting.set(++requests, callback), requests);
  window.cancelAnimationFrame = (request) => waiting.delete(request);
  // A clock that grew by 1000/60 would give differences that are off in their last bits.
  performance.now = () => 2 * STANDARD;
  window.dinoevoTick = (game) => {
    game.time = STANDARD;
    for (const [request, callback] of [...waiting]) {
      if (waiting.delete(request)) callback(2 * STANDARD);
    }
  };
})();
