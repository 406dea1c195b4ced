"""Evolution gives what you reward, and not what you meant. Guess each result before you run it."""

import game

FRAMES = 5000
REWARDS = {
    "frames": "Stay alive.",
    "jumps": "Each obstacle takes a jump, so more jumps must mean more obstacles cleared.",
    "frames - 100*jumps": "Stay alive, and waste no energy.",
}

for fitness, meant in REWARDS.items():
    best = game.train(seed=1, fitness=fitness, hz="standard", generations=15).best
    outcomes = game.outcomes(best, range(100), FRAMES)
    frames = outcomes["frames"].mean()
    rate = 60 * outcomes["jumps"].mean() / frames
    print(f'"{fitness}" meant: {meant}')
    print(f"    It lasts {frames:.0f} of {FRAMES} frames, with {rate:.1f} jumps a second.")

# The second dino jumps at nothing, because a needless jump pays as well as a needed one.
# The third runs into the first cactus on purpose. An obstacle comes about every 70 frames, so a
# jump costs 100 points and earns about 70: the best life is the shortest. Try 20 in place of 100.
