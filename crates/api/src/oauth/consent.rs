//! The pages of the authorization endpoint, in Spanish and English.

use cauce_locale::Language;
use url::Url;

use super::is_loopback;
use crate::access::name_of;
use crate::html::{self, escape};
use crate::people::sessions::Membership;
use crate::{Problem, Request, Response, Scope};

pub struct Pages {
    language: Language,
}

impl Pages {
    pub fn new(request: &Request) -> Self {
        Self { language: request.language() }
    }

    fn say<'a>(&self, spanish: &'a str, english: &'a str) -> &'a str {
        if self.language == Language::Spanish { spanish } else { english }
    }

    fn page(&self, status: u16, title: &str, body: &str) -> Response {
        let body = format!("<main><h1>{}</h1>{body}</main>", escape(title));
        html::page(status, self.say("es", "en"), title, "dialog", &body)
    }

    pub fn failure(&self, problem: &Problem) -> Response {
        let title = self.say("No se pudo conectar", "Could not connect");
        self.page(
            problem.status,
            title,
            &format!("<p role=\"alert\">{}</p>", escape(problem.detail.get(self.language))),
        )
    }

    pub fn setup_needed(&self) -> Response {
        let title =
            self.say("Este servidor aún no tiene cuentas", "This server has no accounts yet");
        let link = self.say(
            "Crea la primera y vuelve a conectar.",
            "Create the first one, then connect again.",
        );
        self.page(200, title, &format!("<p><a href=\"/\">{link}</a></p>"))
    }

    pub fn sign_in(&self, email: &str, problem: Option<&Problem>) -> Response {
        let alert = problem.map(|problem| match problem.status {
            429 => self.say(
                "Demasiados intentos. Espera unos minutos.",
                "Too many tries. Wait a few minutes.",
            ),
            400 | 401 => self.say(
                "El correo o la contraseña no coinciden.",
                "The email or the password is wrong.",
            ),
            _ => problem.detail.get(self.language),
        });
        let form = format!(
            "{}<form method=\"post\">\
             <label>{}<input name=\"email\" type=\"email\" autocomplete=\"username\" value=\"{}\" required autofocus></label>\
             <label>{}<input name=\"password\" type=\"password\" autocomplete=\"current-password\" required></label>\
             <button>{}</button></form>",
            alert
                .map(|alert| format!("<p role=\"alert\">{}</p>", escape(alert)))
                .unwrap_or_default(),
            self.say("Correo", "Email"),
            escape(email),
            self.say("Contraseña", "Password"),
            self.say("Entrar", "Sign in"),
        );
        let title = self.say("Entra a Cauce para conectar", "Sign in to Cauce to connect");
        self.page(problem.map_or(200, |problem| problem.status), title, &form)
    }

    pub fn consent(
        &self,
        client: &str,
        redirect: &Url,
        email: &str,
        workspaces: &[Membership],
        scopes: &[Scope],
    ) -> Response {
        let (host, email) = (escape(redirect.host_str().unwrap_or_default()), escape(email));
        let local = match is_loopback(redirect) {
            true => self.say(" (un programa de tu computadora)", " (a program on your computer)"),
            false => "",
        };
        let destination = self.say("El acceso se entrega a", "Access goes to");
        let caution = self.say(
            "Permite solo si tú iniciaste esta conexión.",
            "Allow it only if you started this connection.",
        );
        let options = workspaces.iter().map(|workspace| {
            format!(
                "<option value=\"{}\">{}</option>",
                escape(&workspace.id),
                escape(&workspace.name)
            )
        });
        let checkboxes = scopes.iter().map(|scope| {
            format!(
                "<label><input type=\"checkbox\" name=\"{}\" checked> {}</label>",
                name_of(scope),
                self.meaning(*scope)
            )
        });
        let form = format!(
            "<p>{destination} <strong>{host}</strong>{local}. {caution}</p><form method=\"post\">\
             <label>{}<select name=\"workspace\">{}</select></label>\
             <fieldset><legend>{}</legend>{}</fieldset>\
             <p><small>{} {email}. {}</small></p>\
             <button name=\"decision\" value=\"allow\">{}</button>\
             <button name=\"decision\" value=\"deny\">{}</button></form>",
            self.say("Espacio de trabajo", "Workspace"),
            options.collect::<String>(),
            self.say("Podrá", "It may"),
            checkboxes.collect::<String>(),
            self.say("Nunca podrá más que", "It can never do more than"),
            self.say("Puedes revocarlo desde tus claves.", "You can revoke it from your keys."),
            self.say("Permitir", "Allow"),
            self.say("Rechazar", "Deny"),
        );
        let title =
            self.say("¿Conectar «{}» a Cauce?", "Connect “{}” to Cauce?").replace("{}", client);
        self.page(200, &title, &form)
    }

    fn meaning(&self, scope: Scope) -> &str {
        match scope {
            Scope::Write => self.say("Editar borradores y agentes", "Edit drafts and agents"),
            Scope::Publish => self.say("Publicar flujos", "Publish flows"),
            Scope::Conversations => {
                self.say("Leer conversaciones de clientes", "Read customers' conversations")
            }
            _ => self.say(
                "Leer y simular flujos, ver herramientas y agentes",
                "Read and simulate flows, see tools and agents",
            ),
        }
    }
}
