//! QR and PDF417. Both correct their own errors, so one reading is enough to trust.

use image::GrayImage;
use rxing::common::HybridBinarizer;
use rxing::multi::MultipleBarcodeReader;
use rxing::pdf417::PDF417Reader;
use rxing::qrcode::QRCodeReader;
use rxing::qrcode::cpp_port::QrReader;
use rxing::{BarcodeFormat, BinaryBitmap, DecodeHints, Luma8LuminanceSource, RXingResult, Reader};

use crate::read::picture;

/// The libraries need some pixels to work on.
const MIN_SIDE: u32 = 20;
/// Halving stops at this size, and only an image this small is worth enlarging.
const SMALL: usize = 400_000;
/// The retries, which are slow, run on an image no larger than this.
const MEDIUM: usize = 3_500_000;
/// The PDF417 reader follows rows of pixels, so it only bears a few degrees of tilt.
const TILTS: [f32; 4] = [7.0, -7.0, 14.0, -14.0];

pub fn find(mut image: GrayImage) -> Vec<String> {
    // Smaller copies lose the noise, and the stripes of a photographed screen.
    let mut found = read(&image, true);
    while image.len() > MEDIUM {
        image = picture::halved(&image);
        found.extend(read(&image, true));
    }
    let mut smaller = image.clone();
    while smaller.len() > SMALL / 4 {
        smaller = picture::halved(&smaller);
        found.extend(read(&smaller, true));
    }
    if found.is_empty() && image.len() <= SMALL {
        image = picture::transformed(&image, 2.0, 0.0);
        found = read(&image, true);
    }
    for degrees in TILTS {
        if found.is_empty() {
            found = read(&picture::transformed(&image, 1.0, degrees), false);
        }
    }
    if found.is_empty() {
        image::imageops::invert(&mut image);
        found = read(&image, true);
    }
    found
}

fn read(image: &GrayImage, with_qr: bool) -> Vec<String> {
    let (width, height) = image.dimensions();
    let source = Luma8LuminanceSource::new(image.to_vec(), width, height).ok();
    let Some(source) = source.filter(|_| width.min(height) >= MIN_SIDE) else { return Vec::new() };
    let mut bitmap = BinaryBitmap::new(HybridBinarizer::new(source));
    let hints = DecodeHints {
        TryHarder: Some(true),
        PossibleFormats: Some([BarcodeFormat::QR_CODE].into()),
        ..DecodeHints::default()
    };
    let mut results: Vec<RXingResult> = Vec::new();
    if with_qr {
        results = QrReader.decode_multiple_with_hints(&mut bitmap, &hints).unwrap_or_default();
        if results.is_empty() {
            results.extend(QRCodeReader.decode_with_hints(&mut bitmap, &hints));
        }
    }
    // Its search for several codes can loop for ever on an ordinary barcode.
    results.extend(PDF417Reader.decode_with_hints(&mut bitmap, &hints));
    let texts = results.iter().map(|result| result.getText().to_owned());
    texts.filter(|text| !text.is_empty()).collect()
}
