use cauce_json::Json;
use cauce_media::read_table;
use fastrand::Rng;

use crate::{digits, refusal, table};

const CLEAN: &str = "cp,localidad,precio\n0750,Ñandubay,15000.50\n1425,Palermo,980.00\n";
const READ: &str =
    r#"[["cp","localidad","precio"],["0750","Ñandubay","15000.50"],["1425","Palermo","980.00"]]"#;

#[test]
fn csv_reads_alike_however_it_was_saved() {
    let local = "cp;localidad;precio\n0750;Ñandubay;15.000,50\n1425;Palermo;980,00\n";
    for text in [
        CLEAN.to_owned(),
        local.to_owned(),
        CLEAN.replace(',', "\t"),
        CLEAN.replace(',', " | "),
        CLEAN.replace('\n', "\r\n"),
        CLEAN.replace('\n', "\r"),
        CLEAN.replace('\n', ",,\n,,,,\n"),
        CLEAN.replace("15000.50", "\"15,000.50\""),
        CLEAN.replace("0750", "=\"0750\""),
        CLEAN.replace("0750", "'0750"),
        CLEAN.replace("1425", "cp,localidad,precio\n1425"),
        format!("\u{FEFF}{CLEAN}"),
        format!("```csv\n{CLEAN}```\n"),
        format!("sep=;\n{local}"),
        format!("Cobertura, enero de 2027\n\n{local}"),
        format!("Cobertura;;\nExportado:;04/01/2027;\n{local}"),
    ] {
        assert_eq!(table(&text), READ, "{text}");
    }
}

#[test]
fn windows_encodings_are_read() {
    assert_eq!(table(encoding_rs::WINDOWS_1252.encode(CLEAN).0), READ);
    let with_mark = format!("\u{FEFF}{CLEAN}");
    assert_eq!(
        table(with_mark.encode_utf16().flat_map(u16::to_le_bytes).collect::<Vec<_>>()),
        READ
    );
}

#[test]
fn other_values_settle_an_ambiguous_one() {
    assert_eq!(table("a;b\nx;1.500\ny;2,5"), r#"[["a","b"],["x","1500"],["y","2.5"]]"#);
    assert_eq!(table("a,b\nx,1.500\ny,2.5"), r#"[["a","b"],["x","1.500"],["y","2.5"]]"#);
    assert_eq!(table("a\n01/02/2027\n13/02/2027"), r#"[["a"],["2027-02-01"],["2027-02-13"]]"#);
    assert_eq!(table("a\n01/02/2027\n02/13/2027"), r#"[["a"],["2027-01-02"],["2027-02-13"]]"#);
}

#[test]
fn what_only_looks_like_a_number_is_kept() {
    assert_eq!(
        table("phone,ip,cbu\n11 456 789,10.100.200.250,0170099220000067797370"),
        r#"[["phone","ip","cbu"],["11 456 789","10.100.200.250","0170099220000067797370"]]"#
    );
}

#[test]
fn headings_become_names_that_a_path_can_hold() {
    assert_eq!(table("Código postal,,Precio (con IVA)\na,b,c\nd,e,f"), {
        r#"[["Código_postal","column_2","Precio_con_IVA"],["a","b","c"],["d","e","f"]]"#
    });
}

#[test]
fn json_keeps_its_types_and_digits_in_each_layout() {
    let (first, second) = (r#"{"id":"007","n":1234567890123456789012}"#, r#"{"ok":true,"id":"8"}"#);
    for text in [
        format!("[{first},{second}]"),
        format!("\u{FEFF}{{\"total\":2,\r\n\"items\":[{first},\r\n{second}]}}"),
        format!("{first}\n\n{second}\n"),
    ] {
        let read = r#"[["id","n","ok"],["007",1234567890123456789012,null],["8",null,true]]"#;
        assert_eq!(table(&text), read, "{text}");
    }
}

#[test]
fn a_refusal_names_its_line_and_cause() {
    for (text, start) in [
        ("a;b\nx;1.500", "line 2: `1.500` could be 1.5 or 1500"),
        ("a;b\n\nx;01/02/2027", "line 3: `01/02/2027` could be 2027-01-02 or 2027-02-01"),
        ("a;b\nx;2,03665E+10", "line 2: `2,03665E+10` is a long number"),
        ("a,b\nx,y\nx,\"y\nz,w\n", "line 3: a quote opens a value and never closes it"),
        ("a,b\nx,y\nx,y,z\nx,y", "line 3: `z` is past the last column"),
        ("año,Año\nx,y", "line 1: two columns are named `Año`"),
        ("0750,x\n1425,y", "line 1: `0750` is a value, not a column's name"),
        ("[{\"a\":1},\n2]", "line 2: a row must be an object"),
        ("[{\"a\":1},\n{\"a\":}]", "line 2: "),
        ("<html><table>", "the file is not a table"),
        (" \n", "the table is empty"),
    ] {
        assert!(refusal(text).starts_with(start), "{text}: {}", refusal(text));
    }
}

#[test]
fn a_table_past_a_limit_is_refused() {
    assert_eq!(refusal("a,".repeat(257)), "the file has more than 256 columns");
    assert_eq!(
        refusal(format!("a\n{}", "b\n".repeat(250_001))),
        "the file has more than 250000 rows"
    );
    assert_eq!(refusal(vec![b'a'; (25 << 20) + 1]), "the file is larger than 25 MB");
}

#[test]
fn any_rows_survive_any_dialect() {
    let mut rng = Rng::with_seed(1);
    for _ in 0..300 {
        let separator = rng.choice(*b",;\t|").unwrap();
        let (group, decimal) = rng.choice([(".", ","), (",", "."), ("", ","), ("", ".")]).unwrap();
        let mut writer = csv::WriterBuilder::new().delimiter(separator).from_writer(Vec::new());
        writer.write_record(["id", "note", "amount"]).unwrap();
        let mut rows = Vec::new();
        for _ in 0..rng.usize(1..8) {
            let length = rng.usize(1..25);
            let id = digits(&mut rng, length);
            let pieces = [",", ";", "\t", "|", "\"", "\n", " ", "ñ", "€", "x"];
            let note: String = (0..rng.usize(..6)).filter_map(|_| rng.choice(pieces)).collect();
            let note = format!("a{note}z");
            let (high, low, cents) = (rng.u32(1..999), digits(&mut rng, 3), digits(&mut rng, 2));
            let amount = format!("{high}{group}{low}{decimal}{cents}");
            writer.write_record([&id, &note, &amount]).unwrap();
            rows.push(Json::of(&[id, note, format!("{high}{low}.{cents}")]));
        }
        let text = String::from_utf8(writer.into_inner().unwrap()).unwrap();
        let encoding = rng.choice([encoding_rs::UTF_8, encoding_rs::WINDOWS_1252]).unwrap();
        assert_eq!(
            read_table(&encoding.encode(&text).0).map(|table| table.rows),
            Ok(rows),
            "{text}"
        );
    }
}
