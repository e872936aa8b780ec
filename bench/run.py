"""The quality and speed figures of docs/benchmarks.md. Run it on a machine that does nothing else.

    python -m bench.run DATA

With DESKHAND_TEST_ELASTICSEARCH_URL set, that node is measured too.
"""

import argparse
import os
import subprocess
import sys

from bench.commands import OUT


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data")
    data = parser.parse_args().data
    node = os.environ.get("DESKHAND_TEST_ELASTICSEARCH_URL")
    on_node = ["--set", f"elasticsearch_url={node}", "--set", "elasticsearch_index=deskhand-bench"]
    steps = {
        "Help centers": ["held_out", "--plot", str(OUT / "precision-coverage.png")],
        "Other corpora": ["quality"],
        "What a language model reads": ["reading"],
        "Teaching": ["teaching"],
        "Kinds of message": ["messages"],
        "Beside Haystack": ["speed"],
        "Start-up and memory": ["footprint"],
        "Scale": ["scale", *(["--elasticsearch", node] if node else [])],
        "Plain sentence-transformers": ["quality", "techqa", "doc2dial", "--set", "runtime=torch"],
        "Multilingual models": ["quality", "techqa", "doc2dial", "--set", "language=multi"],
        **({"Elasticsearch": ["quality", "doc2dial", *on_node]} if node else {}),
        "Ablation": ["ablation"],
    }
    for title, (module, *options) in steps.items():
        print(f"## {title}\n", flush=True)
        subprocess.run([sys.executable, "-m", f"bench.{module}", data, *options], check=True)


if __name__ == "__main__":
    main()
