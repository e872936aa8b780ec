"""Fits the shipped heads that tell kinds of messages apart. Run it after changing the examples.

python -m bench.fit_heads
"""

from bot.conversation.intents.classifier import HEADS, fitted_for
from bot.conversation.intents.head import fingerprint
from deskhand.application import Application
from deskhand.settings import Settings


def main() -> None:
    english, multilingual = (Application(Settings(language=each)) for each in ("en", "multi"))
    embedders = (english.heading_embedder, english.embedder, multilingual.embedder)
    heads = {HEADS / f"{fingerprint(each.name)}.npz": fitted_for(each) for each in embedders}
    for outdated in HEADS.glob("*.npz"):
        outdated.unlink()
    for path, head in heads.items():
        head.save(path)
        print(path)


if __name__ == "__main__":
    main()
