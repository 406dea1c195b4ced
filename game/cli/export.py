"""dino export"""

from pathlib import Path
from typing import Literal

from brain.errors import InputError
from brain.files import write_atomically
from game.cli.extras import require
from game.cli.flags import BrainPath
from game.cli.output import Output
from game.cli.writing import Force, reserved
from game.policies.paths import policy_name


def export(
    brain: BrainPath = None,
    /,
    *,
    format: Literal["js", "onnx"] | None = None,
    out: Path | None = None,
    force: Force = False,
) -> None:
    """Write a brain as a script for chrome://dino, or as an ONNX model.

    Args:
        format: Taken from the ending of --out if left out, or else js.
        out: A new file to write. Named after the brain if left out.
    """
    from game.policies.loading import load_policy

    policy, name = load_policy(brain), policy_name(brain)
    format = format or ("onnx" if out and out.suffix.lower() == ".onnx" else "js")
    out = out or Path(f"{name}.{format}")
    if out.is_file() and out.suffix.lower() != f".{format}":
        raise InputError(f"{out} exists and is not a .{format} file, so it stays as it is")
    with reserved(out, force):
        if format == "onnx":
            require("onnx", "--format onnx")
            write_atomically(out, policy.onnx())
            hint = "Its input is rows of sensors; the largest output picks idle, jump or duck."
        else:
            from game.browser.script import pilot_script

            write_atomically(out, pilot_script(policy, name).encode())
            hint = "Open chrome://dino, press F12, and paste all of it into the console."
    Output().say(f"Wrote {out}\n{hint}")
