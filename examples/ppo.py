"""PPO from stable-baselines3 learns the game, beside evolution. docs/gymnasium.md has the results.

It needs `pip install stable-baselines3`, which brings PyTorch.
"""

import torch
from stable_baselines3 import PPO
from stable_baselines3.common.env_util import make_vec_env
from stable_baselines3.common.vec_env import VecNormalize

import game

SEED, STEPS, FRAME_SKIP = 1, 300_000, 6

torch.set_num_threads(1)  # more only slow so small a network
# A jump takes about 35 frames. With frames skipped, the crash comes a few steps after its cause.
envs = make_vec_env("game.env:Dino-v0", 64, seed=SEED, env_kwargs={"frame_skip": FRAME_SKIP})
envs = VecNormalize(envs, gamma=0.9)
options = {"n_steps": 64, "batch_size": 512, "n_epochs": 6, "gae_lambda": 0.8, "ent_coef": 0.005}
model = PPO("MlpPolicy", envs, learning_rate=3e-3, gamma=0.9, seed=SEED, **options).learn(STEPS)


def agent(inputs):
    return model.predict(envs.normalize_obs(inputs), deterministic=True)[0]


run = game.train(seed=SEED, hz="standard")
for name, policy, frames in (
    ("PPO", agent, model.num_timesteps * FRAME_SKIP),
    ("Evolution", run.best, run.history[-1]["agent_steps"]),
):
    report = game.report(policy)
    print(f"{name}, after {frames / 1e6:.1f} million frames: survives {report['survival']:.1%},")
    print(f"    with a median score of {report['score']['median']:.0f}")
