//! Whole messages against several variables.

use cauce_language::{Awaited, Kind, Slot, read};

use crate::{check, context, slot};

/// Each row expects the act, the values read, and `bare` if no model is needed.
#[track_caller]
fn hears(locale: &str, slots: &[Slot], awaited: Option<&str>, table: &str) {
    let awaited = awaited.map(|name| slots.iter().position(|slot| slot.name == name).unwrap());
    check(table, |text| {
        let heard =
            read(text, slots, awaited.map(|slot| Awaited { slot, choices: &[] }), context(locale));
        let mut words = vec![format!("{:?}", heard.act)];
        words.extend(heard.values.iter().map(|(at, value)| format!("{}={value}", slots[*at].name)));
        words.extend(heard.bare.then(|| "bare".to_owned()));
        words.join(" ").replace('"', "")
    });
}

fn payment() -> [Slot<'static>; 5] {
    [
        slot("dni", Kind::Document),
        slot("monto", Kind::Number),
        slot("fecha", Kind::Date),
        slot("email", Kind::Email),
        slot("ok", Kind::Boolean),
    ]
}

#[test]
fn what_is_not_awaited_must_be_named_or_unmistakable() {
    let table = "
        dni 30111222, pagué $15.000 el 3/3/2027 => Answer dni=30111222 monto=15000 fecha=2027-03-03
        20-36647595-1 => Answer dni=20-36647595-1
        escribime a ana@example.com => Answer email=ana@example.com
        el monto es 4500 => Answer monto=4500
        pagué 15000000 => Answer
        hoy no me anda => Answer
        sí => Answer";
    hears("es-AR", &payment(), None, table);
    let table = "
        hola\\nno tengo internet\\n30111222 => Answer dni=30111222
        me cobraron 1500000 => Answer
        no anda desde el 10032027 => Answer
        1155550100 => Answer";
    hears("es-AR", &[slot("dni", Kind::Document)], None, table);
}

#[test]
fn a_word_after_a_number_is_its_unit_only_if_the_variable_counts_it() {
    let table = "
        importe; El importe que se cobró dos veces; me cobraron dos veces =>
        cargo; Lo que se cobró dos veces; me cobraron 3 veces =>
        importe; El importe de las facturas; son 3 facturas =>
        monto_facturas; ; son 3 facturas =>
        factura; Número de la factura vencida; tengo 2 facturas =>
        orderNumber; ; I made 2 orders =>
        piso; Para ir en horas de oficina; hace 2 horas que no anda =>
        n; Las veces que reinició el módem; tengo 2 módems =>
        n; Las veces que reinició el módem; lo reinicié 3 veces => 3
        n; Cuántos equipos se reiniciaron dos veces; tengo 3 equipos => 3
        n; Cuántos equipos se reiniciaron dos veces; los reinicié 2 veces =>
        n; Número de cuotas; en 3 cuotas => 3
        n; La velocidad del plan, en megas; tengo 300 megas => 300
        n; How many people are travelling; we are 3 people => 3
        guestCount; ; for 3 guests => 3
        demora_dias; ; tardó 1 día => 1
        n; Los dólares que compra; quiero 200 dólares => 200";
    check(table, |row| {
        let [name, description, text] = row.split(';').map(str::trim).collect::<Vec<_>>()[..]
        else {
            panic!("{row}")
        };
        let slots = [Slot { description, ..slot(name, Kind::Number) }];
        let values = read(text, &slots, None, context("es-AR")).values;
        values.iter().map(|(_, value)| value.to_string()).collect()
    });
}

#[test]
fn the_awaited_value_alone_needs_no_model() {
    let table = "
        36647595 => Answer dni=36647595 bare
        hola, mi dni es 36647595 gracias => Answer dni=36647595 bare
        36647595 y además me mudé => Answer dni=36647595
        36647595, ¿cuánto debo? => Question dni=36647595
        ¿para qué lo necesitan? => Question
        hola?? => Answer
        mi teléfono es 1155550100 => Answer";
    hears("es-AR", &payment(), Some("dni"), table);
}

#[test]
fn an_amount_is_told_from_the_figures_around_it() {
    let table = "
        pagué 5000 hace dos días => Answer monto=5000
        fueron 5000 a las 3 de la tarde => Answer monto=5000
        $5000 por la factura 81 => Answer monto=5000
        5000 y no 500 => Answer monto=5000
        en 3 cuotas => Answer";
    hears("es-AR", &payment(), Some("monto"), table);
}

#[test]
fn a_correction_confirms_nothing() {
    let slots = payment().map(|slot| Slot { filled: matches!(slot.name, "dni" | "monto"), ..slot });
    let table = "
        sí => Answer ok=true bare
        sí, pero eran 51000 => Correct monto=51000
        no, eran 51 mil => Correct monto=51000
        no, mi DNI es 30111223 => Correct dni=30111223
        sí, lo pagué hace 2 días => Answer ok=true";
    hears("es-AR", &slots, Some("ok"), table);
}

#[test]
fn requests_for_a_person_or_to_stop() {
    let table = "
        quiero hablar con una persona => Human
        OPERADOR => Human
        esto no sirve, pasame con alguien => Human
        ¿me puede atender un humano? => Human
        necesito que me comuniquen con un asesor => Human
        hay alguna persona con la que pueda hablar? => Human
        can I speak to a real person please => Human
        quero falar com um atendente => Human
        no quiero hablar con un operador => Answer
        ayer hablé con un operador => Answer
        el titular es otra persona => Answer
        cancelar => Abandon
        dejá, no importa => Abandon
        mejor lo dejo para después => Abandon
        ya no me interesa => Abandon
        never mind => Abandon
        deixa pra lá => Abandon
        ya no, gracias => Abandon
        no, ya no => Abandon
        ya no lo necesito => Abandon
        not anymore, thanks => Abandon
        não precisa mais => Abandon
        no, gracias => Answer
        ya no lo tengo => Answer
        ya no, ahora es 30111222 => Answer dni=30111222
        quiero cancelar mi deuda => Answer
        no quiero cancelar => Answer";
    hears("es-AR", &payment(), Some("dni"), table);
    hears("es-AR", &[slot("n", Kind::Number)], Some("n"), "una persona => Answer n=1");
    hears("es-AR", &payment(), Some("ok"), "ya no, gracias => Answer ok=false");
    hears("es-AR", &payment(), None, "ya no => Answer");
}

#[test]
fn awaited_text_takes_everything_but_a_plain_request() {
    let table = "
        se corta, ¿será el módem? => Answer motivo=se corta, ¿será el módem?
        quiero cancelar el servicio => Answer motivo=quiero cancelar el servicio
        ya no me interesa => Answer motivo=ya no me interesa
        cancelar => Abandon
        quiero un humano => Human";
    hears("es-AR", &[slot("motivo", Kind::Text)], Some("motivo"), table);
}

#[test]
fn variables_of_one_type_are_told_apart_by_name() {
    let slots =
        [slot("adultos", Kind::Number), slot("niños", Kind::Number), slot("nombre", Kind::Text)];
    let table = "
        2 adultos y 3 niños => Answer adultos=2 niños=3
        adultos 2 niños 3 => Answer adultos=2 niños=3
        adultos: 2, niños: 3 => Answer adultos=2 niños=3
        me llamo Ana Paz y somos 2 => Answer adultos=2 nombre=Ana Paz";
    hears("es-AR", &slots, Some("adultos"), table);
}
