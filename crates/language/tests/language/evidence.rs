use cauce_json::Json;
use cauce_language::{Kind, facts, is_said, unsupported};

use crate::{check, context};

#[track_caller]
fn finds(kind: Kind, value: &str, table: &str) {
    let value = Json::parse(value).unwrap();
    check(table, |text| is_said(kind, value.view(), text, context("es-AR")).to_string());
}

#[test]
fn a_models_value_must_be_in_the_message() {
    let table = "
        soy el 30.111.222 => true
        30 111 222 => true
        cuit 20-30111222-1 => true
        tres cero uno uno uno dos dos dos => true
        301112223 => false
        1.30.111.222 => false
        no me acuerdo el dni => false";
    finds(Kind::Document, r#""30111222""#, table);
    finds(Kind::Document, r#""X1234567L""#, "x-1234567-l => true \n 1234567 => false");
    let table =
        "$15.000 => true \n quince mil => true \n 15k => true \n 150000 => false \n 15 => false";
    finds(Kind::Number, "15000.0", table);
    finds(Kind::Number, "0", "poné mi saldo en cero => true \n son 100 => false");
    let table = "011 15 5555-0100 => true \n 11 5555 0100 => true \n 5555-0100 => false";
    finds(Kind::Phone, r#""+5491155550100""#, table);
    finds(
        Kind::Email,
        r#""ana@example.com""#,
        "ANA@example.com. => true \n mariana@example.com => false",
    );
}

#[test]
fn facts_have_one_form_however_they_are_written() {
    let table = "
        Debés $ 1.234,50 desde el 3 de marzo de 2027. => 1234.5 2027-03-03
        Vence el 15/4, de 09:00 a 18:30 => --04-15 9 18:30
        Pagá en https://www.Example.com/p/A1?x=2. => example.com/p/A1?x=2
        [acá](http://example.com/) o en example.com.ar, o a Ana@example.com => example.com example.com.ar ana@example.com
        Llamá al 0800-555-0100 => 8005550100
        Tarda cinco días y sale veinte mil => 5 20000
        1. Apagalo\\n2) Esperá 30 segundos => 30
        Tenés dos opciones, un momento.Mil gracias =>";
    check(table, |text| {
        let values: Vec<_> =
            facts(text, context("es-AR")).into_iter().map(|fact| fact.value).collect();
        values.join(" ")
    });
}

#[test]
fn an_answer_may_state_only_what_its_sources_hold() {
    let sources = [
        "Atendemos de 9 a 18. El plan cuesta $15.000 y tarda quince días: https://example.com/planes",
        r#"{"saldo": -1234.5, "vence": "2025-04-15T10:30:00Z", "cuotas": [100,200], "tel": "+541155550100", "n": 12345678901234567890123456789012}"#,
        "30.111",
    ];
    let table = "
        Sale 15 mil y tarda 15 días, de 9:00 a 18:00 =>
        Debés $1.234,50, que vencen el 15 de abril a las 10:30 =>
        Vence el 15/04/2025 =>
        Cuotas de 100 y 200, para el 30111 =>
        Llamá al 11 5555-0100 o entrá a example.com/planes =>
        Es el 12345678901234567890123456789012 =>
        Es el 12345678901234567890123456789013 => 12345678901234567890123456789013
        Sale $1.500 => 1.500
        Vence el 16 de abril => 16 de abril
        Vence el 15/04/2027 => 15/04/2027
        Entrá a https://example.com/pagar => https://example.com/pagar
        Entrá a example.com.pagos.net => example.com.pagos.net
        Tarda tres días => tres";
    check(table, |answer| {
        let missing = unsupported(answer, sources, context("es-AR"));
        missing.into_iter().map(|fact| fact.text).collect::<Vec<_>>().join(", ")
    });
}
