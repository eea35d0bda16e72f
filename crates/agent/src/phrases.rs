use cauce_locale::Language;

/// The few things that the agent says in words of its own.
pub(crate) struct Phrases {
    /// The language's name, for prompts.
    pub language: &'static str,
    pub fallback: &'static str,
    pub no_answer: &'static str,
    pub which_flow: &'static str,
    /// Followed by the flow's name and a question mark.
    pub resume: &'static str,
    pub yes: &'static str,
    pub no: &'static str,
    pub dropped: &'static str,
    pub write_instead: &'static str,
    pub too_long: &'static str,
}

impl Phrases {
    pub fn of(language: Language) -> &'static Self {
        match language {
            Language::Spanish => &Self {
                language: "Spanish",
                fallback: "No tengo una respuesta para eso. ¿Me lo explicarías de otra forma? \
                           También puedo pasarte con una persona.",
                no_answer: "No tengo ese dato.",
                which_flow: "¿Con cuál de estos temas te ayudo?",
                resume: "¿Seguimos con lo anterior: ",
                yes: "Sí",
                no: "No",
                dropped: "De acuerdo, lo dejamos así.",
                write_instead: "No pude escuchar el audio. ¿Me lo escribirías?",
                too_long: "El mensaje es demasiado largo. ¿Me lo resumirías?",
            },
            Language::English => &Self {
                language: "English",
                fallback: "I don't have an answer for that. Could you put it another way? \
                           I can also pass you to a person.",
                no_answer: "I don't have that information.",
                which_flow: "Which of these can I help you with?",
                resume: "Shall we go back to this: ",
                yes: "Yes",
                no: "No",
                dropped: "All right, we'll leave it there.",
                write_instead: "I couldn't listen to the audio. Could you type it?",
                too_long: "That message is too long. Could you shorten it?",
            },
            Language::Portuguese => &Self {
                language: "Portuguese",
                fallback: "Não tenho uma resposta para isso. Pode explicar de outro jeito? \
                           Também posso passar você para uma pessoa.",
                no_answer: "Não tenho essa informação.",
                which_flow: "Com qual destes assuntos posso ajudar?",
                resume: "Continuamos com o assunto anterior: ",
                yes: "Sim",
                no: "Não",
                dropped: "Tudo bem, ficamos por aqui.",
                write_instead: "Não consegui ouvir o áudio. Pode escrever?",
                too_long: "A mensagem é longa demais. Pode resumir?",
            },
        }
    }
}
