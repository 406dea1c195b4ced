"""Pictures into a GIF or an MP4 file, one at a time, so that a long film needs little memory."""

from collections.abc import Iterable
from importlib.util import find_spec
from pathlib import Path
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray
from PIL import GifImagePlugin, Image

from brain.errors import InputError

Picture: TypeAlias = NDArray[np.uint8]  # (height, width, 4): red, green, blue and one unused
Size: TypeAlias = tuple[int, int]

_LAST_DELAY_MS = 1200
_EXACT_COLOURS, _SPREAD_COLOURS = 31, 32  # with "unchanged", 64 in all
_UNCHANGED = _EXACT_COLOURS + _SPREAD_COLOURS
# Disposal 1 leaves a picture in place, for the next to be drawn over it.
_PATCH_OPTIONS: dict[str, Any] = {
    "transparency": _UNCHANGED,
    "disposal": 1,
    "include_color_table": True,
}


def check_encoder(path: Path) -> None:
    if path.suffix.lower() not in (".mp4", ".gif"):
        raise InputError(f"{path} must end in .mp4 or .gif")
    if not is_gif(path) and find_spec("av") is None:
        raise InputError("an MP4 film needs the av package: pip install av; a GIF needs nothing")


def is_gif(path: Path) -> bool:
    return path.suffix.lower() == ".gif"


def write_mp4(path: Path, pictures: Iterable[Picture], size: Size, fps: int) -> int:
    """H.264 with the colours of HD television, which every player and web site takes."""
    import av
    from av.video.reformatter import ColorPrimaries, Colorspace, ColorTrc

    count = 0
    with av.open(str(path.absolute()), "w", "mp4", options={"movflags": "+faststart"}) as file:
        stream = file.add_stream("libx264", fps, options={"crf": "20", "preset": "veryfast"})
        codec = stream.codec_context
        (codec.width, codec.height), codec.pix_fmt = size, "yuv420p"
        codec.colorspace, codec.color_primaries = Colorspace.ITU709, ColorPrimaries.BT709
        codec.color_trc = ColorTrc.IEC61966_2_1  # sRGB, as on the screen
        for picture in pictures:
            frame = av.VideoFrame.from_numpy_buffer(picture, "rgba")
            frame = frame.reformat(format="yuv420p", dst_colorspace=Colorspace.ITU709)
            frame.pts, count = count, count + 1
            file.mux(stream.encode(frame))
        file.mux(stream.encode())
    return count


def write_gif(path: Path, pictures: Iterable[Picture], size: Size, fps: int) -> int:
    """Pillow's `save` would keep every picture until the last, so its parts are called here."""
    header, _ = GifImagePlugin.getheader(Image.new("P", size), info={"loop": 0})
    count, before, pending = 0, None, None
    with path.open("wb") as file:

        def write(patch: tuple[Image.Image, Size], ms: int) -> None:
            file.writelines(GifImagePlugin.getdata(*patch, duration=ms, **_PATCH_OPTIONS))

        file.writelines(header)
        for picture in pictures:
            if pending:  # GIF counts in hundredths of a second
                write(pending, 10 * (100 * count // fps - 100 * (count - 1) // fps))
            colours = picture.view(np.uint32)[..., 0]
            pending = _patch(colours, colours != (~colours if before is None else before))
            count, before = count + 1, colours
        if pending:
            write(pending, _LAST_DELAY_MS)
        file.write(b";")
    return count


def _patch(colours: NDArray[np.uint32], changed: NDArray[np.bool_]) -> tuple[Image.Image, Size]:
    """The pixels that changed, in colours of their own, and where they go."""
    changed[0, 0] |= not changed.any()
    present, places, counts = np.unique(colours[changed], return_inverse=True, return_counts=True)
    rgb = present.view(np.uint8).reshape(-1, 4)[:, :3]
    palette = _palette(rgb, counts)
    distances = (palette**2).sum(axis=1) - 2 * (rgb @ palette.T)
    indexes = np.full(colours.shape, _UNCHANGED, np.uint8)
    indexes[changed] = distances.argmin(axis=1)[places]
    rows, columns = np.flatnonzero(changed.any(axis=1)), np.flatnonzero(changed.any(axis=0))
    image = Image.fromarray(indexes[rows[0] : rows[-1] + 1, columns[0] : columns[-1] + 1])
    image.putpalette(np.resize(palette, (_UNCHANGED + 1, 3)).astype(np.uint8).tobytes())
    return image, (int(columns[0]), int(rows[0]))


def _palette(rgb: NDArray[np.uint8], counts: NDArray[np.intp]) -> NDArray[np.float32]:
    """The commonest colours exactly, or what moves would leave a trail, and a spread for edges."""
    order = np.argsort(-counts, kind="stable")
    if len(rgb) <= _UNCHANGED:
        return rgb.astype(np.float32)
    spread = Image.fromarray(rgb[None, order[_EXACT_COLOURS:]]).quantize(_SPREAD_COLOURS)
    others = np.reshape(spread.getpalette() or [], (-1, 3))
    return np.vstack([rgb[order[:_EXACT_COLOURS]], others]).astype(np.float32)
