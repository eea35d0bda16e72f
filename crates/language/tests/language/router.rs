use cauce_language::{Confusion, Route, Router, Topic};

use crate::check;

/// A name, when it applies, and examples between bars.
type Flow<'a> = (&'a str, &'a str, &'a str);

#[rustfmt::skip]
const PROVIDER: &[Flow] = &[
    ("sin internet", "El cliente se quedó sin internet o le cortaron el servicio",
     "no tengo internet|se me cortó la conexión|me suspendieron el servicio"),
    ("pagar", "Quiere pagar su factura o pide el link de pago",
     "quiero pagar|pasame el link de pago|cómo pago la factura"),
    ("pago duplicado", "Pagó dos veces la misma factura",
     "pagué dos veces|me cobraron doble|tengo un pago duplicado"),
    ("clave", "Quiere cambiar la clave del wifi",
     "cambiar la clave del wifi|me olvidé la contraseña|quiero otra clave"),
    ("mudanza", "Se muda y quiere trasladar el servicio",
     "me mudo|cambio de domicilio|quiero llevar el servicio a mi casa nueva"),
];

pub fn router(flows: &[Flow]) -> Router {
    let examples: Vec<Vec<_>> =
        flows.iter().map(|flow| flow.2.split('|').map(String::from).collect()).collect();
    let topics = flows.iter().zip(&examples);
    Router::new(topics.map(|((name, when, _), examples)| Topic { name, when, examples }))
}

#[track_caller]
fn routes(flows: &[Flow], table: &str) {
    let router = router(flows);
    check(table, |message| match router.route(message) {
        Route::None => String::new(),
        Route::One(flow) => flows[flow].0.to_owned(),
        Route::Tie(one, other) => {
            format!("{} or {}", flows[one.min(other)].0, flows[one.max(other)].0)
        }
        Route::Both(first, second) => format!("{} then {}", flows[first].0, flows[second].0),
    });
}

#[test]
fn a_few_examples_are_enough() {
    let table = "
        NO TENGO INTERNET!!! => sin internet
        no tengo intenet => sin internet
        estoy sin conexion => sin internet
        no me anda internet => sin internet
        no funciona el wifi => sin internet
        hola\\nno tengo internet\\n30111222 => sin internet
        Buenas tardes, les escribo porque desde anoche estoy sin internet y trabajo desde casa => sin internet
        necesito abonar la boleta => pagar
        dónde puedo pagar? => pagar
        me debitaron dos veces la factura => pago duplicado
        cómo cambio la contraseña del wifi => clave
        el mes que viene me voy a mudar => mudanza";
    routes(PROVIDER, table);
}

#[test]
fn what_no_flow_covers_goes_to_none() {
    let table = "
        hola =>
        buenas tardes =>
        gracias =>
        no =>
        quiero =>
        30111222 =>
        👍 =>
        =>
        ¿a qué hora abren? =>
        quiero una pizza =>
        no tengo hambre =>
        tengo una consulta =>
        quiero hablar con una persona =>";
    routes(PROVIDER, table);
    routes(&PROVIDER[..1], table);
    routes(&[], table);
}

#[test]
fn two_requests_keep_their_order() {
    let table = "
        no tengo internet y quiero cambiar la clave del wifi => sin internet then clave
        quiero pagar. Además me mudo => pagar then mudanza
        no tengo internet, se cortó la conexión => sin internet
        quiero pagar y no sé cómo => pagar";
    routes(PROVIDER, table);
}

#[test]
fn english_and_portuguese() {
    let flows = [
        ("order", "The customer asks where their order is", "where is my order|track my package"),
        ("refund", "The customer wants their money back", "I want a refund|return an item"),
    ];
    let table = "
        my parcel hasn't arrived => order
        can I get refunded? => refund
        where is your shop =>";
    routes(&flows, table);
    let flows = [
        ("boleto", "Pede a segunda via do boleto", "segunda via|preciso do boleto"),
        ("cancelar", "Quer cancelar o plano", "quero cancelar|cancelamento da assinatura"),
    ];
    routes(&flows, "manda a fatura => boleto \n como cancelo meu plano => cancelar \n bom dia =>");
}

#[test]
fn a_flow_needs_only_its_description_and_may_be_a_greeting() {
    let flows = [
        ("turno", "Quiere reservar un turno con el técnico", ""),
        ("saludo", "Saluda", "hola|buenas"),
    ];
    routes(
        &flows,
        "necesito un turno => turno \n holaaa => saludo \n hola, necesito un turno => turno",
    );
}

#[test]
fn flows_that_fit_equally_tie() {
    let flows = [
        ("tv", "Dar de baja la tele", "quiero dar de baja el cable"),
        ("fijo", "Dar de baja el fijo", "quiero dar de baja la línea"),
    ];
    routes(&flows, "quiero dar de baja => tv or fijo \n dar de baja la tele => tv");

    let shared = "quiero dar de baja el servicio|dar de baja";
    let twins =
        [("tv", "Baja", shared), ("fijo", "Baja", shared), ("pago", "Pagar", "quiero pagar")];
    routes(&twins, "quiero dar de baja el servicio => tv or fijo \n quiero pagar => pago");
}

#[test]
fn a_misplaced_example_is_reported() {
    assert_eq!(router(PROVIDER).confusions(), []);
    let mut flows = PROVIDER.to_vec();
    flows[4].2 = "me mudo|necesito el link de pago|cambio de domicilio";
    assert!(router(&flows).confusions().contains(&Confusion { flow: 4, example: 1, with: 1 }));
}

#[test]
fn the_shortlist_holds_the_flow_among_two_hundred() {
    let actions =
        "comprar devolver reparar cambiar alquilar asegurar instalar vender pintar enviar";
    let things = "heladera bicicleta televisor colchón teléfono lámpara guitarra ventana cocina \
        estufa mesa silla cámara impresora mochila reloj puerta cortina parlante horno";
    let names: Vec<_> = (actions.split(' '))
        .flat_map(|action| things.split(' ').map(move |thing| format!("{action} {thing}")))
        .collect();
    let flows: Vec<_> = names.iter().map(|name| ("", name.as_str(), "")).collect();
    let router = router(&flows);
    for (flow, name) in names.iter().enumerate() {
        let message = format!("hola, quisiera {}", name.replace(' ', " mi "));
        assert_eq!(router.rank(&message)[0].flow, flow, "{message}");
        assert_eq!(router.route(&message), Route::One(flow), "{message}");
    }
}
