// Sets up runs of the real game, counts their frames and ends them. The pilot plays them.
() => {
  const game = Runner.getInstance?.() ?? Runner.instance_;
  const rest = (ms) => new Promise((resolve) => setTimeout(resolve, ms));
  let run = null;

  // Clouds and stars draw random numbers too, so the course's are supplied only while it moves.
  const updateObstacles = game.horizon.updateObstacles;
  game.horizon.updateObstacles = function (...values) {
    const random = Math.random;
    Math.random = () => (run?.begun && run.draws.length ? run.draws.pop() : random());
    try {
      return updateObstacles.apply(this, values);
    } finally {
      Math.random = random;
    }
  };

  function keepScore() {
    if (run && !run.over) {
      run.begun ||= window.dinoevo?.inCharge && !game.crashed;
      if (run.begun && game.runningTime > run.clock) {
        run.frames++;
        if (run.frameTimes.length < 20000) run.frameTimes.push(game.runningTime - run.clock);
        run.clock = game.runningTime;
        run.score = game.distanceMeter.getActualDistance(Math.ceil(game.distanceRan));
        run.crashed = game.crashed;
        run.over = game.crashed || run.frames === run.limit || run.clock >= 1000 * (run.seconds ?? Infinity);
        if (run.over && !game.crashed) game.gameOver();
      }
    }
    requestAnimationFrame(keepScore);
  }
  keepScore();

  window.dinoevoReferee = {
    // The next run that the pilot starts is the one that counts.
    prepare({ draws, frames, seconds, lockstep, refreshes, x }) {
      if (window.dinoevo?.inCharge && !game.crashed) game.gameOver();
      game.horizon.obstacleHistory.length = 0;
      run = { draws: draws.reverse(), limit: frames, seconds, lockstep, refreshes, x };
      Object.assign(run, { ticks: 0, frames: 0, score: 0, clock: 0 });
      Object.assign(run, { begun: false, over: false, crashed: false, frameTimes: [] });
    },

    // Let a moment pass, or in lock-step as many frames as fit in one.
    async proceed() {
      for (let ticks = 0; run.lockstep && ticks < 2000 && !run.over; ticks++) {
        if (!run.begun) {
          game.tRex.xInitialPos = run.x;
          game.horizon.obstacleHistory.length = 0;
          if (game.playingIntro) break; // that animation runs on the wall's clock
        }
        dinoevoTick(game, run.refreshes[run.ticks++ % run.refreshes.length]);
      }
      await rest(run.lockstep && run.begun ? 0 : 100);
      const { frames, score, crashed, over } = run;
      const frameTimes = over ? run.frameTimes : [];
      return { frames, score, crashed, over, frameTimes, x: game.tRex.xInitialPos, stopped: !window.dinoevo };
    },
  };
}
