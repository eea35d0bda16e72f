use cauce_media::{MediaError, decode, read_document};
use pdf_writer::{Content, Finish, Name, Pdf, Rect, Ref, Str};

/// Each page is a list of texts, with their distances from the left and the bottom.
pub fn pdf(pages: &[&[(f32, f32, &str)]]) -> Vec<u8> {
    let [catalog, tree, font] = [1, 2, 3].map(Ref::new);
    let ids = (10..).step_by(2).take(pages.len());
    let mut pdf = Pdf::new();
    pdf.catalog(catalog).pages(tree);
    pdf.pages(tree).kids(ids.clone().map(Ref::new)).count(pages.len() as i32);
    pdf.type1_font(font)
        .base_font(Name(b"Helvetica"))
        .encoding_predefined(Name(b"WinAnsiEncoding"));
    for (id, texts) in ids.zip(pages) {
        let mut page = pdf.page(Ref::new(id));
        page.parent(tree).media_box(Rect::new(0.0, 0.0, 200.0, 100.0)).contents(Ref::new(id + 1));
        page.resources().fonts().pair(Name(b"F"), font);
        page.finish();
        let mut content = Content::new();
        for &(x, y, text) in *texts {
            let bytes = encoding_rs::WINDOWS_1252.encode(text).0;
            content.begin_text().set_font(Name(b"F"), 10.0).next_line(x, y);
            content.show(Str(&bytes)).end_text();
        }
        pdf.stream(Ref::new(id + 1), &content.finish());
    }
    pdf.finish()
}

#[test]
fn places_become_spaces_lines_and_paragraphs() {
    let first = [(10.0, 80.0, "Señal"), (10.0, 68.0, "Total:"), (90.0, 68.0, "€ 1.500,50")];
    // A 5 is 5.56 wide, so these two touch.
    let second = [(10.0, 80.0, "5"), (15.56, 80.0, "1000"), (10.0, 40.0, "Gracias")];
    let text = read_document(&pdf(&[&first, &second])).unwrap();
    assert_eq!(text, "Señal\nTotal: € 1.500,50\n\n51000\n\nGracias");
}

#[test]
fn a_pdf_with_no_text_is_no_document() {
    assert_eq!(read_document(&pdf(&[&[]])), Err(MediaError::NoText));
}

#[test]
fn a_pdf_may_follow_a_warning_but_not_lack_its_end() {
    let whole = pdf(&[&[(10.0, 80.0, "Hola")]]);
    let served = [b"<b>Notice</b>: undefined index\n", &whole[..]].concat();
    assert_eq!(read_document(&served).unwrap(), "Hola");
    let mention = "Un PDF empieza con %PDF-1.7.";
    assert_eq!(read_document(mention.as_bytes()).unwrap(), mention);
    let error = read_document(&whole[..whole.len() - 8]).unwrap_err();
    assert_eq!(error.to_string(), "the PDF is damaged: its end is missing");
}

#[test]
fn markup_is_not_taken_for_text() {
    for file in [
        "<!DOCTYPE html><p>Hola",
        "<?xml version='1.0'?>\n<!-- saved -->\n<html>Hola",
        "\u{feff}\r\n<html>Hola",
        r"{\rtf1\ansi Hola}",
    ] {
        assert_eq!(read_document(file.as_bytes()), Err(MediaError::Markup));
    }
    assert_eq!(read_document(b"<b>Hola</b>").unwrap(), "<b>Hola</b>");
}

#[test]
fn a_pdf_with_too_many_pages_is_refused() {
    let error = read_document(&pdf(&[&[][..]; 2_001])).unwrap_err();
    assert_eq!(error.to_string(), "the file has more than 2000 pages");
}

#[test]
fn text_files_are_documents_and_other_files_are_not() {
    assert_eq!(read_document(b"# Se\xF1al\r\nS\xED").unwrap(), "# Señal\nSí");
    assert_eq!(read_document(b"OggS\0\x02"), Err(MediaError::NotADocument));
    assert_eq!(decode(b"OggS\0\x02"), Ok(Default::default()));
}
