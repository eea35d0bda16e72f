//! The few pages that the server writes itself. They run no script.

use crate::Response;

const STYLE: &str = include_str!("page.css");
const POLICY: &str = "default-src 'none'; style-src 'unsafe-inline'; frame-ancestors 'none'";

pub fn escape(text: &str) -> String {
    html_escape::encode_quoted_attribute(text).into_owned()
}

/// `body` is HTML; `class` picks its layout in the style sheet.
pub fn page(status: u16, language: &str, title: &str, class: &str, body: &str) -> Response {
    let title = escape(title);
    let html = format!(
        "<!doctype html><html lang=\"{language}\"><meta charset=\"utf-8\">\
         <meta name=\"viewport\" content=\"width=device-width, initial-scale=1\">\
         <title>{title}</title><style>{STYLE}</style><body class=\"{class}\">{body}</body></html>"
    );
    Response::new(status, "text/html; charset=utf-8", html)
        .with("content-security-policy", POLICY)
        .with("referrer-policy", "same-origin")
}
