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
fn by_meaning() {
    picks("es-AR", &["Sí", "No"], "dale => a \n nop => b \n no sé => \n sí, pero eran 500 =>");
    picks("es-AR", &["Jueves 11/3", "Viernes 12/3"], "mañana => a \n el viernes => b \n hoy =>");
}
