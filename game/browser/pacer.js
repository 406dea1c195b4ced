// On a screen that is faster than any that brains train for, this lets the page draw only about 60
// frames a second. On other screens it only watches.
() => {
  "use strict";
  const FAST_MS = 6.8; // a little under the 6.94 between two refreshes at 144 Hz
  const PACED_MS = 1000 / 60;
  const SURE = 40; // how much evidence starts the pacing, which ends when none is left
  const { requestAnimationFrame: request, cancelAnimationFrame: cancel } = window;
  const postponed = new Map(); // from the number that the page holds to that of its latest request
  let [evidence, latest, due, isFrame, watching] = [0, undefined, 0, true, 0];

  // All callbacks of one refresh get the same time, and so the same answer.
  function admits(time) {
    if (time === latest) return isFrame;
    const interval = time - (latest ?? time - FAST_MS);
    latest = time;
    isFrame = !pacer.pacing || time + interval / 2 >= due;
    if (isFrame) due = Math.max(due + PACED_MS, time + PACED_MS / 2);
    // No refresh counts for more than 1, so that neither jitter nor a stall decides alone.
    evidence = clamp(evidence + clamp(FAST_MS - interval, -1, 1), 0, SURE);
    if (evidence === (pacer.pacing ? 0 : SURE)) setPacing(!pacer.pacing);
    return isFrame;
  }

  function clamp(value, least, most) {
    return Math.min(Math.max(value, least), most);
  }

  function pacedRequest(callback) {
    const attempt = (time) => {
      if (!admits(time)) return postponed.set(number, request(attempt));
      postponed.delete(number);
      callback(time);
    };
    const number = request(attempt);
    return number;
  }

  function pacedCancel(number) {
    cancel(postponed.get(number) ?? number);
    postponed.delete(number);
  }

  function setPacing(pacing) {
    pacer.pacing = pacing;
    due = 0; // earlier requests get the next refresh, so all must, or the brain would miss a frame
    window.requestAnimationFrame = pacing ? pacedRequest : request;
    window.cancelAnimationFrame = pacing ? pacedCancel : cancel;
  }

  function watch(time) {
    admits(time);
    watching = request(watch);
  }

  const pacer = {
    pacing: false,
    stop() {
      cancel(watching);
      evidence = 0;
      setPacing(false);
    },
  };
  watching = request(watch);
  return pacer;
}
