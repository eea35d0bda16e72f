use cauce_language::Knowledge;

use crate::check;

const GUIDE: &str = include_str!("../fixtures/guide.md");

fn guide() -> Knowledge {
    Knowledge::new([("guide.md", GUIDE)])
}

fn texts(document: &str) -> Vec<String> {
    let knowledge = Knowledge::new([("notes", document)]);
    knowledge.passages().map(|passage| passage.text.clone()).collect()
}

#[test]
fn a_question_finds_its_passage_or_nothing() {
    let knowledge = guide();
    let table = "
        ¿cuál es el horario de atención? => Ayuda > Horarios de atención
        atienden los SABADOS? => Ayuda > Horarios de atención
        a qué hora abren => Ayuda > Horarios de atención
        cuanto cuesta la instalacion => Ayuda > Instalación
        cuánto tardan en instalar? => Ayuda > Instalación
        precio de la fibra de 300 => Ayuda > Planes > Fibra
        puedo pagar con tarjeta? => Ayuda > Medios de pago
        hola buenas, una consulta: aceptan transferencias? => Ayuda > Medios de pago
        ¿venden celulares? =>
        ¿cuánto cuesta un pasaje a Madrid? =>
        quién ganó el partido del sábado =>
        ¿atienden los feriados? =>
        bueno listo, nada más =>
        hola =>
        =>";
    check(table, |question| {
        let hits = knowledge.search(question, 3, |_| true);
        let best = hits.first().filter(|hit| hit.is_relevant);
        best.map(|hit| hit.passage.heading.clone()).unwrap_or_default()
    });
    assert_eq!(Knowledge::default().search("horario", 3, |_| true), []);
}

#[test]
fn a_file_saved_on_windows_reads_the_same() {
    let saved = format!("\u{feff}{}", GUIDE.replace('\n', " \r\n"));
    assert_eq!(Knowledge::new([("guide.md", saved.as_str())]), guide());
}

#[test]
fn each_question_of_a_plain_list_starts_a_passage() {
    let passages = texts("¿Hay envíos?\nSí, a todo el país.\n¿Y cambios?\n\nHasta 30 días.");
    assert_eq!(passages, ["¿Hay envíos?\nSí, a todo el país.", "¿Y cambios?\n\nHasta 30 días."]);
}

#[test]
fn markdown_structure_is_followed() {
    assert_eq!(texts("---\ntitle: A\n---\nUno\n===\ntexto"), ["texto"]);
    assert_eq!(texts("```\n# comment\n\nls\n```"), ["```\n# comment\n\nls\n```"]);
    assert_eq!(texts("# Cerrado el lunes\n# Envíos\nGratis"), ["Cerrado el lunes", "Gratis"]);
}

#[test]
fn long_text_is_cut_at_sentences_and_loses_nothing() {
    let text = "La señal llega hasta el módem. ".repeat(200);
    let passages = texts(&text);
    assert!(passages.iter().all(|passage| passage.len() <= 900 && passage.ends_with('.')));
    assert_eq!(passages.join(" "), text.trim());
    assert_eq!(texts(&"ñ".repeat(2000)).concat(), "ñ".repeat(2000));
}

#[test]
fn a_long_table_repeats_its_header() {
    let header = "| Zona | Precio |\n| --- | --- |\n";
    let passages = texts(&format!("{header}{}", "| Norte | 100 |\n".repeat(200)));
    assert!(passages.len() > 2 && passages.iter().all(|passage| passage.starts_with(header)));
}

#[test]
fn a_search_keeps_to_the_allowed_documents() {
    let knowledge = Knowledge::new([("a", "Fibra, fibra y más fibra."), ("b", "Fibra o cable.")]);
    let best = |only| knowledge.search("fibra", 1, |name| name == only)[0].passage.source.clone();
    assert_eq!([best("a"), best("b")], ["a", "b"]);
}

#[test]
fn an_updated_index_answers_as_a_new_one() {
    let (cable, fibre) = ("El cable cuesta menos que la fibra.", "La fibra óptica llega mañana.");
    let old = Knowledge::new([("gone", "Fibra y satélite."), ("guide", GUIDE), ("plans", cable)]);
    let updated = old.updated([("added", Some(cable)), ("guide", None), ("plans", Some(fibre))]);
    let new = Knowledge::new([("added", cable), ("guide", GUIDE), ("plans", fibre)]);
    assert!(updated.passages().eq(new.passages()));
    assert_eq!(updated.search("satélite", 9, |_| true), []);
    for question in ["fibra", "cable o satélite", "horario de atención"] {
        let hits = updated.search(question, 9, |_| true);
        assert!(!hits.is_empty(), "{question}");
        assert_eq!(hits, new.search(question, 9, |_| true));
    }
}
