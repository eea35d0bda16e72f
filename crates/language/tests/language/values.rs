//! Each type as people write it when asked. Nothing after `=>` means that the flow asks again.

use cauce_json::Json;
use cauce_language::{Awaited, Kind, Slot, read};
use cauce_pattern::Pattern;

use crate::{check, context, slot};

pub fn answer(slot: Slot, locale: &str, text: &str) -> String {
    let heard = read(text, &[slot], Some(Awaited { slot: 0, choices: &[] }), context(locale));
    let value = heard.values.first().map(|(_, value)| value.to_string());
    value.unwrap_or_default().trim_matches('"').to_owned()
}

#[track_caller]
fn reads(kind: Kind, locale: &str, table: &str) {
    check(table, |text| answer(slot("x", kind), locale, text));
}

#[test]
fn numbers_in_spanish() {
    let table = "
        10,5 => 10.5
        $ 1.234,56 => 1234.56
        15.000 => 15000
        1,234.56 => 1234.56
        10.5 => 10.5
        $15.000.- => 15000
        15 000 => 15000
        15mil => 15000
        15 mil quinientos => 15500
        un millón y medio => 1500000
        medio millón => 500000
        2,5 millones => 2500000
        dos palos => 2000000
        20 lucas => 20000
        veinte y tres => 23
        ventiuno => 21
        dosmil trecientos => 2300
        mil doscientos con cincuenta => 1200.5
        cien pesos con cinco centavos => 100.05
        tres con ciento doce => 3.112
        doce con cero cinco => 12.05
        cien con cinco =>
        menos tres => -3
        más o menos 300 => 300
        ciento uno coma cero cinco => 101.05
        media docena => 6
        docena y media => 18
        tres docenas => 36
        dos mil millones => 2000000000
        un billón => 1000000000000
        somos 4 => 4
        ninguno => 0
        el 15% => 15
        veinte por ciento => 20
        pagué 5000 el 3 de marzo => 5000
        pagué 5000 ayer a las 10:30 => 5000
        hace dos días => 2
        tengo un problema, son 300 => 300
        quiero un reembolso =>
        - 500 => 500
        3️⃣ => 3
        12345678901234567891 => 12345678901234567891
        un momento =>
        una pregunta =>
        mil gracias =>
        3 o 4 =>
        entre 100 y 200 =>
        no son 500 =>
        no son 500, son 600 => 600
        dos decenas => 20
        veinte veinte =>
        mil y pico =>
        2 M =>
        1.2.3 =>
        dos tercios =>
        no sé =>";
    reads(Kind::Number, "es-AR", table);
    reads(Kind::Number, "es-MX", "1,500 => 1500 \n 1.500 => 1.5 \n $1,500.50 mxn => 1500.5");
}

#[test]
fn numbers_in_english_and_portuguese() {
    let table = "
        twenty-one => 21
        a hundred and five => 105
        fifteen hundred => 1500
        twelve hundred thirty four => 1234
        two and a half => 2.5
        one and a half million => 1500000
        half a million => 500000
        half a dozen => 6
        a million => 1000000
        a billion => 1000000000
        point five => 0.5
        zero point two five => 0.25
        five dollars and ten cents => 5.1
        it was $1.2M => 1200000
        -.5 => -0.5
        a hundred and a half => 100.5
        minus 4 => -4
        1e5 =>
        2^5 =>
        one second =>
        three quarters =>
        two hundredths =>
        two and a quarter =>
        3 1/2 =>
        one out of three =>";
    reads(Kind::Number, "en-US", table);
    let table = "
        R$ 1.234,56 => 1234.56
        R$50 => 50
        cento e vinte e três => 123
        dois mil e quinhentos => 2500
        um milhão e meio => 1500000
        meia dúzia => 6
        duas dúzias e meia => 30
        dez reais e cinquenta centavos => 10.5
        três vírgula quatorze => 3.14
        vinte e um mil => 21000
        mil milhões => 1000000000
        um momento =>";
    reads(Kind::Number, "pt-BR", table);
}

#[test]
fn dates_in_spanish() {
    let table = "
        15/3/2027 => 2027-03-15
        15-03-27 => 2027-03-15
        15.03.2027 => 2027-03-15
        15 03 2027 => 2027-03-15
        15032027 => 2027-03-15
        15 / 3 / 2027 => 2027-03-15
        2027-03-15 => 2027-03-15
        2027-03-15T10:00:00Z => 2027-03-15
        3/4 => 2027-04-03
        5/6/85 => 1985-06-05
        el 1ro de abril => 2027-04-01
        el 1.º de junio => 2027-06-01
        1° de mayo => 2027-05-01
        primero de mayo del 2026 => 2026-05-01
        veintiuno de marzo => 2027-03-21
        treinta y uno de marzo => 2027-03-31
        3 de mayo del 85 => 1985-05-03
        tres de mayo de mil novecientos ochenta y cinco => 1985-05-03
        15 de marso => 2027-03-15
        3 de febero de 2027 => 2027-02-03
        marzo 15 => 2027-03-15
        15mar2027 => 2027-03-15
        el 15 del mes de abril => 2027-04-15
        mañana => 2027-03-11
        mañana por la mañana => 2027-03-11
        mañana de mañana => 2027-03-11
        hoy a la tarde => 2027-03-10
        oy => 2027-03-10
        pasado mañana => 2027-03-12
        antes de ayer => 2027-03-08
        el viernes => 2027-03-12
        el viernes a las 10 => 2027-03-12
        el juebes => 2027-03-11
        cuando vienes =>
        el lunes pasado => 2027-03-08
        pagué el lunes => 2027-03-08
        el lunes que viene => 2027-03-15
        el martes de la semana que viene => 2027-03-16
        el viernes 19 => 2027-03-19
        mañana jueves => 2027-03-11
        hoy miércoles => 2027-03-10
        el 15 => 2027-03-15
        el 15 de este mes => 2027-03-15
        el 3 del mes que viene => 2027-04-03
        en 3 días => 2027-03-13
        dentro de dos semanas => 2027-03-24
        hace una semana => 2027-03-03
        a fin de mes => 2027-03-31
        el primer lunes de abril => 2027-04-05
        en navidad de 2027 => 2027-12-25
        mañana no puedo, el viernes => 2027-03-12
        el 15 o el 16 de marzo =>
        15 o 16 de marzo =>
        del 15 al 20 de marzo =>
        lunes o martes =>
        10.1.11.25 =>
        1.2.3 =>
        31/2/2027 =>
        30 de febrero =>
        el lunes 12 de marzo =>
        por la mañana =>
        en el día =>
        de hoy en ocho =>
        en 3 días hábiles =>
        la semana que viene =>
        mañana o pasado =>
        mañana o pasado mañana =>
        el lunes o el martes =>
        mañana o sea el jueves => 2027-03-11
        marzo de 2027 =>
        mañana no =>";
    reads(Kind::Date, "es-AR", table);
}

#[test]
fn dates_in_english_and_portuguese() {
    let table = "
        3/4/2027 => 2027-03-04
        25/3/2027 => 2027-03-25
        03152027 => 2027-03-15
        March 15th => 2027-03-15
        march the twenty-first => 2027-03-21
        the 2nd of April, 2027 => 2027-04-02
        Mar. 15, '27 => 2027-03-15
        Jan 5 85 => 1985-01-05
        May first nineteen eighty five => 1985-05-01
        Febuary 3 => 2027-02-03
        Fri, Mar 12 => 2027-03-12
        this Friday => 2027-03-12
        next Monday => 2027-03-15
        last Friday => 2027-03-05
        tomorrow at 5pm => 2027-03-11
        tommorow => 2027-03-11
        a week from today => 2027-03-17
        a week from Friday => 2027-03-19
        in a fortnight => 2027-03-24
        three days ago => 2027-03-07
        two Friday later =>
        the day before => 2027-03-09
        on the 15th => 2027-03-15
        on the fifteenth => 2027-03-15
        the 15th of next month => 2027-04-15
        the last day of March => 2027-03-31
        Thanksgiving 2027 => 2027-11-25
        black friday 2027 => 2027-11-26
        independence day 2027 => 2027-07-04
        I sat down =>
        I may be late =>
        next Friday =>
        the Friday after next =>
        5 business days from today =>
        every Monday =>
        March 15-17 =>";
    reads(Kind::Date, "en-US", table);
    reads(Kind::Date, "en-GB", "3/4/2027 => 2027-04-03");
    let table = "
        15/03/2027 => 2027-03-15
        dia 15 => 2027-03-15
        1º de maio => 2027-05-01
        vinte e um de março => 2027-03-21
        dez de dezembro de 2026 => 2026-12-10
        amanhã de manhã => 2027-03-11
        depois de amanhã => 2027-03-12
        hj => 2027-03-10
        na sexta-feira => 2027-03-12
        sexta que vem => 2027-03-12
        segunda passada => 2027-03-08
        terça da semana que vem => 2027-03-16
        terça na próxima semana => 2027-03-16
        daqui a três dias => 2027-03-13
        há duas semanas => 2027-02-24
        maio vinte nove =>
        quero a segunda via =>";
    reads(Kind::Date, "pt-BR", table);
}

#[test]
fn documents() {
    let table = "
        36647595 => 36647595
        mi dni es 36.647.595. => 36.647.595
        dni36647595 => 36647595
        20-36647595-1 => 20-36647595-1
        36 647 595 => 36 647 595
        012345678 => 012345678
        12.345.678-K => 12.345.678-K
        X1234567L => X1234567L
        cpf 123.456.789-09 => 123.456.789-09
        tres seis seis cuatro siete cinco nueve cinco => 36647595
        treinta millones ciento once mil doscientos veintidós => 30111222
        pagué $51000 y mi dni es 30111222 => 30111222
        30111222 o 30111223 =>
        1234 =>
        el 10/03/2027 =>
        $ 150000 =>
        no lo tengo =>";
    reads(Kind::Document, "es-AR", table);
}

#[test]
fn a_pattern_picks_the_form_that_is_stored() {
    let eight_digits = Pattern::new(r"^\d{8}$").unwrap();
    let id = Slot { pattern: Some(&eight_digits), ..slot("dni", Kind::Document) };
    check("36.647.595 => 36647595 \n 6647595 =>", |text| answer(id, "es-AR", text));
    let code = Pattern::new(r"PED-\d+").unwrap();
    let order = Slot { pattern: Some(&code), ..slot("pedido", Kind::Text) };
    check("es el PED-42, creo => PED-42 \n PED-1 o PED-2 =>", |text| answer(order, "es-AR", text));
}

#[test]
fn emails() {
    let table = "
        Ana.Paz@Example.COM => ana.paz@example.com
        es ana+casa@example.com.ar. => ana+casa@example.com.ar
        <ana_84@example.com> => ana_84@example.com
        mail:ana@example.com => ana@example.com
        ana @ example.com => ana@example.com
        ana punto paz arroba example punto com => ana.paz@example.com
        ana@example =>
        ana#1@example.com =>
        ana@@example.com =>
        ana@example.com o paz@example.com =>";
    reads(Kind::Email, "es-AR", table);
}

#[test]
fn phones() {
    let table = "
        11 5555-0100 => +541155550100
        (011) 15-5555-0100 => +5491155550100
        0351 15 555 0100 => +5493515550100
        5491155550100 => +5491155550100
        +34 612 34 56 78 => +34612345678
        0034612345678 => +34612345678
        +49 (0)30 901820 => +4930901820
        +39 02 3661 8300 => +390236618300
        +44 (0)20 7946 0958 => +442079460958
        uno uno cinco cinco cinco cinco cero uno cero cero => +541155550100
        llamame al 1155550100 después de las 5 => +541155550100
        15 5555 0100 =>
        5555-0100 =>
        30111222 =>";
    reads(Kind::Phone, "es-AR", table);
    reads(
        Kind::Phone,
        "es-MX",
        "+52 1 55 5555 0100 => +525555550100 \n 044 55 5555 0100 => +525555550100",
    );
    let table = "
        (11) 95555-0100 => +5511955550100
        11 8555-0100 => +5511985550100
        0 21 11 95555-0100 => +5511955550100
        0 21 11 3555-0100 => +551135550100";
    reads(Kind::Phone, "pt-BR", table);
    let table = "
        (415) 555-0100 => +14155550100
        415.555.0100 ext. 12 => +14155550100
        415/555-0100 => +14155550100
        011 44 20 7946 0958 => +442079460958
        555-0100 =>";
    reads(Kind::Phone, "en-US", table);
}

#[test]
fn yes_and_no() {
    let table = "
        sí => true
        Siii!! => true
        dale => true
        si, por favor => true
        si ya lo reinicié y sigue igual => true
        claro que sí => true
        ok gracias => true
        👍🏽 => true
        no hay problema => true
        está perfecto => true
        nop => false
        no gracias => false
        no, está mal => false
        claro que no => false
        todavía no => false
        creo que no => false
        no es correcto => false
        no quiero => false
        👎 => false
        no sé =>
        tal vez =>
        sí y no =>
        si me cobran de más no pago =>
        no tengo internet =>
        quise pagar con la tarjeta nueva pero no funciona =>
        decime si llegó o no =>
        sí, pero eran 51000 =>
        ¿sí? =>
        hola =>";
    reads(Kind::Boolean, "es-AR", table);
    let table = "
        Yep => true
        sure thing => true
        that's right => true
        yes it is => true
        that is correct, thanks => true
        that would be great => true
        nope => false
        no I didn't => false
        no that's wrong => false
        absolutely not => false
        I don't think so => false
        that's not right => false
        not sure =>
        no internet since Monday =>";
    reads(Kind::Boolean, "en-US", table);
    let table = "
        sim => true
        pode ser => true
        isso mesmo => true
        não => false
        não, obrigado => false
        acho que não => false
        não sei =>
        no banco =>";
    reads(Kind::Boolean, "pt-BR", table);
}

#[test]
fn a_value_from_elsewhere_passes_the_same_check() {
    let accepts = |kind, table| {
        check(table, |json| {
            let value = Json::parse(json).unwrap();
            let stored = slot("x", kind).accept(value.view(), context("es-AR"));
            stored.map(|stored| stored.to_string()).unwrap_or_default()
        });
    };
    accepts(Kind::Number, "1.500 => 1.5 \n \"1.500\" => 1500 \n \"mucho\" => \n true =>");
    accepts(Kind::Document, "30111222 => \"30111222\" \n \"123\" => \n -3011122 => \n null =>");
    accepts(Kind::Date, "\"2027-03-04\" => \"2027-03-04\" \n \"2027-02-30\" =>");
    accepts(Kind::Phone, "\"5491155550100\" => \"+5491155550100\" \n \"AR.1349120865530274\" =>");
    accepts(Kind::Boolean, "false => false \n \"sí\" => true \n 1 =>");
    accepts(Kind::Text, "\" Ana \" => \"Ana\" \n \" \" => \n 12 =>");
}

#[test]
fn the_values_of_one_message_share_a_pattern_s_work() {
    let slow = Pattern::new(r"^(?:(\d+)+\1x|7)$").unwrap();
    let slot = Slot { pattern: Some(&slow), ..slot("x", Kind::Number) };
    assert_eq!(answer(slot, "es-AR", "11 o 7"), "7");
    let long = format!("{} o ", "1".repeat(26));
    assert_eq!(answer(slot, "es-AR", &format!("{}7", long.repeat(200))), "");
}

#[test]
fn a_weekday_is_read_only_if_its_week_is_plain() {
    let table = "
        el próximo viernes => 2027-03-12
        el próximo día viernes => 2027-03-12
        el viernes de la semana que entra => 2027-03-19
        el 3 del mes que entra => 2027-04-03
        el día 15 del próximo mes de abril => 2027-04-15
        el primer viernes del próximo mes de abril => 2027-04-02
        este fin de semana el sábado => 2027-03-13
        el otro viernes =>
        el viernes de la otra semana =>
        la otra semana el viernes =>
        el viernes de la última semana de abril =>";
    reads(Kind::Date, "es-MX", table);
    reads(Kind::Date, "en-US", "next Wednesday => 2027-03-17 \n Friday of the third week =>");
}

#[test]
fn full_width_and_arabic_forms_read_as_ascii() {
    let documents =
        "dni ２０－３６６４７５９５－１ => 20-36647595-1 \n ３６　６４７　５９５ => 36 647 595
        Ｘ１２３４５６７Ｌ => X1234567L \n ٣٦٦٤٧٥٩٥ => 36647595";
    reads(Kind::Document, "es-AR", documents);
    reads(Kind::Number, "es-AR", "＄１．５００，５０ => 1500.5");
    reads(Kind::Date, "es-AR", "１５／３／２０２７ => 2027-03-15");
    reads(Kind::Phone, "es-AR", "＋３４ ６１２ ３４５ ６７８ => +34612345678");
    reads(Kind::Email, "es-AR", "ａｎａ１＠ｅｘａｍｐｌｅ．ｃｏｍ => ana1@example.com");
}
