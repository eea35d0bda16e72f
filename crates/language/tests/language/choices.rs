use cauce_json::Json;
use cauce_language::{Awaited, Choice, Kind, read};

use crate::{check, context, slot};

/// Each option's value is a letter, from `a` on.
#[track_caller]
fn picks(locale: &str, labels: &[&str], table: &str) {
    let choice = |(label, letter): (&&str, char)| Choice {
        label: label.to_string(),
        value: Json::from(format!("[{letter}]").as_str()),
    };
    let choices: Vec<_> = labels.iter().zip('a'..).map(choice).collect();
    check(table, |text| {
        let awaited = Some(Awaited { slot: 0, choices: &choices });
        let heard = read(text, &[slot("x", Kind::Text)], awaited, context(locale));
        let value = heard.values.first().map(|(_, value)| value.to_string());
        value.unwrap_or_default().replace(['"', '[', ']'], "")
    });
}

#[test]
fn by_number_or_place() {
    let table = "
        2 => b
        2️⃣ => b
        la segunda => b
        opción dos por favor => b
        la 1 => a
        el último => c
        3. Trabajo => c
        casa =>
        4 =>
        0 =>
        1 y 2 =>
        un segundo =>";
    picks("es-AR", &["Casa", "Casa", "Trabajo"], table);
    picks("en-US", &["Home", "Work"], "the second one => b \n #1 => a \n 2nd => b \n one sec =>");
    picks("pt-BR", &["Sexta", "Segunda"], "segunda => b \n a primeira => a");
}

#[test]
fn by_words() {
    let table = "
        TARJETA DE CREDITO => a
        con débito => b
        transferensia => c
        prefiero pagar en efectivo => d
        tarjeta =>
        efectivo no =>
        crédito no =>
        ¿cuánto tarda la transferencia? =>
        cheque =>";
    let labels = ["Tarjeta de crédito", "Tarjeta de débito", "Transferencia", "Efectivo"];
    picks("es-AR", &labels, table);
    let table = "el de 300 => b \n trescientos => b \n fibra 500 =>";
    picks("es-AR", &["Fibra 100", "Fibra 300"], table);
    picks(
        "es-AR",
        &["3 cuotas", "6 cuotas", "12 cuotas"],
        "6 => b \n 3 cuotas => a \n 3 => c \n 2 => b",
    );
}

#[test]
fn a_code_or_a_number_matches_only_a_whole_one() {
    let table = "
        A-7 => a
        la a8 => b
        la de 9000 => b
        15.300 => a
        $15300,5 => a
        2 => b
        A-2 =>
        A-9 =>
        Z-9 =>
        A-15 =>
        factura Z-7 =>
        300 =>
        50 =>
        15.300,70 =>";
    picks("es-AR", &["Factura A-7 $15.300,50", "A-8 $9.000,00"], table);
    let table = "la 4567 => a \n 1-4568 => b \n 0002-4567 => \n FA-104568 =>";
    picks("es-AR", &["0001-00004567", "0001-00004568", "FA-104567"], table);
    let table = "el 11 => a \n 11/03 => a \n a las 16 => b \n 16:30hs => b \n 30 => \n 16:45 =>";
    picks("es-AR", &["Jueves 11/3 10:00", "Viernes 2/4 16:30"], table);
    picks("es-AR", &["Fibra-100", "Fibra 300mb"], "100 => a \n 300 megas => b");
    picks("es-AR", &["1-Ventas", "2-TV"], "ventas => a \n tv => b \n opcion2 => b");
}

#[test]
fn by_meaning() {
    picks("es-AR", &["Sí", "No"], "dale => a \n nop => b \n no sé => \n sí, pero eran 500 =>");
    picks("es-AR", &["Jueves 11/3", "Viernes 12/3"], "mañana => a \n el viernes => b \n hoy =>");
}
