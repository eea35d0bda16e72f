//! The pages of the authorization endpoint, in Spanish and English.

use cauce_locale::{Language, Phrase, phrase};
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

    fn say(&self, phrase: Phrase) -> String {
        phrase.get(self.language).to_owned()
    }

    fn page(&self, status: u16, title: String, body: &str) -> Response {
        let body = format!("<main><h1>{}</h1>{body}</main>", escape(&title));
        html::page(status, &self.say(phrase!("en", "es")), &title, "dialog", &body)
    }

    pub fn failure(&self, problem: &Problem) -> Response {
        let title = self.say(phrase!("Could not connect", "No se pudo conectar"));
        let page = self.page(
            problem.status,
            title,
            &format!("<p role=\"alert\">{}</p>", escape(problem.detail.get(self.language))),
        );
        Response { cause: Some(problem.detail.clone()), ..page }
    }

    pub fn setup_needed(&self) -> Response {
        let title = self
            .say(phrase!("This server has no accounts yet", "Este servidor aún no tiene cuentas"));
        let link = self.say(phrase!(
            "Create the first one, then connect again.",
            "Crea la primera y vuelve a conectar."
        ));
        self.page(200, title, &format!("<p><a href=\"/\">{link}</a></p>"))
    }

    pub fn sign_in(&self, email: &str, problem: Option<&Problem>) -> Response {
        let alert = problem.map(|problem| match problem.status {
            429 => self.say(phrase!(
                "Too many tries. Wait a few minutes.",
                "Demasiados intentos. Espera unos minutos."
            )),
            400 | 401 => self.say(phrase!(
                "The email or the password is wrong.",
                "El correo o la contraseña no coinciden."
            )),
            _ => self.say(problem.detail.clone()),
        });
        let form = format!(
            "{}<form method=\"post\">\
             <label>{}<input name=\"email\" type=\"email\" autocomplete=\"username\" value=\"{}\" required autofocus></label>\
             <label>{}<input name=\"password\" type=\"password\" autocomplete=\"current-password\" required></label>\
             <button>{}</button></form>",
            alert
                .map(|alert| format!("<p role=\"alert\">{}</p>", escape(&alert)))
                .unwrap_or_default(),
            self.say(phrase!("Email", "Correo")),
            escape(email),
            self.say(phrase!("Password", "Contraseña")),
            self.say(phrase!("Sign in", "Entrar")),
        );
        let title = self.say(phrase!("Sign in to Cauce to connect", "Entra a Cauce para conectar"));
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
            true => self
                .say(phrase!(" (a program on your computer)", " (un programa de tu computadora)")),
            false => String::new(),
        };
        let destination = self.say(phrase!("Access goes to", "El acceso se entrega a"));
        let caution = self.say(phrase!(
            "Allow it only if you started this connection.",
            "Permítelo solo si tú iniciaste esta conexión."
        ));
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
            self.say(phrase!("Workspace", "Espacio de trabajo")),
            options.collect::<String>(),
            self.say(phrase!("It may", "Podrá")),
            checkboxes.collect::<String>(),
            self.say(phrase!("It can never do more than", "Nunca tendrá más permisos que")),
            self.say(phrase!(
                "You can revoke it from your keys.",
                "Puedes revocarlo desde tus claves."
            )),
            self.say(phrase!("Allow", "Permitir")),
            self.say(phrase!("Deny", "Rechazar")),
        );
        let title =
            self.say(phrase!("Connect “{client}” to Cauce?", "¿Conectar «{client}» a Cauce?"));
        self.page(200, title, &form)
    }

    fn meaning(&self, scope: Scope) -> String {
        match scope {
            Scope::Write => {
                self.say(phrase!("Edit drafts and agents", "Editar borradores y agentes"))
            }
            Scope::Publish => self.say(phrase!("Publish flows", "Publicar flujos")),
            Scope::Conversations => self
                .say(phrase!("Read customers' conversations", "Leer conversaciones de clientes")),
            _ => self.say(phrase!(
                "Read and simulate flows, see tools and agents",
                "Leer y simular flujos, ver herramientas y agentes"
            )),
        }
    }
}
