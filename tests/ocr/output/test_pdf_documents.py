"""A searchable PDF keeps what its inputs held besides their pages, or is refused."""

import re
from collections.abc import Callable
from pathlib import Path

import pikepdf
import pypdfium2
import pytest
from pages import WORDS, ocr, pdf_words, run, words_by_page
from pdfs import (
    PAGE,
    SCAN,
    add_hidden_layer,
    add_scan,
    add_typed_page,
    annotate,
    rendering,
    save,
    searchable,
    typed,
)
from pikepdf import Array, Dictionary, Name

TYPED = ["These", "words", "were", "typed"]
TITLE = "Café (accounts) \\ 1\r2"
METHODS = {
    "RC4 40": {"R": 2, "aes": False, "metadata": False},
    "RC4 128": {"R": 3, "aes": False, "metadata": False},
    "AES 128": {"R": 4},
    "AES 128, plain metadata": {"R": 4, "metadata": False},
    "AES 256": {"R": 6},
}


def scanned(pages: int = 1) -> pikepdf.Pdf:
    pdf = pikepdf.new()
    for _ in range(pages):
        add_scan(pdf)
    return pdf


def sign(pdf: pikepdf.Pdf) -> pikepdf.Object:
    """Only the signature's place is made: what matters is that no byte of the file changes."""
    signature = pdf.make_indirect(Dictionary(Type=Name.Sig, ByteRange=[0, 1, 2, 3], Contents=b"\1\2"))
    field = annotate(pdf, pdf.pages[0], "/Widget", [0, 0, 0, 0], FT=Name.Sig, T="Signature", V=signature)
    field.Parent = pdf.make_indirect(Dictionary(T="Group", Kids=[field]))
    pdf.Root.AcroForm = Dictionary(Fields=[field.Parent])
    return signature


def claim_pdfa(pdf: pikepdf.Pdf) -> None:
    with pdf.open_metadata() as metadata:
        metadata.update({"pdfaid:part": "1", "pdfaid:conformance": "B", "dc:title": "Accounts"})


@pytest.mark.parametrize("streams", [pikepdf.ObjectStreamMode.disable, pikepdf.ObjectStreamMode.generate])
@pytest.mark.parametrize("method", [None, "RC4 128", "AES 256"])
def test_a_signed_file_keeps_its_bytes(
    tmp_path: Path, streams: pikepdf.ObjectStreamMode, method: str | None
) -> None:
    pdf = scanned(2)
    add_typed_page(pdf)
    sign(pdf)
    pdf.pages[0].Note = TITLE
    encryption = pikepdf.Encryption(owner="secret", **METHODS[method]) if method else None
    source = save(pdf, tmp_path / "out.pdf", object_stream_mode=streams, encryption=encryption)
    signed = source.read_bytes()
    assert b"changed after signing" in ocr(source, "-o", tmp_path / "out", "--format", "pdf").stderr
    assert source.read_bytes().startswith(signed) and pdf_words(source) == [WORDS, WORDS, TYPED]
    assert pypdfium2.PdfDocument(source)[1].get_textpage().get_text_range().split() == WORDS
    with pikepdf.open(source) as kept:
        assert kept.pages[0].Note == TITLE and kept.is_encrypted == bool(method) and not kept.get_warnings()

    assert pdf_words(searchable(tmp_path, source, "--redo")) == [WORDS, WORDS, TYPED]
    assert source.read_bytes().startswith(signed)


def test_a_signature_that_no_form_lists_keeps_its_bytes(tmp_path: Path) -> None:
    pdf = scanned()
    sign(pdf)
    pdf.Root.AcroForm.Fields = Array()
    source = save(pdf, tmp_path / "in.pdf")
    out = searchable(tmp_path, source)
    assert out.read_bytes().startswith(source.read_bytes()) and pdf_words(out) == [WORDS]


def certified(pdf: pikepdf.Pdf, path: Path) -> None:
    pdf.Root.Perms = Dictionary(DocMDP=sign(pdf))
    save(pdf, path)


def signed_without_index(pdf: pikepdf.Pdf, path: Path) -> None:
    sign(pdf)
    path.write_bytes(re.sub(rb"startxref\s+\d+", b"startxref\n9", save(pdf, path).read_bytes()))


@pytest.mark.parametrize(
    ("make", "cause"), [(certified, b"forbids changes"), (signed_without_index, b"index is damaged")]
)
def test_a_signature_that_cannot_survive_is_refused(
    tmp_path: Path, make: Callable[[pikepdf.Pdf, Path], None], cause: bytes
) -> None:
    make(scanned(), tmp_path / "a.pdf")
    assert cause in ocr(tmp_path / "a.pdf", "-o", tmp_path / "out", "--format", "txt,pdf", status=1).stderr
    assert [path.name for path in tmp_path.iterdir()] == ["a.pdf"]
    assert words_by_page(ocr(tmp_path / "a.pdf").stdout) == [WORDS]

    others = save(scanned(), tmp_path / "b.pdf")
    ocr(tmp_path / "a.pdf", others, "--out-dir", tmp_path / "done", "--format", "pdf", status=1)
    assert [path.name for path in (tmp_path / "done").iterdir()] == ["b.pdf"]


@pytest.mark.parametrize("method", METHODS)
def test_encryption_and_permissions_stay(tmp_path: Path, method: str) -> None:
    pdf = scanned()
    add_scan(pdf, SCAN + SCAN + typed("Footer", 150, 3, 7))
    with pdf.open_metadata() as metadata:
        metadata["dc:description"] = "Of last year"
    pdf.docinfo.Title = TITLE
    pdf.attachments["note.txt"] = b"attached"
    allowed = pikepdf.Permissions(extract=False, print_highres=False, print_lowres=False)
    source = save(
        pdf,
        tmp_path / "in.pdf",
        encryption=pikepdf.Encryption(owner="secret", allow=allowed, **METHODS[method]),
    )
    out = searchable(tmp_path, source)
    assert pdf_words(out) == [WORDS, [*WORDS, "Footer"]] and rendering(out, 0) == rendering(source, 0)
    assert pypdfium2.PdfDocument(out)[0].get_textpage().get_text_range().split() == WORDS
    assert run("qpdf", "--show-encryption", out).stdout == run("qpdf", "--show-encryption", source).stdout
    with pikepdf.open(out, password="secret") as kept:
        assert kept.owner_password_matched and kept.docinfo.Title == TITLE
        assert kept.open_metadata()["dc:description"] == "Of last year"
        assert kept.attachments["note.txt"].get_file().read_bytes() == b"attached"


@pytest.mark.parametrize("form", ["elements", "attributes", "signed"])
def test_a_claim_to_be_pdfa_goes_when_text_is_added(tmp_path: Path, form: str) -> None:
    pdf = scanned()
    claim_pdfa(pdf)
    if form == "attributes":
        claim = b'<rdf:Description xmlns:a="http://www.aiim.org/pdfa/ns/id/" a:part="2" a:conformance="B"/></rdf:RDF>'
        pdf.Root.Metadata.write(pdf.Root.Metadata.read_bytes().replace(b"</rdf:RDF>", claim))
    if form == "signed":
        sign(pdf)
    assert (
        b"PDF/A was removed"
        in ocr(save(pdf, tmp_path / "in.pdf"), "-o", tmp_path / "out", "--format", "pdf").stderr
    )
    with pikepdf.open(tmp_path / "out.pdf") as kept:
        assert not re.search(rb"pdfa/ns/id|:part|:conformance", kept.Root.Metadata.read_bytes())
        assert kept.open_metadata()["dc:title"] == "Accounts"


def test_a_file_that_needs_no_text_keeps_its_bytes_and_so_its_claim(tmp_path: Path) -> None:
    pdf = pikepdf.new()
    add_typed_page(pdf)
    claim_pdfa(pdf)
    source = save(pdf, tmp_path / "in.pdf")
    assert searchable(tmp_path, source).read_bytes() == source.read_bytes()


def with_everything(name: str) -> pikepdf.Pdf:
    """All files made here use the same names for their own things."""
    pdf = pikepdf.new()
    first = add_typed_page(pdf, typed(name) + "/OC /Hidden BDC" + typed("internal", 20, 70) + "EMC")
    add_hidden_layer(pdf, first)
    end = [add_scan(pdf).obj, Name.Fit]
    pdf.Root.Dests = Dictionary(appendix=end)
    pdf.Root.Names = Dictionary(
        Dests=Dictionary(
            Kids=[pdf.make_indirect(Dictionary(Limits=["end", "end"], Names=["end", Dictionary(D=end)]))]
        )
    )
    annotate(pdf, first, "/Link", [0, 0, 9, 9], Dest=Name.appendix)
    annotate(pdf, first, "/Link", [0, 0, 9, 9], A=Dictionary(S=Name.GoTo, D="end"))
    field = annotate(
        pdf, first, "/Widget", [100, 0, 200, 20], typed(name, 105, 5), FT=Name.Tx, T="total", V=name
    )
    pdf.Root.AcroForm = Dictionary(Fields=[field], DA=f"/F {len(name)} Tf")
    pdf.attachments["invoice.xml"] = name.encode()
    pdf.Root.PageLabels = Dictionary(Nums=[0, Dictionary(S=Name.r)])
    with pdf.open_outline() as outline:
        outline.root.append(pikepdf.OutlineItem(f"End of {name}", pikepdf.String("end")))
    return pdf


def test_a_merge_keeps_layers_forms_attachments_links_and_bookmarks(tmp_path: Path) -> None:
    first, second = with_everything("one"), with_everything("other")
    second.Root.OCProperties.D = Dictionary(BaseState=Name.OFF)
    picture = PAGE.save(tmp_path / "a.png")
    out = searchable(
        tmp_path, picture, save(first, tmp_path / "b.pdf"), save(second, tmp_path / "c.pdf"), picture
    )
    assert pdf_words(out) == [WORDS, ["one", "one"], WORDS, ["other", "other"], WORDS, WORDS]
    assert rendering(out, 3) == rendering(tmp_path / "c.pdf", 0)
    bookmarks = [
        (each.get_title(), each.level, each.get_dest() and each.get_dest().get_index())
        for each in pypdfium2.PdfDocument(out).get_toc()
    ]
    assert bookmarks == [("b.pdf", 0, None), ("End of one", 1, 2), ("c.pdf", 0, None), ("End of other", 1, 4)]
    with pikepdf.open(out) as merged:
        named, by_action, _ = merged.pages[1].Annots
        assert merged.Root.Dests[named.Dest][0].objgen == merged.pages[2].objgen
        assert (
            pikepdf.NameTree(merged.Root.Names.Dests)[str(by_action.A.D)].D[0].objgen
            == merged.pages[2].objgen
        )
        named, by_action, _ = merged.pages[3].Annots
        assert named.Dest[0].objgen == by_action.A.D[0].objgen == merged.pages[4].objgen
        form = merged.Root.AcroForm
        fields = [(field.T, field.V, field.get("/DA", form.DA)) for field in form.Fields]
        assert fields == [("total", "one", "/F 3 Tf"), ("total_2", "other", "/F 5 Tf")]
        assert [each.get_file().read_bytes() for each in merged.attachments.values()] == [b"one", b"other"]
        assert [page.label for page in merged.pages] == ["1", "i", "ii", "i", "ii", "6"]


def tagged(word: str, role: str, language: str) -> pikepdf.Pdf:
    """One word, in an element whose own role stands for `role`."""
    pdf = pikepdf.new()
    page = add_typed_page(pdf, f"/Own <</MCID 0>> BDC {typed(word)} EMC")
    root = pdf.make_indirect(Dictionary(Type=Name.StructTreeRoot, RoleMap=Dictionary(Own=Name(role))))
    root.K = pdf.make_indirect(Dictionary(S=Name.Document, P=root))
    root.K.K = element = pdf.make_indirect(
        Dictionary(S=Name.Own, P=root.K, Pg=page.obj, K=0, ID="first", C=Name.Look, Alt=word)
    )
    root.ClassMap = Dictionary(Look=Dictionary(O=Name.Layout, Padding=len(word)))
    root.ParentTree, root.IDTree = Dictionary(Nums=[0, [element]]), Dictionary(Names=["first", element])
    page.StructParents = 0
    pdf.Root.StructTreeRoot, pdf.Root.MarkInfo, pdf.Root.Lang = root, Dictionary(Marked=True), language
    return pdf


def test_a_merge_keeps_every_files_tags(tmp_path: Path) -> None:
    parts = [("one", "/H1", "en"), ("zwei", "/P", "de"), ("trois", "/H1", "fr")]
    files = [save(tagged(*part), tmp_path / f"{part[0]}.pdf") for part in parts]
    out = searchable(tmp_path, *files)
    assert re.findall(rb'"(\w+)"', run("pdfinfo", "-struct-text", out).stdout) == [b"one", b"zwei", b"trois"]
    with pikepdf.open(out) as merged:
        root = merged.Root.StructTreeRoot
        assert merged.Root.MarkInfo.Marked
        for page, document, (word, role, language) in zip(merged.pages, root.K, parts, strict=True):
            (element,) = pikepdf.NumberTree(root.ParentTree)[page.StructParents]
            assert (
                element.objgen == document.K.objgen == pikepdf.NameTree(root.IDTree)[str(element.ID)].objgen
            )
            assert (element.Pg.objgen, document.P.objgen) == (page.objgen, root.objgen)
            assert (element.Alt, root.RoleMap[element.S]) == (word, role)
            assert root.ClassMap[element.C].Padding == len(word)
            assert document.get("/Lang", merged.Root.Lang) == language


@pytest.mark.parametrize("cause", ["signed", "encrypted", "XFA", "calculates"])
def test_a_merge_that_would_lose_something_is_refused(tmp_path: Path, cause: str) -> None:
    pdf = with_everything("other")
    if cause == "signed":
        sign(pdf)
    if cause == "XFA":
        pdf.Root.AcroForm.XFA = pdf.make_stream(b"<xdp/>")
    if cause == "calculates":
        pdf.Root.AcroForm.CO = Array(list(pdf.Root.AcroForm.Fields))
    second = save(
        pdf,
        tmp_path / "b.pdf",
        encryption=pikepdf.Encryption(owner="secret") if cause == "encrypted" else None,
    )
    result = ocr(
        save(with_everything("one"), tmp_path / "a.pdf"),
        second,
        "-o",
        tmp_path / "out",
        "--format",
        "pdf",
        status=1,
    )
    assert (
        b"b.pdf" in result.stderr and cause.encode() in result.stderr and not (tmp_path / "out.pdf").exists()
    )
