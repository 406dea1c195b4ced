// A dinoevo brain plays chrome://dino. Paste all of this into that page's console.
// It reads the game's state and presses keys. On a screen faster than 144 Hz it also paces the page.
((brain, sense, newDino, startPacer) => {
  "use strict";
  const ACTIONS = ["idle", "jump", "duck"];
  const KEYS = [null, 38, 40];
  const [IDLE, JUMP, DUCK] = [0, 1, 2];
  const ENTER = 13;
  const STANDARD_MS = 1000 / 60;
  const PATIENCE = 60; // frames between tries to start the game

  function findGame() {
    try {
      return Runner.getInstance?.() ?? Runner.instance_;
    } catch {
      return null;
    }
  }

  // Why no brain can play here, if so. Each second spelling is that of older versions of Chrome.
  function findProblem() {
    if (game?.isDisabled === true || game?.isDisabled?.call?.(game)) {
      return "this browser's administrator has turned the dino game off. Use another browser or computer, or watch the brain with `dino replay`.";
    }
    if (!(game?.tRex && game.horizon?.obstacles && "currentSpeed" in game)) {
      return "this page has no dino game that I know. Open chrome://dino in Chrome, Chromium or Brave first.";
    }
    if (game.hasAudioCues || Runner.audioCues) {
      return "the game is in its slow mode, which has other rules. Reload the page, and paste again without clicking the dino.";
    }
  }

  function refuse(problem) {
    console.error(`dinoevo: ${problem}`);
    return `dinoevo: ${problem}`;
  }

  function measure() {
    const { xPos, yPos, jumpVelocity } = game.tRex;
    const ahead = game.horizon.obstacles.filter((one) => one.xPos + one.width > xPos);
    const seen = { speed: game.currentSpeed, y: yPos, v: jumpVelocity, ...recent };
    ["", "next_"].forEach((prefix, index) => {
      const one = ahead[index];
      seen[`${prefix}distance`] = one ? one.xPos - xPos : 600;
      seen[`${prefix}width`] = one?.width ?? 0;
      seen[`${prefix}height`] = one?.typeConfig.height ?? 0;
      seen[`${prefix}clearance`] = one ? 140 - one.yPos - one.typeConfig.height : 0;
      const pace = Math.max(paces.get(one)?.pace ?? seen.speed / STANDARD_MS, 0.06);
      seen[`${prefix}arrival`] = (seen[`${prefix}distance`] + (seen[`${prefix}width`] - 44) / 2) / (1000 * pace);
    });
    seen.time_to_contact = (seen.distance - 44) / (60 * seen.speed);
    return seen;
  }

  // Brings the leaky averages up to date with the frame just played: those of the brain's own
  // decisions, and of the pixels that each obstacle moves in a ms.
  function noteFrame() {
    const ms = Math.max(game.runningTime - decided.at, 0);
    const share = Math.min(ms / 150, 1);
    recent.recent_jumps += share * ((decided.action === JUMP) - recent.recent_jumps);
    recent.recent_ducks += share * ((decided.action === DUCK) - recent.recent_ducks);
    for (const one of game.horizon.obstacles) {
      const last = paces.get(one);
      const pace = last ? (last.pace * 150 + last.x - one.xPos) / (150 + ms) : game.currentSpeed / STANDARD_MS;
      paces.set(one, { x: one.xPos, pace });
    }
    decided.at = game.runningTime;
  }

  function newRun() {
    recent = { recent_jumps: 0, recent_ducks: 0 };
    decided = { action: IDLE, at: game.runningTime };
    return newDino();
  }

  // A brain that learnt with a reaction time decides early, so it is given that time here too.
  function late(decision) {
    const now = game.runningTime;
    const error = ([time]) => Math.abs(now - time - brain.delay);
    if (!(decisions.at(-1)?.[0] <= now)) decisions = [[now - 1, IDLE]];
    decisions.push([now, decision]);
    while (decisions.length > 1 && error(decisions[1]) <= error(decisions[0])) decisions.shift();
    return decisions[0][1];
  }

  // Sent to the game's own element, a first key would switch on an accessibility mode.
  function send(type, keyCode) {
    document.dispatchEvent(new KeyboardEvent(type, { keyCode, bubbles: true, cancelable: true }));
  }

  // A held key repeats on the ground and never in the air.
  function hold(action) {
    if (action !== held && held !== IDLE) send("keyup", KEYS[held]);
    if (action !== IDLE && (action !== held || !game.tRex.jumping)) send("keydown", KEYS[action]);
    held = action;
  }

  function start() {
    if (game.crashed) {
      send("keyup", ENTER);
      pilot.inCharge = !game.crashed;
      pilot.think = newRun();
    } else {
      send("keydown", KEYS[JUMP]);
      send("keyup", KEYS[JUMP]);
    }
  }

  // Once for each frame of the game, and so between two of them.
  function refresh() {
    const problem = findProblem(); // slow mode can still come on until the first jump has landed
    if (problem) {
      hold(IDLE);
      pacer.stop();
      readout.data = refuse(problem);
      return;
    }
    if (game.playing && !game.crashed) waited = 0;
    else {
      hold(IDLE);
      if (++waited % PATIENCE === 0) start();
    }
    // A page's first run goes at its own pace, so the brain sits out any that it did not start.
    let status = game.crashed ? "crashed; starting again" : "letting the first run go by";
    noteFrame();
    const inputs = sense(measure());
    if (pilot.inCharge && !game.crashed) {
      status = "paused";
      if (game.playing) {
        decided.action = pilot.think(inputs);
        hold(late(decided.action));
        status = ACTIONS[held];
      }
    }
    const lines = brain.sensors.map(
      ([label, scale], index) => label.padEnd(13) + (inputs[index] * scale + 0).toFixed(2 - (scale > 1)).padStart(7),
    );
    if ((game.dimensions.width ?? game.dimensions.WIDTH) !== 600) {
      lines.push("", "The field is not 600 wide: widen the window and reload.");
    }
    if (pacer.pacing) lines.push("", "Screen paced to 60 Hz");
    readout.data = [...lines, "", status].join("\n");
    request = requestAnimationFrame(refresh);
  }

  function element(tag, parent, style, text = "") {
    const made = parent.appendChild(document.createElement(tag));
    made.style.cssText = style;
    made.textContent = text;
    return made;
  }

  const game = findGame();
  if (findProblem()) return refuse(findProblem());
  const earlier = window.dinoevo;
  const inCharge = earlier?.inCharge ?? false;
  earlier?.stop();

  const pacer = startPacer();
  const panel = element(
    "div",
    document.body,
    "position:fixed;left:12px;bottom:12px;z-index:99999;box-sizing:content-box;width:24ch;padding:12px;border-radius:8px;" +
      "background:#1b212f;color:#eef1f7;font:13px/1.4 monospace;text-align:left",
  );
  panel.id = "dinoevo";
  element("div", panel, "color:#56b4e9;font-weight:bold;overflow-wrap:anywhere", brain.name);
  const readout = element("pre", panel, "margin:8px 0;font:inherit;white-space:pre-wrap").appendChild(new Text());
  const button = element("button", panel, "padding:4px 14px;margin:0;float:none;font:inherit", "Stop");

  const paces = new WeakMap();
  let recent, decided;
  let [held, waited, request, decisions] = [IDLE, PATIENCE - 1, 0, []];
  const pilot = (window.dinoevo = {
    inCharge,
    think: newRun(),
    stop() {
      cancelAnimationFrame(request);
      pacer.stop();
      hold(IDLE);
      panel.remove();
      delete window.dinoevo;
    },
  });
  button.addEventListener("click", pilot.stop);
  refresh();
  return `dinoevo: ${brain.name} is playing.`;
})
