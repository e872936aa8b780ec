"""The embedding model under test: the default, or a stand-in where the hub withholds that.

`python -m tests.models NAME` succeeds when that model is cached or can be downloaded.
"""

import os
import sys

from huggingface_hub import hf_hub_download, try_to_load_from_cache

from retrieval.languages import ENGLISH

DEFAULT = ENGLISH.embedder
# Of the widely mirrored small models, this one's scores are closest to the default's.
STAND_IN = "intfloat/e5-small-v2"


def is_available(name):
    try:
        return bool(
            try_to_load_from_cache(name, "config.json") or hf_hub_download(name, "config.json")
        )
    except OSError:
        return False


def embedding_model():
    """Chosen once, and handed down to child processes."""
    if not os.environ.get("DESKHAND_TEST_EMBEDDING_MODEL"):
        os.environ["DESKHAND_TEST_EMBEDDING_MODEL"] = DEFAULT if is_available(DEFAULT) else STAND_IN
    return os.environ["DESKHAND_TEST_EMBEDDING_MODEL"]


if __name__ == "__main__":
    sys.exit(not is_available(sys.argv[1]))
