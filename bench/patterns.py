"""Fails when a regular expression, or a function that reads whole texts, is worse than linear.

python -m bench.patterns [--only WORD] [--scale 4] [--effort 100]

Each pattern is run with the methods that the code calls on it, on runs of each class of character
and of its own parts. The likeliest texts are measured first, and --effort goes on to more of them.
Patterns that only see short texts are listed in BOUNDED, and timed at that length.
"""

import argparse
import gc
import re
import sys
from collections import deque
from collections.abc import Iterator
from functools import partial

from bench.growth import functions, timing
from bench.growth.finding import Found, patterns
from bench.growth.inputs import shapes_for
from bench.tables import print_table

# The smaller size in characters, and the time for measuring texts beyond the slowest.
PATTERN_SIZE, PATTERN_SECONDS = 2000, 0.005
FUNCTION_SIZE, FUNCTION_SECONDS = 1000, 0.3
# Their callers cut the text to this length, so they need only be quick there.
BOUNDED = {
    "bot/answering/corrections.py _FORMS": 120,
    "bot/answering/foreign.py _PASTED": 1000,
    "bot/answering/several.py _BOUNDARY": 300,
    "retrieval/redaction/emails.py _NOT_AN_ADDRESS": 700,
    "retrieval/redaction/ip_addresses.py _PRODUCT_NAME": 60,
    "retrieval/redaction/names.py _SENTENCE_START": 60,
    "retrieval/redaction/payments.py REFERENCE_LABEL": 60,
    "retrieval/redaction/secrets.py _STAND_IN": 80,
    "sync/cleaning/page.py _SITE_NAME": 500,
    "sync/cleaning/text.py _CAPITALS": 80,
}
MOST_BOUNDED_SECONDS = 0.1


def apply(found: Found, method: str, text: str) -> None:
    is_bytes = isinstance(found.pattern.pattern, bytes)
    result = getattr(found.pattern, method)(text.encode() if is_bytes else text)
    if method == "finditer":
        deque(result, maxlen=0)


def faults_of(found: Found, scale: int = 1, effort: float = 1) -> Iterator[str]:
    try:
        shapes = shapes_for(found.pattern)
    except re.error as error:
        yield f"{found.place}: cannot be parsed ({error}). Add a stand-in to growth/inputs.py."
        return
    for method in sorted(found.methods):
        work = partial(apply, found, method)
        if bound := BOUNDED.get(f"{found.path} {found.name}"):
            for shape in timing.suspects(work, shapes, bound)[:2]:
                if timing.seconds(work, shape.text(bound)) > MOST_BOUNDED_SECONDS:
                    yield f"{found.place}: {method} is slow on {bound} characters of {shape}."
            continue
        growth = timing.worst(work, shapes, PATTERN_SIZE * scale, PATTERN_SECONDS * effort)
        if not growth.is_linear:
            yield f"{found.place}: {method} {growth}."


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--only", default="", help="part of a pattern's path or a function's name")
    parser.add_argument("--scale", type=int, default=1, help="multiplies the sizes")
    parser.add_argument("--effort", type=float, default=1, help="multiplies the time for each")
    options = parser.parse_args()
    found = [each for each in patterns() if options.only in each.place]
    gc.freeze()  # or a collection that walks all imports passes for growth
    faults = [fault for each in found for fault in faults_of(each, options.scale, options.effort)]
    print(f"{len(found)} patterns, {len(faults)} of them slow.\n")
    rows = []
    for name, work in functions.FUNCTIONS.items():
        if options.only in name:
            size = FUNCTION_SIZE * options.scale // functions.SHORTER.get(name, 1)
            budget, known = FUNCTION_SECONDS * options.effort, functions.KNOWN.get(name, ())
            growth = timing.worst(work, functions.SHAPES, size, budget, known)
            rows.append((name, growth.shape, f"{growth.large * 1000:.0f}", f"{growth.ratio:.0f}"))
            faults += [] if growth.is_linear else [f"{name}: {growth}."]
    print_table(("Function", "Worst text", "ms", f"Growth at {timing.FACTOR} times"), rows)
    if not (found or rows):
        sys.exit(f"No pattern's path and no function's name holds '{options.only}'.")
    sys.exit("\n".join(faults) or None)


if __name__ == "__main__":
    main()
