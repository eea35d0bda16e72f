use cauce_media::{MediaError, decode, read_document, read_table};
use fastrand::Rng;
use image::ImageFormat;

use crate::{codes, documents, workbooks};

type Reader = fn(&[u8]) -> Result<(), MediaError>;

const TABLE: Reader = |file| read_table(file).map(drop);
const DOCUMENT: Reader = |file| read_document(file).map(drop);
const ATTACHMENT: Reader = |file| decode(file).map(drop);

#[test]
fn a_file_cut_short_is_called_damaged() {
    for (read, file, start) in [
        (TABLE, workbooks::sample(), "the workbook is damaged"),
        (ATTACHMENT, codes::sample(ImageFormat::Png), "the image is damaged"),
        (DOCUMENT, documents::pdf(&[]), "the PDF is damaged"),
    ] {
        let error = read(&file[..file.len() / 8]).unwrap_err().to_string();
        assert!(error.starts_with(start), "{error}");
    }
}

#[test]
fn damage_never_makes_a_reader_panic() {
    let mut rng = Rng::with_seed(7);
    for (read, sample) in [
        (TABLE, "Título\nid;día;precio\n\"0;7\";31/01/2027 9:30;-1.500,50\n".into()),
        (TABLE, r#"{"items": [{"id": "ñ", "n": [1e3]}, {"id": null}]}"#.into()),
        (TABLE, workbooks::sample()),
        (DOCUMENT, documents::pdf(&[&[(10.0, 80.0, "Total")]])),
        (ATTACHMENT, codes::sample(ImageFormat::Png)),
    ] {
        for _ in 0..150 {
            let mut file: Vec<u8> = sample.clone();
            for _ in 0..rng.usize(1..4) {
                let at = rng.usize(..file.len());
                file[at] = rng.choice([rng.clone().u8(..), sample[at / 2]]).unwrap();
            }
            let error = read(&file).err().map(|error| error.to_string()).unwrap_or_default();
            assert!(!error.contains("its reader gave up"), "{}", file.escape_ascii());
        }
    }
}
