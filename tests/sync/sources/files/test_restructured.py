from retrieval.chunking import chunk
from tests.sync.sources.files.reading import Listing, write

PAGE = """\
.. meta::
   :description: Logs

Rotate logs
===========

Logs are rotated every |hours| hours in |product|. See :ref:`keeping` and :doc:`the rest <more>`.

.. |hours| replace:: 6

.. a comment
   that goes on

.. note:: Set ``keep``
   to retain more.

.. only:: internal

   Ask Dana first.

.. include:: part.rst

.. include:: ../outside.rst

.. csv-table::
   :file: ../outside.rst

.. tab-set::

   .. tab-item:: macOS

      Choose :menuselection:`File --> Logs`.

   .. tab-item:: Linux

      .. literalinclude:: rotate.sh
         :lines: 2
"""


def test_a_sphinx_project_reads_as_its_site_does(tmp_path):
    docs = tmp_path / "docs"
    write(tmp_path, "outside.rst", "Secret.")
    write(docs, "conf.py", "")
    write(docs, "logs.rst", PAGE)
    write(docs, "part.rst", "Shared words.\n\n.. include:: part.rst\n")
    write(docs, "rotate.sh", "#!/bin/sh\nlogrotate -f\n")
    write(docs, "more.rst", "More\n====\n\n.. _keeping:\n\nKeep old logs\n-------------\n\nDo.\n")
    write(docs, "plans.rst", ":status: draft\n\nPlans\n=====\n\nSoon.\n")
    pages = Listing(docs, base_url="https://a.example").items
    assert list(pages) == ["logs.rst", "more.rst"]
    page = pages["logs.rst"]
    assert (page.title, page.url) == ("Rotate logs", "https://a.example/logs.html")
    assert {p.headings: p.body.strip() for p in chunk(page.title, page.text, len, 999)} == {
        (): "Logs are rotated every 6 hours in …. "
        "See [Keep old logs](https://a.example/more.html#keeping) and "
        "[the rest](https://a.example/more.html).\n\n"
        "**Note:**\n\nSet `keep` to retain more.\n\nShared words.",
        ("macOS",): "Choose File > Logs.",
        ("Linux",): "```sh\nlogrotate -f\n```",
    }
