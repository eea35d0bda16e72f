use std::io::Cursor;

use cauce_media::decode;
use fastrand::Rng;
use image::{DynamicImage, GrayImage, ImageFormat, Luma, imageops};
use rxing::{BarcodeFormat, MultiFormatWriter, Writer};

use crate::digits;

/// The code as a camera sees it: turned, unevenly lit, grainy and a little soft.
fn photo(text: &str, format: BarcodeFormat, degrees: f32, rng: &mut Rng) -> GrayImage {
    const MODULE: f32 = 3.0;
    let is_linear = !matches!(format, BarcodeFormat::QR_CODE | BarcodeFormat::PDF_417);
    let code = MultiFormatWriter.encode(text, &format, 1, if is_linear { 30 } else { 1 }).unwrap();
    let (width, height) = (code.width() as f32, code.height() as f32);
    let (sine, cosine) = degrees.to_radians().sin_cos();
    let extent =
        |along: f32, across: f32| (along * cosine.abs() + across * sine.abs() + 20.0) * MODULE;
    let (wide, tall) = (extent(width, height), extent(height, width));
    let sharp = GrayImage::from_fn(wide as u32, tall as u32, |column, row| {
        let (x, y) = ((column as f32 - wide / 2.0) / MODULE, (row as f32 - tall / 2.0) / MODULE);
        let (x, y) = (x * cosine - y * sine + width / 2.0, x * sine + y * cosine + height / 2.0);
        let is_ink =
            (0.0..width).contains(&x) && (0.0..height).contains(&y) && code.get(x as u32, y as u32);
        let paper = 230.0 - 70.0 * column as f32 / wide;
        Luma([if is_ink { 40 } else { paper as u8 } + rng.u8(..16)])
    });
    imageops::blur(&sharp, 0.7)
}

fn saved(image: impl Into<DynamicImage>, format: ImageFormat) -> Vec<u8> {
    let mut file = Cursor::new(Vec::new());
    image.into().write_to(&mut file, format).unwrap();
    file.into_inner()
}

fn codes(image: impl Into<DynamicImage>, format: ImageFormat) -> Vec<String> {
    decode(&saved(image, format)).unwrap().codes
}

pub fn sample(format: ImageFormat) -> Vec<u8> {
    saved(GrayImage::from_fn(24, 24, |x, y| Luma([(x * y) as u8])), format)
}

#[test]
fn each_kind_of_code_is_read_from_a_photo() {
    let mut rng = Rng::with_seed(3);
    let mut file_formats = [ImageFormat::Png, ImageFormat::Jpeg, ImageFormat::WebP].iter().cycle();
    for (format, text) in [
        (BarcodeFormat::QR_CODE, format!("https://example.com/pago/{}", digits(&mut rng, 9))),
        (BarcodeFormat::CODE_128, format!("F-{}", digits(&mut rng, 10))),
        (BarcodeFormat::ITF, digits(&mut rng, 14)),
        (BarcodeFormat::EAN_13, "7791234567898".into()),
        (BarcodeFormat::EAN_8, "96385074".into()),
        (BarcodeFormat::PDF_417, format!("{}@PEREZ@ANA", digits(&mut rng, 11))),
    ] {
        let file_format = *file_formats.next().unwrap();
        let degrees = 90.0 * f32::from(rng.u8(..4)) + 20.0 * rng.f32() - 10.0;
        let read = codes(photo(&text, format, degrees, &mut rng), file_format);
        assert_eq!(read, [text], "{format:?} at {degrees}° in {file_format:?}");
    }
}

#[test]
fn a_payment_slip_gives_its_long_code_and_its_qr() {
    let mut rng = Rng::with_seed(4);
    let number = digits(&mut rng, 44);
    let bars = photo(&number, BarcodeFormat::ITF, 2.0, &mut rng);
    let mut slip = GrayImage::from_pixel(bars.width(), 400, Luma([220]));
    imageops::replace(&mut slip, &photo("pago 17", BarcodeFormat::QR_CODE, 2.0, &mut rng), 0, 0);
    imageops::replace(&mut slip, &bars, 0, 200);
    assert_eq!(codes(slip, ImageFormat::Png), ["pago 17", &number]);
}

#[test]
fn a_code_cut_by_the_frame_is_not_read_as_a_shorter_one() {
    let mut rng = Rng::with_seed(5);
    for _ in 0..6 {
        let whole = photo(&digits(&mut rng, 20), BarcodeFormat::ITF, 3.0, &mut rng);
        let kept = whole.width() * rng.u32(40..80) / 100;
        let left = rng.choice([0, whole.width() - kept]).unwrap();
        let part = imageops::crop_imm(&whole, left, 0, kept, whole.height()).to_image();
        assert_eq!(codes(part, ImageFormat::Png), [""; 0]);
    }
}

#[test]
fn bars_that_resemble_a_pdf417_do_not_stall_the_search() {
    let file = include_bytes!("../fixtures/ean-like-pdf417.jpg");
    assert_eq!(decode(file).unwrap().codes, ["7728367154220"]);
}

#[test]
fn noise_and_slivers_hold_no_code() {
    let mut rng = Rng::with_seed(6);
    for (width, height) in [(150, 150), (1, 1), (900, 1), (1, 900)] {
        let noise = GrayImage::from_fn(width, height, |_, _| Luma([rng.u8(..)]));
        assert_eq!(codes(noise, ImageFormat::Png), [""; 0]);
    }
}

#[test]
fn a_huge_image_is_refused_by_its_heading() {
    let mut file = sample(ImageFormat::Jpeg);
    let frame = file.windows(2).position(|marker| marker == [0xFF, 0xC0]).unwrap();
    file[frame + 5..frame + 9].copy_from_slice(&[0x30, 0, 0x30, 0]);
    assert_eq!(decode(&file).unwrap_err().to_string(), "the file has more than 52 megapixels");
}
