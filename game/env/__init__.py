"""The game as a Gymnasium environment: `gymnasium.make("game.env:Dino-v0")`."""

try:
    import gymnasium
except ModuleNotFoundError as error:
    raise ModuleNotFoundError(
        "game.env needs the gymnasium package: pip install gymnasium"
    ) from error

gymnasium.register(
    "Dino-v0",
    entry_point="game.env.single:DinoEnv",
    vector_entry_point="game.env.vector:DinoVectorEnv",
    max_episode_steps=20_000,
)
