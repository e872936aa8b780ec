"""The embedding model under test: the default, or a stand-in where the hub withholds that.

`python -m tests.models` prints its name. `python -m tests.models NAME...` prints why any of those
models can be neither found in the cache nor downloaded, and nothing when all can.
"""

import os
import sys

from huggingface_hub import get_hf_file_metadata, hf_hub_url, try_to_load_from_cache
from huggingface_hub.errors import HfHubHTTPError

from retrieval.languages import ENGLISH, REVISIONS

DEFAULT = ENGLISH.embedder
# Of the widely mirrored small models, this one's scores are closest to the default's.
STAND_IN = "intfloat/e5-small-v2"


def why_missing(name):
    for revision in (REVISIONS.get(name), None):
        if isinstance(try_to_load_from_cache(name, "config.json", revision=revision), str):
            return None
    try:
        get_hf_file_metadata(hf_hub_url(name, "config.json"), timeout=30)
    except HfHubHTTPError as error:
        return f"the hub answers {error.response.status_code} for {name}"
    except Exception as error:
        return f"the hub cannot be asked for {name} ({type(error).__name__})"
    return None


def embedding_model():
    """Chosen once, and handed down to child processes."""
    if not os.environ.get("DESKHAND_TEST_EMBEDDING_MODEL"):
        os.environ["DESKHAND_TEST_EMBEDDING_MODEL"] = STAND_IN if why_missing(DEFAULT) else DEFAULT
    return os.environ["DESKHAND_TEST_EMBEDDING_MODEL"]


if __name__ == "__main__":
    names = sys.argv[1:]
    print(", and ".join(filter(None, map(why_missing, names))) if names else embedding_model())
