use base64::{
    Engine,
    engine::general_purpose::{STANDARD, URL_SAFE_NO_PAD},
};
use cauce_agent::{File, Host, Network, Tool, ToolAnswer, ToolCall, Toolbox};
use cauce_json::{Json, read_file};
use futures_util::FutureExt;
use serde_json::{Value, json};

use crate::host::{Scripted, Served, body_of, finish, json, text};

const API: &str = "https://api.test";
const KEY: &str = "sk/live+Key=42 \"ñ\"&<x>";

fn tool(mut file: Value) -> Tool {
    file.as_object_mut().unwrap().entry("kind").or_insert("http".into());
    read_file(&file.to_string()).unwrap()
}

fn toolbox_with(file: Value, key: &str) -> Toolbox {
    let secrets = [("KEY", key)].into_iter().collect();
    Toolbox::new([("tool".into(), tool(file))].into(), secrets, Network::default()).unwrap()
}

fn toolbox(file: Value) -> Toolbox {
    toolbox_with(file, KEY)
}

fn tool_call(params: impl ToString) -> ToolCall {
    let params = Json::parse(params.to_string()).unwrap();
    ToolCall { tool: "tool".into(), params, key: "first".into(), ..ToolCall::default() }
}

fn call(tools: &Toolbox, host: &Scripted, params: impl ToString) -> ToolAnswer {
    finish(tools.call(host, &tool_call(params)))
}

fn serving(answers: impl IntoIterator<Item = Served>) -> Scripted {
    let host = Scripted::new();
    host.script(API, answers);
    host
}

fn get() -> Toolbox {
    toolbox(json!({"url": "https://api.test/customers/{{dni}}"}))
}

fn post() -> Toolbox {
    toolbox(json!({"method": "POST", "url": "https://api.test/claims"}))
}

#[test]
fn params_fill_markers_and_the_rest_go_to_the_query() {
    let host = serving([text(200, "{}")]);
    let tools = toolbox(json!({"url": "https://api.test/c/{{dni}}?v=2&q={{q}}"}));
    let params = r#"{"dni": "../x?y=1", "q": "a&b", "n": 12345678901234567891, "tag": ["a b", "c"],
        "none": null, "page": {"size": 5}}"#;
    call(&tools, &host, params);
    assert_eq!(
        host.sent(API)[0].url,
        "https://api.test/c/..%2Fx%3Fy%3D1?v=2&q=a%26b&n=12345678901234567891&tag=a+b&tag=c&page%5Bsize%5D=5"
    );
}

#[test]
fn a_param_never_leaves_its_segment() {
    let mut random = fastrand::Rng::with_seed(1);
    let pieces = ["/", "..", ".", "\\", "?", "#", "%2e", "%", "@", ":", " ", "\n", "ñ", "a", "{{"];
    for _ in 0..500 {
        let dni: String = (0..random.usize(..5)).map(|_| random.choice(pieces).unwrap()).collect();
        let host = serving([text(200, "{}")]);
        let answer = call(&get(), &host, json!({"dni": dni}));
        if matches!(dni.trim(), "" | "." | "..") {
            assert!(answer.error.unwrap().contains("`dni`") && host.sent("").is_empty());
            continue;
        }
        let url = host.sent(API).remove(0).url;
        let segment = url.strip_prefix("https://api.test/customers/").unwrap();
        assert!(!segment.contains(['/', '\\', '?', '#']), "{url}");
        assert_eq!(percent_encoding::percent_decode_str(segment).decode_utf8().unwrap(), dni);
    }
}

#[test]
fn a_body_carries_text_and_long_numbers_unchanged() {
    let host = serving([text(200, r#"{"n":12345678901234567891}"#)]);
    let params = r#"{"note":"dijo \"no\"\ny \\ más","id":1234567890123456789012}"#;
    let answer = call(&post(), &host, params);
    assert_eq!(body_of(&host.sent(API)[0]), params);
    assert_eq!(host.sent(API)[0].header("Content-Type"), Some("application/json"));
    assert_eq!(answer.body.unwrap().to_string(), r#"{"n":12345678901234567891}"#);

    let form = toolbox(json!({"method": "PUT", "url": API, "encoding": "form", "readOnly": true}));
    call(&form, &host, json!({"a": "x&y=ñ", "b": true}));
    assert_eq!(body_of(&host.sent(API)[1]), "a=x%26y%3D%C3%B1&b=true");
}

#[test]
fn a_header_takes_no_line_break() {
    let host = serving([text(200, "")]);
    let tools = toolbox(json!({"url": API, "headers": {"X-Customer": "{{name}}"}}));
    assert!(
        call(&tools, &host, json!({"name": "a\r\nX-Admin: 1"})).error.unwrap().contains("line")
    );
    assert_eq!(call(&tools, &host, json!({"name": "Ana"})).body, None);
    let [sent] = &host.sent(API)[..] else { panic!("one request") };
    assert_eq!((sent.header("x-customer"), &*sent.url), (Some("Ana"), "https://api.test/"));
}

#[test]
fn a_read_is_tried_three_times_and_obeys_retry_after() {
    let host = serving([text(503, "down")]);
    assert_eq!(call(&get(), &host, json!({"dni": "1"})).status, Some(503));
    assert_eq!((host.sent(API).len(), &*host.sleeps.borrow()), (3, &vec![200, 400]));

    let later = |header| text(429, "").with("Retry-After", header);
    let host = serving([later("2"), later("Wed, 10 Mar 2027 15:00:05 GMT"), text(200, "{}")]);
    assert!(call(&get(), &host, json!({"dni": "1"})).is_success());
    assert_eq!(*host.sleeps.borrow(), [2000, 3000]);

    for hopeless in [later("3600"), text(404, "")] {
        let host = serving([hopeless]);
        call(&get(), &host, json!({"dni": "1"}));
        assert_eq!(host.sent(API).len(), 1);
    }
}

#[test]
fn a_write_is_sent_once_whatever_comes_back() {
    let moved = |status| text(status, "").with("location", "/claims/");
    for (served, status) in [
        (Served::Timeout, None),
        (text(503, ""), Some(503)),
        (moved(307), Some(307)),
        (moved(301), Some(301)),
    ] {
        let host = serving([served]);
        assert_eq!(call(&post(), &host, "{}").status, status);
        let [sent] = &host.sent(API)[..] else { panic!("one request") };
        assert_eq!(sent.header("Idempotency-Key").unwrap().len(), 32);
    }
}

#[test]
fn a_write_is_not_repeated_after_a_crash() {
    let host = serving([Served::Crash]);
    assert!(post().call(&host, &tool_call("{}")).now_or_never().is_none());
    assert_eq!(call(&post(), &host, "{}").status, None);
    assert_eq!(host.sent(API).len(), 1);

    let host = serving([text(201, r#"{"claim": 7}"#)]);
    let first = call(&post(), &host, r#"{"amount": 1}"#);
    assert_eq!(call(&post(), &host, r#"{"amount": 1}"#), first);
    assert_eq!(call(&post(), &host, r#"{"amount": 2}"#).status, None);
    assert_eq!(host.sent(API).len(), 1);
}

#[test]
fn a_write_that_cannot_be_recorded_is_not_sent() {
    let host = serving([text(201, "")]);
    host.journal_is_full.set(true);
    assert_eq!(call(&post(), &host, "{}").error.unwrap(), "nothing was sent: the disk is full");
    assert!(host.sent(API).is_empty());
}

#[test]
fn redirects_stay_in_the_origin() {
    for elsewhere in
        ["https://other.test/", "//other.test", "http://api.test/", "https://api.test:8443"]
    {
        let host = serving([text(302, "").with("Location", elsewhere)]);
        assert_eq!(call(&get(), &host, json!({"dni": "1"})).status, Some(302));
        assert_eq!(host.sent("").len(), 1);
    }
    let host = serving([text(303, "").with("location", "/claims/7"), text(200, "7")]);
    assert!(call(&post(), &host, "{}").is_success());
    let second = &host.sent(API)[1];
    assert_eq!((&*second.method, &*second.url), ("GET", "https://api.test/claims/7"));

    let host = serving([text(302, "").with("location", "/again")]);
    assert_eq!(call(&get(), &host, json!({"dni": "1"})).status, Some(302));
    assert_eq!(host.sent(API).len(), 4);
}

#[test]
fn a_huge_response_is_refused() {
    let host = serving([text(200, vec![b' '; (8 << 20) + 1])]);
    let answer = call(&get(), &host, json!({"dni": "1"}));
    assert_eq!(
        (answer.status, answer.error.as_deref()),
        (None, Some("the response is over 8192 kB"))
    );
}

fn echoes(key: &str) -> Vec<String> {
    let percent = |text: &str| {
        percent_encoding::utf8_percent_encode(text, percent_encoding::NON_ALPHANUMERIC).to_string()
    };
    let unicode = key.encode_utf16().map(|unit| format!("\\u{unit:04X}")).collect();
    let html = key.replace('&', "&amp;").replace('<', "&lt;").replace('"', "&#34;");
    vec![
        key.into(),
        percent(key),
        percent(&percent(key)),
        url::form_urlencoded::byte_serialize(key.as_bytes()).collect(),
        json!(key).to_string().replace('/', "\\/"),
        unicode,
        html,
        key.bytes().map(|byte| format!("{byte:02x}")).collect(),
        STANDARD.encode(key),
        STANDARD.encode(format!("u:{key}")),
        percent(&STANDARD.encode(format!("usr:{key}!"))),
        URL_SAFE_NO_PAD.encode(key),
    ]
}

#[test]
fn a_secret_is_scrubbed_in_every_encoding() {
    let mut random = fastrand::Rng::with_seed(2);
    let letters: Vec<_> = "abcXYZ0189/+=&%<>\"\\ ñ😀-_".chars().collect();
    let mut random_key =
        || (0..random.usize(8..30)).map(|_| *random.choice(&letters).unwrap()).collect();
    let keys = (0..100).map(|_| random_key()).map(|middle: String| format!("k{middle}k"));
    for key in keys.chain([KEY.into()]) {
        let tools = toolbox_with(json!({"url": API}), &key);
        for echo in echoes(&key) {
            for served in [
                json(401, json!({"error": [format!("bad {echo} key")]})),
                text(401, format!("bad {echo} key")),
            ] {
                let body = call(&tools, &serving([served]), "{}").body.unwrap().to_string();
                let (_, echoed) = body.split_once("bad ").unwrap();
                let (echoed, _) = echoed.rsplit_once(" key").unwrap();
                assert!(
                    echoed.contains("[secret]") && echoed.len() < 28,
                    "{key} as {echo}: {body}"
                );
            }
        }
    }
}

#[test]
fn scrubbing_keeps_the_rest_of_the_json() {
    let host = serving([text(200, r#"{"pin": 4321, "4321": "x", "id": 12345678904321567891}"#)]);
    let body = call(&toolbox_with(json!({"url": API}), "4321"), &host, "{}").body.unwrap();
    assert_eq!(body.to_string(), r#"{"pin":"[secret]","[secret]":"x","id":12345678904321567891}"#);
}

#[test]
fn basic_credentials_are_sent_and_hidden() {
    let host = Scripted::new();
    host.serve(API, |request| text(200, request.header("authorization").unwrap()));
    let auth = json!({"type": "basic", "username": "ana", "password": "plain"});
    let answer = call(&toolbox(json!({"url": API, "auth": auth})), &host, "{}");
    assert_eq!(host.sent(API)[0].header("authorization"), Some("Basic YW5hOnBsYWlu"));
    assert_eq!(answer.body, Some("Basic [secret]".into()));
}

#[test]
fn a_token_is_cached_hidden_and_renewed_once() {
    const ISSUER: &str = "https://login.test";
    let host = Scripted::new();
    let token = |number| {
        json(200, json!({"access_token": format!("token-number-{number}"), "expires_in": 600}))
    };
    host.script(ISSUER, (1..9).map(token));
    host.serve(API, |request| text(200, request.header("authorization").unwrap()));
    let auth = json!({"type": "oauth2", "tokenUrl": ISSUER, "clientId": "app",
        "clientSecret": "{{secrets.KEY}}", "scope": "read all"});
    let tools = toolbox_with(json!({"url": API, "auth": auth}), "s3cret");
    let last_token = || host.sent(API).pop().unwrap().header("authorization").unwrap().to_owned();

    for _ in 0..2 {
        assert_eq!(call(&tools, &host, "{}").body, Some("Bearer [secret]".into()));
    }
    let [asked] = &host.sent(ISSUER)[..] else { panic!("one token") };
    assert_eq!(body_of(asked), "grant_type=client_credentials&scope=read+all");
    assert_eq!(asked.header("authorization"), Some("Basic YXBwOnMzY3JldA=="));

    host.pass(590);
    call(&tools, &host, "{}");
    assert_eq!(last_token(), "Bearer token-number-2");

    host.script(API, [text(401, "token-number-2 and token-number-3")]);
    let answer = call(&tools, &host, "{}");
    assert_eq!((answer.status, answer.body), (Some(401), Some("[secret] and [secret]".into())));
    assert_eq!((host.sent(API).len(), last_token()), (5, "Bearer token-number-3".into()));

    host.script(API, [text(200, "token-number-1 YXBwOnMzY3JldA==")]);
    assert_eq!(call(&tools, &host, "{}").body, Some("[secret] [secret]".into()));

    host.pass(600);
    host.script(ISSUER, [json(400, json!({"error": "invalid_client"}))]);
    let error = call(&tools, &host, "{}").error.unwrap();
    assert_eq!(error, "no OAuth2 token: `tokenUrl` answered 400 invalid_client");
}

#[test]
fn calls_at_once_share_one_token() {
    use cauce_agent::effects::{Event, Executor, Task};

    let auth = json!({"type": "oauth2", "tokenUrl": "https://login.test/", "clientId": "app", "clientSecret": "x"});
    let tools = std::rc::Rc::new(toolbox_with(json!({"url": API, "auth": auth}), "s3cret"));
    let mut executor = Executor::new(Default::default());
    for _ in 0..5 {
        let (tools, host) = (tools.clone(), executor.host());
        let call = ToolCall { tool: "tool".into(), ..ToolCall::default() };
        executor.spawn(async move { assert!(tools.call(&host, &call).await.is_success()) });
    }
    // The API refuses the first token, so all five need another at once too.
    let mut issued = 0;
    while !executor.is_idle() {
        for effect in executor.run() {
            let done = Event::done(effect.id);
            executor.deliver(match effect.task {
                Task::Request(request) => match request.header("authorization").unwrap() {
                    "Bearer t1" => done.with_status(401),
                    "Bearer t2" => done.with_status(200),
                    _ => {
                        issued += 1;
                        done.with_status(200)
                            .with_body(format!(r#"{{"access_token": "t{issued}"}}"#))
                    }
                },
                _ => done,
            });
        }
    }
    assert_eq!(issued, 2);
}

#[test]
fn a_file_goes_as_multipart() {
    let host = serving([text(201, "")]);
    let receipt = host.store("image/png", Some("a\"\r\n.png"), b"PIXELS");
    call(&post(), &host, json!({"dni": "30111222", "receipt": receipt}));
    let sent = host.sent(API).remove(0);
    let boundary =
        sent.header("content-type").unwrap().strip_prefix("multipart/form-data; boundary=");
    assert_eq!(
        body_of(&sent).replace(boundary.unwrap(), "B"),
        "--B\r\nContent-Disposition: form-data; name=\"dni\"\r\n\r\n30111222\r\n\
         --B\r\nContent-Disposition: form-data; name=\"receipt\"; filename=\"a%22%0D%0A.png\"\r\n\
         Content-Type: image/png\r\n\r\nPIXELS\r\n--B--\r\n"
    );
}

#[test]
fn a_response_is_kept_as_a_file_unless_it_is_a_page() {
    let invoice = text(200, b"%PDF\xff".to_vec())
        .with("content-type", "application/pdf")
        .with("content-disposition", "attachment; filename*=UTF-8''..%2Ffactura%20a%C3%B1o.pdf");
    let host = serving([invoice, text(200, "<p>Sign in</p>").with("content-type", "text/html")]);
    let asked = ToolCall { save_as_file: true, ..tool_call(json!({"dni": "1"})) };
    let file: File = finish(get().call(&host, &asked)).body.unwrap().to().unwrap();
    assert_eq!(
        (&*file.media_type, file.name.as_deref()),
        ("application/pdf", Some("factura año.pdf"))
    );
    assert_eq!(finish(host.load_file(&file)).unwrap(), b"%PDF\xff");
    assert_eq!(finish(get().call(&host, &asked)).body, Some("<p>Sign in</p>".into()));
}

#[test]
fn a_dataset_gives_its_rows() {
    let host = Scripted::new();
    host.script("dataset:coverage", [text(200, r#"[{"zip": "0141"}]"#)]);
    let tools = toolbox(json!({"kind": "dataset", "dataset": "coverage"}));
    assert_eq!(
        call(&tools, &host, json!({"zip": "0141"})).body.unwrap().to_string(),
        r#"[{"zip":"0141"}]"#
    );
    assert_eq!(body_of(&host.sent("dataset")[0]), r#"{"zip":"0141"}"#);
}

#[test]
fn nothing_is_sent_with_a_missing_secret_or_to_a_private_address() {
    for (file, cause) in [
        (json!({"url": "https://api.test/?k={{secrets.OTHER}}"}), "the secret `OTHER` is not set"),
        (json!({"url": "http://127.0.0.1:1/"}), "--allow-net 127.0.0.1"),
    ] {
        let host = Scripted::new();
        assert!(call(&toolbox(file), &host, "{}").error.unwrap().contains(cause));
        assert!(host.sent("").is_empty());
    }
}

#[test]
fn only_public_or_listed_addresses_are_allowed() {
    let allows = |list: &str, host: &str| {
        list.parse::<Network>().unwrap().check(&format!("http://{host}/").parse().unwrap()).is_ok()
    };
    let private = "localhost a.LOCALHOST. 127.1 2130706433 0x7f.0.0.1 0.0.0.0 10.1.2.3 172.31.0.1 \
        192.168.0.1 169.254.0.1 100.64.0.1 224.0.0.1 [::1] [::] [fd00::1] [fe80::1] \
        [::ffff:10.0.0.1] [64:ff9b::a00:1] [2002:a00:1::]";
    private.split_whitespace().for_each(|host| assert!(!allows("", host), "{host}"));
    let public = ["api.test", "notlocalhost", "172.32.0.1", "[2600::1]", "[::ffff:172.32.0.1]"];
    public.into_iter().for_each(|host| assert!(allows("", host), "{host}"));
    assert!(allows("10.0.0.0/8, 127.0.0.1", "localhost") && !allows("10.0.0.0/8", "localhost"));
    assert!("10.0.0.0/33".parse::<Network>().is_err());
}

#[test]
fn a_bad_tool_names_its_fault() {
    for (file, cause) in [
        (json!({}), "needs a `url`"),
        (json!({"url": "https://{{host}}/x"}), "not in the host"),
        (json!({"url": "https://api.test{{path}}"}), "not in the host"),
        (json!({"url": "api.test/x"}), "http:// or https://"),
        (json!({"url": "https://ana:pw@api.test"}), "use `auth`"),
        (json!({"url": "https://api.test/{{dni | digits}}"}), "filters go in the action"),
        (json!({"url": "https://api.test/{{dni"}), "never closed"),
        (json!({"url": API, "headers": {"X Y": ""}}), "not a header's name"),
        (json!({"url": API, "timeoutMs": 0}), "`timeoutMs`"),
        (json!({"kind": "dataset"}), "needs a `dataset`"),
    ] {
        let error = tool(file).check().unwrap_err().to_string();
        assert!(error.contains(cause), "{error}");
    }
}

#[test]
fn a_tool_says_where_its_secrets_go() {
    let auth = json!({"type": "oauth2", "tokenUrl": "https://login.test/t", "clientId": "app",
        "clientSecret": "{{secrets.B}}"});
    let tool = tool(json!({"url": "https://api.test/{{id}}?k={{secrets.A}}", "auth": auth}));
    let uses: Vec<_> =
        tool.secret_uses().iter().map(|it| format!("{} {}", it.secret, it.origin)).collect();
    assert_eq!(uses, ["A https://api.test", "B https://api.test", "B https://login.test"]);
    assert_eq!(tool.required_params(), ["id"]);
}

#[test]
fn a_response_in_a_windows_encoding_keeps_its_letters() {
    let host = serving([text(200, b"{\"name\": \"Jos\xe9 Mu\xf1oz \x80 \x9f\xa1\"}".to_vec())]);
    let body = call(&get(), &host, r#"{"dni": 1}"#).body.unwrap();
    assert_eq!(body.to_string(), r#"{"name":"José Muñoz € Ÿ¡"}"#);
}

#[test]
fn a_header_that_announces_a_form_gets_one() {
    let host = serving([text(200, "")]);
    let headers = json!({"Content-Type": "application/x-www-form-urlencoded; charset=utf-8"});
    call(
        &toolbox(json!({"method": "POST", "url": API, "headers": headers})),
        &host,
        r#"{"a": "b&c"}"#,
    );
    assert_eq!(body_of(&host.sent(API)[0]), "a=b%26c");
}

#[test]
fn plain_text_that_looks_like_a_number_stays_as_written() {
    let host = serving([text(200, "1.10\n").with("content-type", "text/plain; charset=utf-8")]);
    assert_eq!(call(&get(), &host, r#"{"dni": 1}"#).body, Some("1.10".into()));
}
