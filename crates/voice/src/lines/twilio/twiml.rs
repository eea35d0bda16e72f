use axum::{
    http::header::CONTENT_TYPE,
    response::{IntoResponse, Response},
};

/// Twilio refuses a parameter of 500 characters.
const LONGEST_PARAMETER: usize = 450;
const RING_SECONDS: u32 = 30;

pub struct Twiml(pub String);

impl Twiml {
    fn of(verbs: &str) -> Self {
        Self(format!("<Response>{verbs}</Response>"))
    }

    pub fn reject() -> Self {
        Self::of("<Reject/>")
    }

    pub fn stream(url: &str, pass: &str) -> Self {
        let parts = pass.as_bytes().chunks(LONGEST_PARAMETER).map(String::from_utf8_lossy);
        let parameter = |(index, part)| format!(r#"<Parameter name="p{index}" value="{part}"/>"#);
        let parameters: String = parts.enumerate().map(parameter).collect();
        let url = escape(url);
        Self::of(&format!(r#"<Connect><Stream url="{url}">{parameters}</Stream></Connect>"#))
    }

    pub fn hang_up(words: Option<&str>, locale: &str) -> Self {
        Self::of(&format!("{}<Hangup/>", say(words, locale)))
    }

    pub fn dial(words: Option<&str>, locale: &str, number: &str, afterwards: &str) -> Self {
        let target = match number.starts_with("sip:") {
            true => format!("<Sip>{}</Sip>", escape(number)),
            false => escape(number),
        };
        let (say, action) = (say(words, locale), escape(afterwards));
        Self::of(&format!(
            r#"{say}<Dial action="{action}" timeout="{RING_SECONDS}">{target}</Dial>"#
        ))
    }
}

impl IntoResponse for Twiml {
    fn into_response(self) -> Response {
        ([(CONTENT_TYPE, "text/xml")], self.0).into_response()
    }
}

fn say(words: Option<&str>, locale: &str) -> String {
    // Twilio's own voices know only some regions.
    let language = match locale.split('-').next() {
        _ if matches!(locale, "es-ES" | "pt-PT" | "en-GB") => locale,
        Some("es") => "es-MX",
        Some("pt") => "pt-BR",
        _ => "en-US",
    };
    let say = |words| format!(r#"<Say language="{language}">{}</Say>"#, escape(words));
    words.map(say).unwrap_or_default()
}

fn escape(text: &str) -> String {
    text.replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;").replace('"', "&quot;")
}
