//! How each filter's arguments are written.

use std::{num::IntErrorKind, ops::Range};

use cauce_json::{nearest, plain_decimal};
use cauce_locale::{Phrase, phrase};
use cauce_pattern::Pattern;

use super::{Comparison, FILTERS, Filter, Operand};
use crate::{
    DateStyle, Expression, Path, SyntaxError, Template,
    cursor::{Cursor, Word},
    decimal,
    error::Parsed,
};

const SIGN_MARKS: [char; 4] = ['!', '=', '<', '>'];

impl Filter {
    pub(crate) fn parse(cursor: &mut Cursor) -> Parsed<Self> {
        let name = cursor.word(|c| c == ':')?;
        let mut arguments = Arguments { cursor, name: &name };
        let start = arguments.cursor.at;
        let filter = arguments.filter().map_err(|error| arguments.explain_quotes(error, start))?;
        if arguments.more() {
            let name = &name.text;
            let message =
                phrase!("too many arguments for `{name}`", "sobran argumentos en `{name}`");
            return Err(arguments.misuse(message));
        }
        Ok(filter)
    }
}

struct Arguments<'a, 'source> {
    cursor: &'a mut Cursor<'source>,
    name: &'a Word,
}

impl<'source> Arguments<'_, 'source> {
    fn filter(&mut self) -> Parsed<Filter> {
        Ok(match self.name.text.as_str() {
            "count" => Filter::Count,
            "sum" => Filter::Sum(self.optional()?.as_ref().map(path).transpose()?),
            "where" => self.selection()?,
            "first" => Filter::First,
            "last" => Filter::Last,
            "join" => Filter::Join(self.separator()?),
            "money" => Filter::Money { decimals: self.optional()?.map_or(Ok(2), decimals)? },
            "date" if self.more() => Filter::Date(date_style(&self.cursor.last_word()?)?),
            "date" => Filter::Date(DateStyle::Numeric),
            "addDays" => Filter::AddDays(operand(self.required()?)?),
            "label" => Filter::Label(self.labels()?),
            "upper" => Filter::Upper,
            "lower" => Filter::Lower,
            "digits" => Filter::Digits,
            "slice" => Filter::Slice {
                from: position(self.required()?)?,
                to: self.optional()?.map_or(Ok(isize::MAX), position)?,
            },
            "replace" => {
                let source = self.next()?.word(ends_pattern())?;
                if self.cursor.rest().starts_with('|') {
                    return Err(self.incomplete().with_help(Some(phrase!(
                        "a pattern with `|` goes in quotes: `replace:\"a|b\":c`",
                        "un patrón con `|` va entre comillas: `replace:\"a|b\":c`"
                    ))));
                }
                let pattern = pattern(&source.text, source.span)?;
                Filter::Replace { pattern, replacement: self.next()?.last_word()?.text }
            }
            "default" => Filter::Default(self.next()?.template()?),
            "get" => Filter::Get(path(&self.required()?)?),
            "map" => Filter::Map(path(&self.required()?)?),
            "sort" => Filter::Sort {
                field: path(&self.required()?)?,
                descending: self.optional()?.map_or(Ok(false), is_descending)?,
            },
            "each" => Filter::Each(self.item_template()?),
            "plural" => {
                let one = self.required()?.text;
                Filter::Plural { one, many: self.next()?.last_word()?.text }
            }
            "number" => Filter::Number,
            "plus" => Filter::Plus(operand(self.required()?)?),
            "minus" => Filter::Minus(operand(self.required()?)?),
            "times" => Filter::Times(operand(self.required()?)?),
            "" => {
                let message = phrase!("a filter is missing after `|`", "falta un filtro tras `|`");
                return Err(self.name.error(message));
            }
            name => {
                let message = phrase!("unknown filter `{name}`", "el filtro `{name}` no existe");
                let names = FILTERS.map(|(name, _)| name);
                let all = || phrase!("use one of {}", "usa uno de {}", names.join(", "));
                let help = nearest(name, names).map_or_else(all, Phrase::did_you_mean);
                return Err(self.name.error(message).with_help(Some(help)));
            }
        })
    }

    fn more(&mut self) -> bool {
        self.cursor.eat(":")
    }

    /// Moves to the next argument, which must be there.
    fn next(&mut self) -> Parsed<&mut Cursor<'source>> {
        if self.more() { Ok(self.cursor) } else { Err(self.incomplete()) }
    }

    fn required(&mut self) -> Parsed<Word> {
        self.next()?.word(|c| c == ':')
    }

    fn optional(&mut self) -> Parsed<Option<Word>> {
        self.more().then(|| self.cursor.word(|c| c == ':')).transpose()
    }

    fn separator(&mut self) -> Parsed<String> {
        if !self.more() {
            return Ok(", ".into());
        }
        if self.cursor.rest().trim_start().starts_with('"') {
            return Ok(self.cursor.last_word()?.text);
        }
        Ok(self.cursor.until(|_| false).into())
    }

    fn item_template(&mut self) -> Parsed<Template> {
        let template = self.next()?.template()?;
        if template.as_literal().is_some_and(|text| text.contains("{{")) {
            return Err(self.misuse(phrase!(
                "the template of `each` goes in double quotes",
                "la plantilla de `each` va entre comillas dobles"
            )));
        }
        Ok(template)
    }

    fn selection(&mut self) -> Parsed<Filter> {
        const SIGNS: [(&str, Comparison); 6] = [
            ("!=", Comparison::NotEqual),
            (">=", Comparison::GreaterOrEqual),
            ("<=", Comparison::LessOrEqual),
            ("=", Comparison::Equal),
            (">", Comparison::Greater),
            ("<", Comparison::Less),
        ];
        let field = self.next()?.word(|c| SIGN_MARKS.contains(&c))?;
        let sign = SIGNS.into_iter().find(|(sign, _)| self.cursor.eat(sign));
        // `==` would otherwise quietly look for a value that starts with `=`.
        let Some((_, comparison)) = sign.filter(|_| !self.cursor.eat("=")) else {
            let message = phrase!(
                "`where` needs a field, one of = != > >= < <= and a value",
                "`where` necesita un campo, uno de = != > >= < <= y un valor"
            );
            return Err(self.misuse(message));
        };
        Ok(Filter::Where { field: path(&field)?, comparison, value: self.cursor.template()? })
    }

    fn labels(&mut self) -> Parsed<Vec<(String, String)>> {
        let cursor = self.next()?;
        let start = cursor.at;
        let whole = cursor.last_word()?;
        let labels = if whole.quoted && !cursor.rest().starts_with('=') {
            let pair = |(key, text): (&str, &str)| (key.trim().into(), text.trim().into());
            whole.text.split(',').map(|label| label.split_once('=').map(pair)).collect()
        } else {
            cursor.at = start;
            labels(cursor)?
        };
        labels.ok_or_else(|| self.incomplete())
    }

    /// The likeliest cause of any error in `where:"id={{x}}"` or `slice:"0:4"`.
    fn explain_quotes(&mut self, error: Box<SyntaxError>, start: usize) -> Box<SyntaxError> {
        self.cursor.at = start;
        let Ok(Word { text, quoted: true, .. }) = self.required() else { return error };
        let name = &self.name.text;
        let help = match (&**name, text.find(SIGN_MARKS), text.split_once(':')) {
            _ if self.cursor.rest().starts_with(|c| c == ':' || SIGN_MARKS.contains(&c)) => {
                return error;
            }
            ("where", Some(sign), _) => {
                let value = text.split_at(sign).1.trim_start_matches(SIGN_MARKS);
                let test = text.strip_suffix(value).unwrap_or_default();
                phrase!(
                    "quote only the value: `where:{test}\"{value}\"`",
                    "pon entre comillas solo el valor: `where:{test}\"{value}\"`"
                )
            }
            ("replace" | "plural" | "slice" | "sort", _, Some((first, second))) => phrase!(
                "quote each argument by itself: `{name}:\"{first}\":\"{second}\"`",
                "pon cada argumento entre sus propias comillas: `{name}:\"{first}\":\"{second}\"`"
            ),
            _ => return error,
        };
        error.with_help(Some(help))
    }

    fn incomplete(&self) -> Box<SyntaxError> {
        let name = &self.name.text;
        self.misuse(phrase!("`{name}` is missing an argument", "a `{name}` le falta un argumento"))
    }

    fn misuse(&self, message: Phrase) -> Box<SyntaxError> {
        let usage = FILTERS.into_iter().find(|(name, _)| *name == self.name.text);
        let help =
            usage.map(|(_, usage)| phrase!("write it like `{usage}`", "se escribe así: `{usage}`"));
        self.name.error(message).with_help(help)
    }
}

/// `key=text` pairs, in which each key and text may be quoted.
fn labels(cursor: &mut Cursor) -> Parsed<Option<Vec<(String, String)>>> {
    let mut labels = Vec::new();
    loop {
        let key = cursor.word(|c| matches!(c, '=' | ','))?.text;
        if !cursor.eat("=") {
            return Ok(None);
        }
        labels.push((key, cursor.word(|c| c == ',')?.text));
        if !cursor.eat(",") {
            return Ok(Some(labels));
        }
    }
}

/// Accepts the first `:` that is outside every group and class and not escaped.
fn ends_pattern() -> impl FnMut(char) -> bool {
    let (mut groups, mut in_class, mut escaped) = (0_usize, false, false);
    move |letter| {
        match letter {
            _ if escaped => escaped = false,
            '\\' => escaped = true,
            _ if in_class => in_class = letter != ']',
            '[' => in_class = true,
            '(' => groups += 1,
            ')' => groups = groups.saturating_sub(1),
            _ => return letter == ':' && groups == 0,
        }
        false
    }
}

pub fn pattern(source: &str, span: Range<usize>) -> Parsed<Pattern> {
    Pattern::new(source).map_err(|error| {
        SyntaxError::new(span, phrase!("bad pattern: {error}", "patrón inválido: {error}"))
    })
}

pub fn path(word: &Word) -> Parsed<Path> {
    Path::parse(&word.text).ok_or_else(|| not_a_path(word))
}

pub fn not_a_path(word: &Word) -> Box<SyntaxError> {
    let text = &word.text;
    let message = match text.as_str() {
        "" => phrase!("a name is missing here", "aquí falta un nombre"),
        _ => phrase!("`{text}` is not a path", "`{text}` no es una ruta"),
    };
    word.error(message).with_help(Some(phrase!(
        "a path is names joined by dots, like `customer.name`",
        "una ruta son nombres unidos por puntos, como `cliente.nombre`"
    )))
}

fn operand(word: Word) -> Parsed<Operand> {
    let Some(plain) = plain_decimal(&word.text) else {
        let (path, filters) = (path(&word)?, Vec::new());
        let variable =
            Expression { path, filters, source: word.text, span: word.span, selection: (0, 0) };
        return Ok(Operand::Variable(Box::new(variable)));
    };
    let too_long = |_| word.error(phrase!("this number is too long", "este número es muy largo"));
    decimal::parse(&plain).map(Operand::Number).map_err(too_long)
}

fn decimals(word: Word) -> Parsed<u32> {
    const MOST: u32 = decimal::MAX_DECIMALS;
    word.text.parse().ok().filter(|decimals| *decimals <= MOST).ok_or_else(|| {
        word.error(phrase!("expected 0 to {MOST} decimals", "se esperaban de 0 a {MOST} decimales"))
    })
}

/// Saturates, so that hosts with words of different sizes agree.
fn position(word: Word) -> Parsed<isize> {
    word.text.parse().or_else(|error: std::num::ParseIntError| match error.kind() {
        IntErrorKind::PosOverflow => Ok(isize::MAX),
        IntErrorKind::NegOverflow => Ok(isize::MIN),
        _ => Err(word.error(phrase!("expected a whole number", "se esperaba un número entero"))),
    })
}

fn is_descending(word: Word) -> Parsed<bool> {
    match word.text.as_str() {
        "asc" => Ok(false),
        "desc" => Ok(true),
        _ => Err(word.error(phrase!("expected `asc` or `desc`", "se esperaba `asc` o `desc`"))),
    }
}

fn date_style(word: &Word) -> Parsed<DateStyle> {
    let style = &word.text;
    DateStyle::parse(style).ok_or_else(|| {
        word.error(phrase!(
            "unknown date style `{style}`",
            "el estilo de fecha `{style}` no existe"
        ))
        .with_help(Some(phrase!(
            "use `long`, `iso` or a pattern of YYYY MMMM MM DD dddd HH mm, such as DD/MM/YYYY",
            "usa `long`, `iso` o un patrón con YYYY MMMM MM DD dddd HH mm, como DD/MM/YYYY"
        )))
    })
}
