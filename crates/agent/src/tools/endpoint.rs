//! Turning an HTTP tool and its params into a request.

use cauce_json::{Json, Kind, Values, View, plain};
use cauce_locale::{Phrase, phrase};
use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, utf8_percent_encode};
use url::{Url, form_urlencoded};

use super::auth::Credentials;
use crate::{
    Bytes, Encoding, Failure, File, Host, Method, Request, SecretUse, Secrets, SetupError, Tool,
    http::{Multipart, essence, file_name_for},
    markers::Marked,
    network::web_url,
};

const RESERVED: &AsciiSet = &NON_ALPHANUMERIC.remove(b'-').remove(b'.').remove(b'_').remove(b'~');
const FORM: &str = "application/x-www-form-urlencoded";
const DEFAULT_TIMEOUT_MS: u32 = 10_000;

pub(crate) struct Endpoint {
    pub(super) origin: Url,
    pub(super) credentials: Option<Credentials>,
    pub(super) writes: bool,
    method: Method,
    path: Marked,
    query: Marked,
    headers: Vec<(String, Marked)>,
    encoding: Encoding,
    timeout_ms: u32,
}

impl Endpoint {
    pub fn new(tool: &Tool) -> Result<Self, SetupError> {
        let url = tool.url.as_deref().ok_or_else(|| {
            SetupError(phrase!(
                "an `http` tool needs a `url`",
                "una herramienta `http` necesita `url`"
            ))
        })?;
        let (origin, path, query) = split(url).map_err(|error| error.within("`url`"))?;
        let header = |(name, value): (&String, &String)| {
            let is_token = |byte: u8| byte.is_ascii_alphanumeric() || b"-_.".contains(&byte);
            if name.is_empty() || !name.bytes().all(is_token) {
                return Err(SetupError(phrase!(
                    "`{name}` is not a header's name",
                    "`{name}` no sirve como nombre de encabezado"
                )));
            }
            let value = Marked::new(value)
                .map_err(|error| error.within(phrase!("header `{name}`", "encabezado `{name}`")))?;
            Ok((name.clone(), value))
        };
        let says_form = |(name, value): (&String, &String)| {
            name.eq_ignore_ascii_case("content-type") && essence(value) == FORM
        };
        let credentials = tool.auth.as_ref().map(Credentials::new).transpose();
        Ok(Self {
            origin,
            credentials: credentials.map_err(|error| error.within("`auth`"))?,
            writes: tool.writes(),
            method: tool.method.unwrap_or_default(),
            path,
            query,
            headers: tool.headers.iter().map(header).collect::<Result<_, _>>()?,
            encoding: if tool.headers.iter().any(says_form) {
                Encoding::Form
            } else {
                tool.encoding
            },
            timeout_ms: tool.timeout_ms.unwrap_or(DEFAULT_TIMEOUT_MS),
        })
    }

    fn marked(&self) -> impl Iterator<Item = &Marked> {
        [&self.path, &self.query].into_iter().chain(self.headers.iter().map(|(_, value)| value))
    }

    /// The params that its markers name.
    pub fn params(&self) -> Vec<String> {
        let names: indexmap::IndexSet<_> = self.marked().flat_map(Marked::params).collect();
        names.into_iter().cloned().collect()
    }

    pub fn secret_uses(&self) -> Vec<SecretUse> {
        let origin = self.origin.origin().ascii_serialization();
        let own = self.marked().flat_map(|marked| marked.secret_uses(&origin));
        own.chain(self.credentials.iter().flat_map(|auth| auth.secret_uses(&origin))).collect()
    }

    pub(super) async fn request(
        &self,
        host: &dyn Host,
        secrets: &Secrets,
        params: View<'_>,
    ) -> Result<Request, Failure> {
        let text = |name: &str| Ok(params.get(name).map(plain).unwrap_or_default());
        let encode = |text: &str| utf8_percent_encode(text, RESERVED).to_string();
        let mut url = self.origin.clone();
        url.set_path(&self.path.fill(secrets, |name| segment(name, params), encode)?);
        let query = self.query.fill(secrets, text, encode)?;
        url.set_query(Some(query.as_str()).filter(|query| !query.is_empty()));

        let marked = self.params();
        let rest = params.entries().map(|(name, value)| (name.to_string(), value.to_json()));
        let rest: Values = rest.filter(|(name, _)| !marked.contains(name)).collect();
        let fields = Fields::of(&rest);
        let has_body = !matches!(self.method, Method::Get | Method::Delete);
        if !has_body && !fields.files.is_empty() {
            return Err(Failure(phrase!(
                "a {} cannot carry a file",
                "un {} no puede llevar un archivo",
                self.method.as_str()
            )));
        }
        if !has_body && !fields.texts.is_empty() {
            url.query_pairs_mut().extend_pairs(&fields.texts);
        }

        let mut request = Request {
            method: self.method.as_str().into(),
            url: url.into(),
            headers: vec![("accept".into(), "application/json, */*;q=0.8".into())],
            body: Bytes::default(),
            timeout_ms: self.timeout_ms,
        };
        if has_body {
            let (media_type, body) = match self.encoding {
                Encoding::Json => ("application/json", Json::of(&rest).to_string()),
                Encoding::Form => (FORM, form(&fields.texts)),
            };
            request.set_header("content-type", media_type);
            request.body = Bytes(body.into());
        }
        for (name, value) in &self.headers {
            let value = value.fill(secrets, text, str::to_owned)?;
            if value.contains(char::is_control) {
                return Err(Failure(phrase!(
                    "the header `{name}` cannot hold a line break",
                    "el encabezado `{name}` no puede tener un salto de línea"
                )));
            }
            request.set_header(name, value);
        }
        if !fields.files.is_empty() {
            fields.multipart(host).await?.attach_to(&mut request);
        }
        Ok(request)
    }
}

/// A URL's origin, which has no markers, its path and its query.
fn split(url: &str) -> Result<(Url, Marked, Marked), SetupError> {
    let url = url.trim().split('#').next().unwrap_or_default();
    let (address, query) = url.split_once('?').unwrap_or((url, ""));
    let slash = address.match_indices('/').nth(2).map_or(address.len(), |(position, _)| position);
    let (origin, path) = address.split_at(slash);
    if origin.contains("{{") {
        return Err(SetupError(phrase!(
            "a marker may stand in the path or the query, not in the host",
            "un marcador puede ir en la ruta o en la consulta, no en el dominio"
        )));
    }
    Ok((web_url(origin)?, Marked::new(path)?, Marked::new(query)?))
}

/// An empty segment, or dots, would reach another resource: `/customers/` lists everyone.
fn segment(name: &str, params: View) -> Result<String, Phrase> {
    let value = params.get(name).filter(|value| !matches!(value.kind(), Kind::List | Kind::Object));
    let text = value.map(plain).unwrap_or_default();
    if matches!(text.trim(), "" | "." | "..") {
        return Err(phrase!(
            "`{name}` is empty or not a path segment, so nothing was sent",
            "`{name}` está vacío o no sirve como parte de la ruta, así que no se envió nada"
        ));
    }
    Ok(text)
}

pub(super) fn form(fields: &[(impl AsRef<str>, impl AsRef<str>)]) -> String {
    let mut form = form_urlencoded::Serializer::new(String::new());
    for (name, value) in fields {
        form.append_pair(name.as_ref(), value.as_ref());
    }
    form.finish()
}

/// Params flattened for a query or form: a list repeats its name, and an object uses `a[b]`.
#[derive(Default)]
struct Fields {
    texts: Vec<(String, String)>,
    files: Vec<(String, File)>,
}

impl Fields {
    fn of(params: &Values) -> Self {
        let mut fields = Self::default();
        params.iter().for_each(|(name, value)| fields.add(name.clone(), value.view()));
        fields
    }

    fn add(&mut self, name: String, value: View) {
        let file = value.get("mediaType").and_then(|_| value.to_json().to::<File>().ok());
        match (file, value.kind()) {
            (Some(file), _) => self.files.push((name, file)),
            (_, Kind::Null) => {}
            (_, Kind::Object) => {
                value.entries().for_each(|(key, value)| self.add(format!("{name}[{key}]"), value));
            }
            (_, Kind::List) => {
                for (index, item) in value.items().enumerate() {
                    let nests = matches!(item.kind(), Kind::List | Kind::Object);
                    let indexed = nests && item.get("mediaType").is_none();
                    self.add(if indexed { format!("{name}[{index}]") } else { name.clone() }, item);
                }
            }
            _ => self.texts.push((name, plain(value))),
        }
    }

    async fn multipart(&self, host: &dyn Host) -> Result<Multipart, Failure> {
        let mut body = Multipart::default();
        self.texts.iter().for_each(|(name, value)| body.text(name, value));
        for (name, file) in &self.files {
            let file_name = file.name.clone().unwrap_or_else(|| file_name_for(&file.media_type));
            body.file(name, &file_name, &file.media_type, &host.load_file(file).await?);
        }
        Ok(body)
    }
}
