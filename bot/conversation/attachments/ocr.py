"""Reads a screenshot in a process of its own, capped in time and memory and last in line."""

import asyncio
import contextlib
import io
import os
import sys

from PIL import Image, ImageDraw, ImageOps

from storage.confinement import confine

MOST_PIXELS = 25_000_000
MOST_BYTES = 2 * 1024**3
MOST_SECONDS = 45
FORMATS = ("PNG", "JPEG", "WEBP", "GIF", "BMP")
# Text stays legible at this size, and the time grows with its square.
LONGEST_SIDE = 2000


class Unread(Exception):
    """Its argument is the name of the phrase that says why."""


async def text_in(image: bytes) -> str:
    child = await asyncio.create_subprocess_exec(
        *(sys.executable, "-P", "-m", __name__),
        stdin=asyncio.subprocess.PIPE,
        stdout=asyncio.subprocess.PIPE,
        stderr=asyncio.subprocess.DEVNULL,
        env={"PYTHONPATH": os.pathsep.join(sys.path), "OMP_NUM_THREADS": "1"},
    )
    try:
        output, _ = await asyncio.wait_for(child.communicate(image), 2 * MOST_SECONDS)
    except TimeoutError:
        raise Unread("file_unreadable") from None
    finally:
        with contextlib.suppress(ProcessLookupError):
            child.kill()
    if child.returncode:
        raise Unread("file_too_large" if child.returncode == os.EX_DATAERR else "file_unreadable")
    return output.decode(errors="replace")


def sample_image() -> bytes:
    image, file = Image.new("L", (300, 80), "white"), io.BytesIO()
    ImageDraw.Draw(image).text((20, 20), "It works", font_size=32)
    image.save(file, "PNG")
    return file.getvalue()


def _serve() -> None:
    out, sys.stdout = sys.stdout.buffer, sys.stderr
    confine(MOST_BYTES, MOST_SECONDS)
    os.nice(10)
    Image.MAX_IMAGE_PIXELS = None
    image = Image.open(io.BytesIO(sys.stdin.buffer.read()), formats=FORMATS)
    if image.width * image.height > MOST_PIXELS:  # known from the header, before any decoding
        sys.exit(os.EX_DATAERR)
    image.thumbnail((LONGEST_SIDE, LONGEST_SIDE))
    upright = ImageOps.exif_transpose(image).convert("RGBA")
    on_white = Image.alpha_composite(Image.new("RGBA", upright.size, "white"), upright)

    from rapidocr import RapidOCR

    threads = {"EngineConfig.onnxruntime.intra_op_num_threads": 1, "Global.use_cls": False}
    lines = getattr(RapidOCR(params=threads)(on_white.convert("RGB")), "txts", None)
    out.write("\n".join(lines or ()).encode())


if __name__ == "__main__":
    _serve()
