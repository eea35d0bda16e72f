//! What makes two words the same for routing and search: a stem, or a meaning.

use std::sync::LazyLock;

use rustc_hash::FxHashMap;

use crate::message::Phrases;

/// Inflections of the three languages, longest first.
#[rustfmt::skip]
const ENDINGS: Phrases = &[
    "amiento", "imiento", "acione", "amento", "imento", "acion", "ation", "iendo", "ieron", "acao",
    "acoe", "ando", "endo", "aron", "aram", "arme", "arlo", "arla", "arse", "ment", "amo", "emo",
    "imo", "ado", "ada", "ido", "ida", "ing", "ar", "er", "ir", "an", "en", "am", "em", "ed", "ou",
    "ei", "ie", "ia", "io", "a", "e", "i", "o", "y",
];

/// Words that customers of any business use for one thing. No stem may be in two lines.
const SYNONYMS: Phrases = &[
    "pagar abonar pay paid",
    "cobrar debitar cargo charge debited",
    "factura boleta fatura invoice bill",
    "comprobante comprovante receipt",
    "deuda debo adeudo divida devo debt owe",
    "precio valor cuesta costo tarifa arancel preco custa price fee",
    "dinero plata dinheiro grana money cash funds",
    "reembolso reintegro devolucion devolver devuelvan estorno devolucao refund reimburse",
    "descuento promocion promo oferta cupon desconto promocao cupom discount coupon",
    "duplicado doble repetido dobro twice duplicate double",
    "comprar contratar adquirir buy bought purchase",
    "pedido paquete encomienda pacote encomenda order package parcel",
    "envio enviar mandar entrega despacho frete send sent shipping shipment delivery",
    "llegar recibir chegar receber arrive receive",
    "rastrear seguimiento rastreio track",
    "cancelar anular baja eliminar borrar suprimir excluir cancel delete remove unsubscribe",
    "cambiar modificar actualizar trocar alterar atualizar change modify update",
    "mudanza trasladar mudanca move relocate",
    "direccion domicilio endereco address",
    "clave contraseña senha password passcode",
    "olvidar esquecer forgot forget forgotten",
    "perder extraviar lost lose misplaced",
    "robar hurto roubar stolen stole theft",
    "bloquear suspender congelar block suspend freeze frozen lock",
    "activar habilitar ativar activate enable",
    "rechazar denegar recusar declined rejected denied refused",
    "problema inconveniente falla error erro problem issue trouble fault",
    "roto rompio dañado averiado quebrado danificado defeito broken broke damaged",
    "arreglar reparar solucionar consertar repair fix",
    "funciona anda work",
    "lento lentitud devagar slow",
    "demora tardar retraso atraso delay",
    "internet wifi conexion conexao connection",
    "telefono celular movil telefone phone mobile",
    "email mail correo",
    "turno cita reservar agendar appointment booking reservation",
    "horario hora abren abierto cierran aberto hours",
    "sucursal tienda oficina loja store shop branch",
    "reclamo queja reclamacao queixa complaint complain",
    "extraer retirar sacar saque withdraw withdrawal",
    "aumentar subir ampliar increase raise",
    "maximo limite tope maximum max",
    "viaje extranjero viagem viajar travel trip abroad overseas",
];

/// How people open and close a request, whatever it is about.
#[rustfmt::skip]
pub const FILLERS: Phrases = &[
    "hola", "buen", "buenas", "buenos", "tardes", "noches", "gracias", "muchas", "favor", "porfa",
    "saludos", "disculpen", "escribo", "llamaba", "avisar", "consulta", "pregunta", "ayer", "anoche",
    "hi", "hello", "hey", "thanks", "thank", "please", "wondering", "question", "yesterday",
    "oi", "ola", "bom", "boa", "obrigado", "obrigada", "duvida", "pergunta", "ontem",
];

pub fn is_filler(word: &str) -> bool {
    FILLERS.contains(&word)
}

struct Thesaurus {
    lines: Vec<Vec<String>>,
    line_of: FxHashMap<String, usize>,
}

static THESAURUS: LazyLock<Thesaurus> = LazyLock::new(|| {
    let lines: Vec<Vec<_>> =
        SYNONYMS.iter().map(|line| line.split(' ').map(stem).collect()).collect();
    let stems = lines.iter().enumerate();
    let line_of = stems.flat_map(|(at, line)| line.iter().map(move |stem| (stem.clone(), at)));
    Thesaurus { line_of: line_of.collect(), lines }
});

/// A number that this stem shares with its synonyms, if it has any.
pub fn meaning(stem: &str) -> Option<usize> {
    THESAURUS.line_of.get(stem).copied()
}

/// The other stems that mean the same.
pub fn synonyms(stem: &str) -> impl Iterator<Item = &'static str> {
    let line = meaning(stem).and_then(|at| THESAURUS.lines.get(at));
    line.into_iter().flatten().map(String::as_str).filter(move |other| *other != stem)
}

/// What a folded word shares with its plural and conjugations: "pag" for "pagos" and "pagué".
pub fn stem(word: &str) -> String {
    let without = |word, ending| str::strip_suffix(word, ending).filter(|rest| rest.len() >= 3);
    let singular = without(word, "s").filter(|rest| !rest.ends_with('s')).unwrap_or(word);
    let mut likely =
        ENDINGS.iter().filter(|ending| ending.as_bytes().last() == singular.as_bytes().last());
    let root = likely.find_map(|ending| without(singular, *ending)).unwrap_or(singular);
    // "Atienden" is "atender", and some keyboards have no ñ.
    let (mut stem, mut letters) = (String::with_capacity(root.len()), root.chars().peekable());
    while let Some(letter) = letters.next() {
        match letter {
            'i' if letters.peek() == Some(&'e') => {}
            'ñ' => stem.push('n'),
            _ => stem.push(letter),
        }
    }
    // Spelling that only keeps a sound before the ending: "pagué", "cancelled".
    let is_doubled = matches!(stem.as_bytes(), [.., a, b] if a == b && b.is_ascii_alphabetic());
    if stem.len() > 3 && (is_doubled || stem.ends_with("gu")) {
        stem.pop();
    }
    stem
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn no_stem_has_two_meanings() {
        for (at, line) in THESAURUS.lines.iter().enumerate() {
            assert!(line.iter().all(|stem| meaning(stem) == Some(at)), "{line:?}");
        }
    }
}
