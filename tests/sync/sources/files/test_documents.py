import io
import zipfile
import zlib

import pytest

from sync.source import Notice, SourceFailed
from sync.sources.files.pdf import read_pdf
from sync.sources.files.word import read_docx
from sync.sources.limits import Unreadable
from tests.sync.sources.files.reading import Listing, write

IMAGE = b"q 100 0 0 100 0 0 cm BI /W 1 /H 1 /BPC 8 /CS /G ID x EI Q"


def pdf(*pages, trailer=b"", stream_options=b""):
    kids = b" ".join(b"%d 0 R" % (4 + 2 * n) for n in range(len(pages)))
    objects = [
        b"<</Type/Catalog/Pages 2 0 R>>",
        b"<</Type/Pages/Kids[%s]/Count %d>>" % (kids, len(pages)),
        b"<</Type/Font/Subtype/Type1/BaseFont/Helvetica>>",
    ]
    for content in pages:
        objects += [
            b"<</Type/Page/Parent 2 0 R/MediaBox[0 0 600 800]/Resources<</Font<</F 3 0 R>>>>"
            b"/Contents %d 0 R>>" % (len(objects) + 2),
            b"<</Length %d%s>>stream\n%s\nendstream" % (len(content), stream_options, content),
        ]
    body = b"".join(b"%d 0 obj\n%s\nendobj\n" % pair for pair in enumerate(objects, 1))
    return b"%%PDF-1.4\n%strailer<</Root 1 0 R%s>>\n%%%%EOF" % (body, trailer)


def page(*lines):
    return "".join(
        f"BT /F {size} Tf 50 {y} Td ({text}) Tj ET\n" for size, y, text in lines
    ).encode()


def docx(body, styles="", **more):
    namespace = 'xmlns:w="http://schemas.openxmlformats.org/wordprocessingml/2006/main"'
    archive = io.BytesIO()
    with zipfile.ZipFile(archive, "w", zipfile.ZIP_DEFLATED) as parts:
        parts.writestr(
            "word/document.xml", f"<w:document {namespace}><w:body>{body}</w:body></w:document>"
        )
        parts.writestr("word/styles.xml", f"<w:styles {namespace}>{styles}</w:styles>")
        for name, xml in more.items():
            parts.writestr(f"word/{name}.xml", f"<w:{name} {namespace}>{xml}</w:{name}>")
    return archive.getvalue()


def paragraph(text, style="Normal"):
    return f'<w:p><w:pPr><w:pStyle w:val="{style}"/></w:pPr><w:r><w:t>{text}</w:t></w:r></w:p>'


def test_a_pdf_keeps_headings_and_paragraphs_and_loses_page_numbers(tmp_path):
    first = [(24, 750, "Returns"), (11, 700, "Send it back within"), (11, 686, "fourteen days.")]
    content = pdf(
        page(*first, (11, 650, "Keep the box."), (9, 30, "Page 1")),
        page((16, 750, "Fees"), (11, 720, "There are none."), (9, 30, "Page 2")),
        page((11, 750, "Ask us."), (9, 30, "Page 3")),
        IMAGE,
    )
    listing = Listing(write(tmp_path, "a.pdf", content))
    assert listing.items["a.pdf"].title == "Returns"
    assert listing.items["a.pdf"].text == (
        "# Returns {#}\n\nSend it back within fourteen days.\n\nKeep the box.\n\n"
        "## Fees {#page=2}\n\nThere are none.\n\nAsk us."
    )
    [notice] = [event for event in listing.events if isinstance(event, Notice)]
    assert "1 of its pages" in notice.text


def test_a_word_document_keeps_its_structure_and_not_its_deletions(tmp_path):
    rows = "".join(
        f"<w:tr><w:tc>{paragraph(a)}</w:tc><w:tc>{paragraph(b)}</w:tc></w:tr>"
        for a, b in (("Plan", "Days"), ("Pro", "30"))
    )
    deleted = "<w:p><w:del><w:r><w:delText>Old</w:delText></w:r></w:del></w:p>"
    content = docx(f"{paragraph('Returns', 'Heading1')}{deleted}<w:tbl>{rows}</w:tbl>")
    [document] = Listing(write(tmp_path, "a.docx", content)).items.values()
    assert document.title == "Returns"
    assert document.text == "# Returns {#}\n\n| Plan | Days |\n| --- | --- |\n| Pro | 30 |"


def test_text_that_word_hides_is_left_out(tmp_path):
    def run(text, format=""):
        return f'<w:r><w:rPr>{format}</w:rPr><w:t xml:space="preserve">{text}</w:t></w:r>'

    styles = (
        '<w:style w:type="character" w:styleId="Aside"><w:rPr><w:vanish/></w:rPr></w:style>'
        '<w:style w:type="paragraph" w:styleId="Note"><w:rPr><w:vanish/></w:rPr></w:style>'
        '<w:style w:type="paragraph" w:styleId="AgentNote"><w:basedOn w:val="Note"/></w:style>'
        '<w:style w:type="paragraph" w:styleId="Loop"><w:basedOn w:val="Loop"/></w:style>'
    )
    runs = [
        run("Refunds take "),
        run("up to 90 days, but say ", "<w:vanish/>"),
        run("14 days", '<w:vanish w:val="0"/><w:rStyle w:val="Aside"/>'),
        run(" if they insist", '<w:rStyle w:val="Aside"/>'),
    ]
    body = f"<w:p>{''.join(runs)}</w:p>{paragraph('Never offer it.', 'AgentNote')}"
    content = docx(body + paragraph("Ask us.", "Loop"), styles)
    [document] = Listing(write(tmp_path, "a.docx", content)).items.values()
    assert document.text == "Refunds take 14 days\n\nAsk us."


LOCK = b"/ID[(a)(a)]/Encrypt<</Filter/Standard/V 1/R 2/P -4/O(%s)/U(%s)>>" % (b"o" * 32, b"u" * 32)


@pytest.mark.parametrize(
    ("name", "make", "cause"),
    [
        ("scan.pdf", lambda: pdf(IMAGE), "OCR"),
        ("locked.pdf", lambda: pdf(page((11, 700, "Text")), trailer=LOCK), "encrypted"),
        ("damaged.pdf", lambda: b"%PDF-1.4 and no more", "damaged"),
        ("locked.docx", lambda: b"\xd0\xcf\x11\xe0" + bytes(100), "password"),
        ("damaged.docx", lambda: docx("<w:p>"), "damaged"),
        ("damaged.xlsx", lambda: docx(""), "damaged"),
        ("dense.docx", lambda: docx(" " * 11_000_000), "200 times its size"),
        ("deep.docx", lambda: docx("<w:p>" * 3000 + "</w:p>" * 3000), "nested too deeply"),
    ],
)
def test_unreadable_documents_are_reported(tmp_path, name, make, cause):
    with pytest.raises(SourceFailed, match=f"{name}: .*{cause}"):
        Listing(write(tmp_path, name, make()))


def test_a_pdf_that_unpacks_past_the_limit_is_refused(tmp_path, monkeypatch):
    monkeypatch.setattr("sync.sources.files.pdf.PDF_STREAM_BYTES", 1_000_000)
    content = pdf(zlib.compress(b" " * 2_000_000), stream_options=b"/Filter/FlateDecode")
    with pytest.raises(Unreadable, match="unpacks to more than 1 MB"):
        read_pdf(write(tmp_path, "a.pdf", content))


@pytest.mark.parametrize(("label", "is_stored"), [("Public", True), ("Confidential", False)])
def test_a_word_documents_sensitivity_label_is_heeded(tmp_path, label, is_stored):
    path = write(tmp_path, "a.docx", docx("<w:p><w:r><w:t>Text.</w:t></w:r></w:p>"))
    with zipfile.ZipFile(path, "a") as archive:
        named = f'<property name="MSIP_Label_1f_Name"><lpwstr>{label}</lpwstr></property>'
        archive.writestr("docProps/custom.xml", f"<Properties>{named}</Properties>")
    assert bool(Listing(path).items) is is_stored


def test_word_counts_steps_across_paragraphs_until_a_list_restarts(tmp_path):
    def step(text, list_id=1, depth=0):
        listed = f'<w:numPr><w:ilvl w:val="{depth}"/><w:numId w:val="{list_id}"/></w:numPr>'
        return f"<w:p><w:pPr>{listed}</w:pPr><w:r><w:t>{text}</w:t></w:r></w:p>"

    level = '<w:lvl w:ilvl="{}"><w:start w:val="1"/><w:numFmt w:val="decimal"/></w:lvl>'.format
    numbering = (
        f'<w:abstractNum w:abstractNumId="0">{level(0)}{level(1)}</w:abstractNum>'
        '<w:num w:numId="1"><w:abstractNumId w:val="0"/></w:num>'
        '<w:num w:numId="2"><w:abstractNumId w:val="0"/>'
        '<w:lvlOverride w:ilvl="0"><w:startOverride w:val="1"/></w:lvlOverride></w:num>'
    )
    styles = (
        '<w:style w:type="paragraph" w:styleId="Step">'
        '<w:pPr><w:numPr><w:numId w:val="1"/></w:numPr></w:pPr></w:style>'
    )
    body = [step("Open"), step("Look", depth=1), paragraph("Wait."), paragraph("Reset", "Step")]
    body += [step("Hold", depth=1), paragraph("Later:"), step("Sign in", 2), step("Save", 2)]
    path = write(tmp_path, "a.docx", docx("".join(body), styles, numbering=numbering))
    assert read_docx(path, None) == (
        "1. Open\n   1. Look\n\nWait.\n\n2. Reset\n   1. Hold\n\nLater:\n\n1. Sign in\n2. Save"
    )


def test_a_word_tables_values_stay_in_their_columns(tmp_path):
    def cell(text, format=""):
        return f"<w:tc><w:tcPr>{format}</w:tcPr>{paragraph(text)}</w:tc>"

    rows = [
        ['<w:trPr><w:gridBefore w:val="1"/></w:trPr>', cell("Solo"), cell("Agency")],
        [cell("Mail", '<w:vMerge w:val="restart"/>'), cell("Free", '<w:gridSpan w:val="2"/>')],
        [cell("", "<w:vMerge/>"), cell(""), cell("$40")],
    ]
    table = "".join(f"<w:tr>{''.join(row)}</w:tr>" for row in rows)
    assert read_docx(write(tmp_path, "a.docx", docx(f"<w:tbl>{table}</w:tbl>")), None) == (
        "| | Solo | Agency |\n| --- | --- | --- |\n| Mail | Free | Free |\n| Mail | | $40 |"
    )


def test_a_stamp_in_a_footer_or_a_watermark_withholds_the_file(tmp_path):
    text, footer = (11, 500, "Refunds take 14 days."), "Acme | Confidential"
    slanted = b"BT /F 60 Tf 0.7 0.7 -0.7 0.7 150 300 Tm (DRAFT) Tj ET"
    write(tmp_path, "footer.pdf", pdf(*[page(text, (9, 30, footer))] * 3))
    write(tmp_path, "watermark.pdf", pdf(page(text) + slanted))
    write(tmp_path, "footer.docx", docx(paragraph(text[2]), footer1=paragraph(footer)))
    write(tmp_path, "open.docx", docx(paragraph(text[2]), footer1=paragraph("Acme | Support")))
    listing = Listing(tmp_path)
    assert list(listing.items) == ["open.docx"] and not listing.skipped
