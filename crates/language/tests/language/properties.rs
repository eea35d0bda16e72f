//! Seeded tests over generated messages.

use cauce_json::Json;
use cauce_language::{Awaited, Choice, Context, Kind, Knowledge, Slot, is_said, read, unsupported};
use cauce_locale::Locale;
use fastrand::Rng;
use jiff::{ToSpan, civil::date};

use crate::{context, router::router, slot, values::answer};

struct Spelling {
    locale: &'static str,
    /// From zero up to where tens and units become two words.
    small: &'static str,
    tens: &'static str,
    hundreds: &'static str,
    after_tens: &'static str,
    after_hundreds: &'static str,
    /// A hundred, a thousand, thousands, a million and millions.
    round: [&'static str; 5],
}

const SPELLINGS: [Spelling; 3] = [
    Spelling {
        locale: "es-AR",
        small: "cero,uno,dos,tres,cuatro,cinco,seis,siete,ocho,nueve,diez,once,doce,trece,catorce,\
            quince,dieciséis,diecisiete,dieciocho,diecinueve,veinte,veintiuno,veintidós,\
            veintitrés,veinticuatro,veinticinco,veintiséis,veintisiete,veintiocho,veintinueve",
        tens: ",,,treinta,cuarenta,cincuenta,sesenta,setenta,ochenta,noventa",
        hundreds: ",ciento,doscientos,trescientos,cuatrocientos,quinientos,seiscientos,\
            setecientos,ochocientos,novecientos",
        after_tens: " y ",
        after_hundreds: " ",
        round: ["cien", "mil", "mil", "un millón", "millones"],
    },
    Spelling {
        locale: "en-US",
        small: "zero,one,two,three,four,five,six,seven,eight,nine,ten,eleven,twelve,thirteen,\
            fourteen,fifteen,sixteen,seventeen,eighteen,nineteen",
        tens: ",,twenty,thirty,forty,fifty,sixty,seventy,eighty,ninety",
        hundreds: ",one hundred,two hundred,three hundred,four hundred,five hundred,six hundred,\
            seven hundred,eight hundred,nine hundred",
        after_tens: "-",
        after_hundreds: " and ",
        round: ["one hundred", "one thousand", "thousand", "one million", "million"],
    },
    Spelling {
        locale: "pt-BR",
        small: "zero,um,dois,três,quatro,cinco,seis,sete,oito,nove,dez,onze,doze,treze,catorze,\
            quinze,dezesseis,dezessete,dezoito,dezenove",
        tens: ",,vinte,trinta,quarenta,cinquenta,sessenta,setenta,oitenta,noventa",
        hundreds: ",cento,duzentos,trezentos,quatrocentos,quinhentos,seiscentos,setecentos,\
            oitocentos,novecentos",
        after_tens: " e ",
        after_hundreds: " e ",
        round: ["cem", "mil", "mil", "um milhão", "milhões"],
    },
];

impl Spelling {
    fn spell(&self, number: usize) -> String {
        let nth = |words: &str, index| words.split(',').nth(index).map(String::from);
        let [hundred, thousand, thousands, million, millions] = self.round;
        let (head, joint, rest) = match number {
            _ if let Some(word) = nth(self.small, number) => return word,
            100 => return hundred.into(),
            0..100 => (nth(self.tens, number / 10).unwrap(), self.after_tens, number % 10),
            101..1000 => {
                (nth(self.hundreds, number / 100).unwrap(), self.after_hundreds, number % 100)
            }
            1000..2000 => (thousand.into(), " ", number % 1000),
            2000..1_000_000 => {
                (format!("{} {thousands}", self.spell(number / 1000)), " ", number % 1000)
            }
            1_000_000..2_000_000 => (million.into(), " ", number % 1_000_000),
            _ => {
                (format!("{} {millions}", self.spell(number / 1_000_000)), " ", number % 1_000_000)
            }
        };
        if rest == 0 { head } else { format!("{head}{joint}{}", self.spell(rest)) }
    }
}

#[test]
fn spelled_numbers_read_back() {
    let mut random = Rng::with_seed(1);
    for spelling in &SPELLINGS {
        let large: Vec<_> =
            (0..300).map(|round| random.usize(..10_usize.pow(4 + round % 6))).collect();
        for number in (0..130).chain(large) {
            let text = spelling.spell(number);
            let read = answer(slot("x", Kind::Number), spelling.locale, &text);
            assert_eq!(read, number.to_string(), "{text}");
        }
    }
}

#[test]
fn amounts_read_back_in_every_locale() {
    let mut random = Rng::with_seed(2);
    for locale in Locale::all() {
        for _ in 0..20 {
            let (thousands, units, cents) =
                (random.u32(1..1000), random.u32(..1000), random.u32(1..10));
            let (group, decimal) = (locale.group_mark(), locale.decimal_mark());
            let whole = format!("$ {thousands}{group}{units:03}");
            let read = |text: &str| answer(slot("x", Kind::Number), locale.tag(), text);
            assert_eq!(read(&whole), format!("{thousands}{units:03}"), "{whole}");
            let exact = format!("{whole}{decimal}{cents}0");
            assert_eq!(read(&exact), format!("{thousands}{units:03}.{cents}"), "{exact}");
        }
    }
}

#[test]
fn written_dates_read_back() {
    let mut random = Rng::with_seed(3);
    for spelling in &SPELLINGS {
        let locale = context(spelling.locale).locale;
        for _ in 0..150 {
            let date = date(1980, 1, 1) + random.i32(0..30_000).days();
            let (year, month, day) = (date.year(), date.month(), date.day());
            let name = locale.language().months()[month as usize - 1];
            let (left, right) = if locale.month_first() { (month, day) } else { (day, month) };
            let of = if locale.month_first() { "of" } else { "de" };
            let [said_day, said_year] =
                [day as usize, year as usize].map(|part| spelling.spell(part));
            for text in [
                date.to_string(),
                format!("{left}/{right}/{year}"),
                format!("{left:02}-{right:02}-{:02}", year % 100),
                format!("{name} {day}, {year}"),
                format!("{said_day} {of} {name} {of} {said_year}"),
            ] {
                let read = answer(slot("x", Kind::Date), spelling.locale, &text);
                assert_eq!(read, date.to_string(), "{text}");
            }
        }
    }
}

#[test]
fn a_value_is_found_after_a_long_run_of_near_misses() {
    for piece in ["uno ", "123 ", "1.", "a@"] {
        let text = format!("{} y pagué el 3/4/2027", piece.repeat(1000));
        assert_eq!(answer(slot("x", Kind::Date), "es-AR", &text), "2027-04-03", "{piece}");
    }
}

const PIECES: &str = "0 1 7 15 31 99 000 2027 9999 30111222 1155550100 99999999999999999999999999999 \
    . , - / : + $ @ ( ) ? ¿ ' # | * º % \n \u{301} \u{200b} 👍 ñ İ ß ½ k m y de el no sí pero dni \
    monto un dos mil millones billones medio coma con menos doble arroba punto marzo viernes mañana \
    hace en días años próximo último a the and half hundred point last next from ago easter first \
    dez e meia example.com https:// --- ``` cancelar persona";

fn noise(random: &mut Rng) -> String {
    let pieces: Vec<_> = PIECES.split(' ').collect();
    let piece = |_| [pieces[random.usize(..pieces.len())], ["", " ", " "][random.usize(..3)]];
    (0..12).flat_map(piece).collect::<Vec<_>>()[..random.usize(..24)].concat()
}

const KINDS: [Kind; 7] =
    [Kind::Text, Kind::Number, Kind::Date, Kind::Document, Kind::Email, Kind::Phone, Kind::Boolean];

#[test]
fn whatever_is_read_from_noise_is_valid_and_was_said() {
    let mut random = Rng::with_seed(4);
    let locales: Vec<_> = Locale::all().collect();
    let router = router(&[("a", "dos mil", "el viernes"), ("b", "", "")]);
    for _ in 0..3000 {
        let text = noise(&mut random);
        let today = [date(2027, 3, 10), date(2028, 2, 29), date(9999, 12, 31)][random.usize(..3)];
        let context = Context { locale: locales[random.usize(..locales.len())], today };
        let slots = KINDS.map(|kind| Slot { filled: random.bool(), ..slot("monto", kind) });
        let awaited = Awaited { slot: random.usize(..slots.len()), choices: &[] };
        for (index, value) in read(&text, &slots, Some(awaited), context).values {
            let slot = slots[index];
            assert_eq!(slot.accept(value.view(), context).as_ref(), Some(&value), "{text:?}");
            assert!(is_said(slot.kind, value.view(), &text, context), "{value} in {text:?}");
        }
        let choices = [Choice { label: noise(&mut random), value: Json::from("a") }];
        read(&text, &slots, Some(Awaited { choices: &choices, ..awaited }), context);
        assert_eq!(unsupported(&text, [text.as_str()], context), [], "{text:?}");
        assert!(router.rank(&text).iter().all(|ranked| ranked.score.is_finite()), "{text:?}");
        let knowledge = Knowledge::new([("noise", text.as_str())]);
        assert!(
            knowledge.search(&text, 2, |_| true).iter().all(|hit| hit.score.is_finite()),
            "{text:?}"
        );
    }
}
