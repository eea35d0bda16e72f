use cauce_locale::Language;

/// What a call says in words of its own. The Spanish suits both "tú" and "vos".
pub(crate) struct Phrases {
    pub greeting: &'static str,
    pub cue: &'static str,
    pub pardon: &'static str,
    pub still_there: &'static str,
    pub anything_else: &'static str,
    pub no_answer: &'static str,
    pub goodbye: &'static str,
    pub time_is_up: &'static str,
    pub trouble: &'static str,
    pub call_again: &'static str,
    pub nobody_free: &'static str,
}

impl Phrases {
    pub fn of(language: Language) -> &'static Self {
        match language {
            Language::Spanish => &Self {
                greeting: "Hola, ¿en qué puedo ayudarte?",
                cue: "Un momento, por favor.",
                pardon: "Perdón, no te entendí. ¿Me lo repetirías?",
                still_there: "¿Estás ahí?",
                anything_else: "¿Te ayudo con algo más?",
                no_answer: "No tengo ese dato.",
                goodbye: "Gracias por llamar. Hasta luego.",
                time_is_up: "Se terminó el tiempo de esta llamada. Hasta luego.",
                trouble: "Perdón, tenemos un problema técnico.",
                call_again: "Te pido que vuelvas a llamar en unos minutos.",
                nobody_free: "Ahora no hay nadie disponible. Dejé anotado tu caso para el equipo.",
            },
            Language::English => &Self {
                greeting: "Hello, how can I help you?",
                cue: "One moment, please.",
                pardon: "Sorry, I didn't catch that. Could you say it again?",
                still_there: "Are you still there?",
                anything_else: "Can I help with anything else?",
                no_answer: "I don't have that information.",
                goodbye: "Thank you for calling. Goodbye.",
                time_is_up: "We've run out of time for this call. Goodbye.",
                trouble: "Sorry, we have a technical problem.",
                call_again: "Please call again in a few minutes.",
                nobody_free: "Nobody is available right now. I've noted your case for the team.",
            },
            Language::Portuguese => &Self {
                greeting: "Olá, como posso ajudar?",
                cue: "Um momento, por favor.",
                pardon: "Desculpe, não entendi. Pode repetir?",
                still_there: "Você ainda está aí?",
                anything_else: "Posso ajudar com mais alguma coisa?",
                no_answer: "Não tenho essa informação.",
                goodbye: "Agradecemos a ligação. Até logo.",
                time_is_up: "O tempo desta ligação terminou. Até logo.",
                trouble: "Desculpe, estamos com um problema técnico.",
                call_again: "Por favor, ligue de novo em alguns minutos.",
                nobody_free: "Não há ninguém disponível agora. Anotei seu caso para a equipe.",
            },
        }
    }
}
