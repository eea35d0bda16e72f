//! A voice host, a caller, a model and an API, all on a virtual clock.

use std::{collections::VecDeque, rc::Rc};

use cauce_agent::{
    Bundle, Release, Request, Secrets, Workspace,
    effects::{Effect, Event, Task},
};
use cauce_call::{Call, Plan, Settings, Step};
use cauce_signal::*;
use serde_json::{Value, json};

const TICK: u64 = 10;
pub const WORD_MS: u64 = 200;
const VOICE_DELAY: u64 = 100;

pub fn agent(more: Value) -> Value {
    let mut agent = json!({
        "format": 1, "id": "isp", "name": "Recepción", "locale": "es-AR", "timeZone": "UTC",
        "prompt": "Sos la recepción.", "tools": ["get_customer", "book"],
        "knowledge": ["planes.md", "pagos.md"],
        "model": {"provider": "openai", "name": "main", "baseUrl": "https://model.test/v1"},
        "voice": {
            "greeting": "Hola.", "stt": {"provider": "deepgram", "apiKey": "{{secrets.STT}}"},
            "tts": {"provider": "cartesia", "voice": "ana", "apiKey": "{{secrets.TTS}}"},
            "variables": {"idioma": {"type": "text"}, "piso": {"type": "number"}},
        },
    });
    merge(&mut agent, more);
    agent
}

pub fn merge(into: &mut Value, patch: Value) {
    match (into, patch) {
        (Value::Object(fields), Value::Object(patch)) => {
            for (name, value) in patch {
                match value {
                    Value::Null => drop(fields.remove(&name)),
                    value => merge(fields.entry(name).or_insert(Value::Null), value),
                }
            }
        }
        (into, patch) => *into = patch,
    }
}

pub fn when_asked(id: &str, from: &str, to: &str) -> Value {
    let trigger = json!({"type": "model", "condition": "El llamante pregunta por una factura."});
    json!({"id": id, "from": from, "to": to, "trigger": trigger})
}

pub fn when_equal(id: &str, from: &str, to: &str, name: &str, equals: Value) -> Value {
    let trigger = json!({"type": "variable", "name": name, "equals": equals});
    json!({"id": id, "from": from, "to": to, "trigger": trigger})
}

/// A reception, and a billing subagent that the model can go to and come back from.
pub fn with_billing(more: Value) -> Value {
    let mut billing = json!({
        "id": "billing", "name": "Facturación", "prompt": "Sos facturación.",
        "entryPhrase": "Habla facturación.", "tts": {"voice": "beto"},
    });
    merge(&mut billing, more);
    let mut back = when_asked("back", "billing", "main");
    back["trigger"]["condition"] = json!("El llamante quiere hablar de otra cosa.");
    agent(
        json!({"subagents": [billing], "transitions": [when_asked("bill", "main", "billing"), back]}),
    )
}

pub const DEBT: &str = include_str!("debt.json");

pub fn bundle(agent: &Value) -> Bundle {
    bundle_with(agent, DEBT)
}

pub fn bundle_with(agent: &Value, flow: &str) -> Bundle {
    let tool = |method: &str, path: &str| {
        json!({"kind": "http", "method": method, "url": format!("https://api.test/{path}"),
               "params": {"day": {}, "phone": {}, "dni": {}}, "sample": {"overdue": 0}})
        .to_string()
    };
    let mut workspace = Workspace::default();
    for (path, text) in [
        ("agents/isp.json", agent.to_string()),
        ("tools/get_customer.json", tool("GET", "get_customer")),
        ("tools/book.json", tool("POST", "book")),
        ("flows/debt.json", flow.into()),
        ("knowledge/planes.md", "# Planes de fibra\n\nEl plan de fibra cuesta 9000 pesos.".into()),
        ("knowledge/pagos.md", "# Medios de pago\n\nSe puede pagar con tarjeta.".into()),
    ] {
        workspace.add_file(path, &text).unwrap();
    }
    Settings::read(&workspace.agents["isp"]).unwrap();
    workspace.bundle(None).unwrap()
}

#[derive(Clone, Default)]
pub struct Reply {
    text: String,
    calls: Vec<(String, Value)>,
    delay: u64,
    status: Option<u16>,
}

pub fn says(text: &str) -> Reply {
    Reply { text: text.into(), delay: 100, ..Reply::default() }
}

pub fn calls(name: &str) -> Reply {
    says("").and(name, json!({}))
}

pub fn fails() -> Reply {
    Reply { status: Some(401), ..says("") }
}

impl Reply {
    pub fn and(mut self, name: &str, arguments: Value) -> Self {
        self.calls.push((name.into(), arguments));
        self
    }

    pub fn after(self, delay: u64) -> Self {
        Self { delay, ..self }
    }
}

struct Playing {
    id: u64,
    text: String,
    voice: String,
    played_ms: u64,
    ready_at: u64,
}

enum Happening {
    Signal(Signal),
    Event(Event),
}

type Model = Box<dyn FnMut(&Value) -> Reply>;

pub struct Rig {
    call: Call,
    header: Header,
    pub now: u64,
    wake_at: Option<u64>,
    agenda: Vec<(u64, Happening)>,
    queue: VecDeque<Playing>,
    pub is_paused: bool,
    replies: VecDeque<Reply>,
    /// Answers when the scripted replies run out.
    pub model: Model,
    /// The API's delay, status and body.
    pub api: (u64, u16, Value),
    pub dead_voices: Vec<&'static str>,
    pub transfers_fail: bool,
    pub loses_marks: bool,
    pub orders: Vec<(u64, Order)>,
    pub asked: Vec<Value>,
    pub fetched: Vec<Request>,
    /// As `voice: words`.
    pub heard: Vec<String>,
}

pub fn plan(agent: &Value) -> Rc<Plan> {
    plan_of(bundle(agent))
}

pub fn plan_of(bundle: Bundle) -> Rc<Plan> {
    let secrets = Secrets::from_iter([("STT", "stt-key"), ("TTS", "tts-key")]);
    let release = Release::new(bundle, secrets, Default::default()).unwrap();
    Rc::new(Plan::new(Rc::new(release)).unwrap())
}

impl Rig {
    /// A call that has been greeted.
    pub fn new(agent: &Value) -> Self {
        let mut rig = Self::starting(agent, json!({}));
        rig.wait(1000);
        rig
    }

    pub fn starting(agent: &Value, start: Value) -> Self {
        Self::on(plan(agent), start)
    }

    pub fn on(plan: Rc<Plan>, more: Value) -> Self {
        let mut start = json!({"header": {"id": "c1", "agent": "isp", "line": "twilio",
            "from": "+541155550000", "to": "+541140000000", "startedAt": "2027-03-10T15:00:00Z"}});
        merge(&mut start, more);
        let start: Start = serde_json::from_str(&start.to_string()).unwrap();
        let header = start.header.clone();
        let (call, step) = Call::start(plan, start);
        let mut rig = Self {
            call,
            header,
            now: 0,
            wake_at: None,
            agenda: Vec::new(),
            queue: VecDeque::new(),
            is_paused: false,
            replies: VecDeque::new(),
            model: Box::new(|_| says("Listo.")),
            api: (100, 200, json!({"overdue": 0})),
            dead_voices: Vec::new(),
            transfers_fail: false,
            loses_marks: false,
            orders: Vec::new(),
            asked: Vec::new(),
            fetched: Vec::new(),
            heard: Vec::new(),
        };
        rig.follow(step);
        rig
    }

    pub fn will(&mut self, replies: impl IntoIterator<Item = Reply>) -> &mut Self {
        self.replies.extend(replies);
        self
    }

    pub fn signal(&mut self, signal: Signal) -> &mut Self {
        let step = self.call.signal(self.now, signal);
        self.follow(step);
        self
    }

    /// The caller makes a sound for this long, in which the transcriber finds these words.
    pub fn sound(&mut self, milliseconds: u64, words: &str) -> &mut Self {
        self.signal(Signal::SpeechStarted).wait(milliseconds + QUIET_MS);
        self.signal(Signal::SpeechStopped).wait(50);
        self.signal(Signal::Words(words.into())).signal(Signal::Transcribed)
    }

    pub fn say(&mut self, words: &str) -> &mut Self {
        self.sound(400, words)
    }

    /// Says something and listens to the whole answer.
    pub fn ask(&mut self, words: &str) -> &mut Self {
        self.say(words).wait(6000)
    }

    pub fn press(&mut self, keys: &str) -> &mut Self {
        for key in keys.chars() {
            self.signal(Signal::Digit(key)).wait(300);
        }
        self
    }

    pub fn wait(&mut self, milliseconds: u64) -> &mut Self {
        (0..milliseconds / TICK).for_each(|_| self.tick());
        self
    }

    pub fn until(&mut self, holds: impl Fn(&Self) -> bool) -> &mut Self {
        let deadline = self.now + 200_000;
        while !holds(self) {
            assert!(self.now < deadline, "it never happened: {:#?}", self.heard);
            self.tick();
        }
        self
    }

    pub fn hang_up(&mut self) -> CallRecord {
        self.signal(Signal::HungUp).end()
    }

    pub fn end(&mut self) -> CallRecord {
        self.until(|rig| rig.count(&Order::Close) > 0).record()
    }

    pub fn record(&self) -> CallRecord {
        let entries = self.orders.iter().filter_map(|(_, order)| match order {
            Order::Note(entry) => Some(entry.clone()),
            _ => None,
        });
        CallRecord::new(self.header.clone(), entries)
    }

    pub fn path(&self) -> Vec<String> {
        self.record().nodes.into_iter().map(|visit| visit.node).collect()
    }

    pub fn count(&self, order: &Order) -> usize {
        self.orders.iter().filter(|(_, given)| given == order).count()
    }

    pub fn exits(&self) -> Vec<(u64, &Exit)> {
        let exits = self.orders.iter().filter_map(|(at, order)| match order {
            Order::Leave(exit) => Some((*at, exit)),
            _ => None,
        });
        exits.collect()
    }

    pub fn offered(&self) -> Vec<&str> {
        let tools = self.asked.last().unwrap()["tools"].as_array().unwrap();
        tools.iter().map(|tool| tool["function"]["name"].as_str().unwrap()).collect()
    }

    /// The last request's messages, as `role: content`.
    pub fn context(&self) -> Vec<String> {
        let messages = self.asked.last().unwrap()["messages"].as_array().unwrap();
        let text = |value: &Value| value.as_str().unwrap_or_default().to_owned();
        messages.iter().map(|each| text(&each["role"]) + ": " + &text(&each["content"])).collect()
    }

    pub fn told(&self, text: &str) -> bool {
        self.context().iter().any(|message| message.contains(text))
    }

    fn tick(&mut self) {
        self.now += TICK;
        while let Some(due) = self.agenda.iter().position(|(at, _)| *at <= self.now) {
            let step = match self.agenda.remove(due).1 {
                Happening::Signal(signal) => self.call.signal(self.now, signal),
                Happening::Event(event) => self.call.deliver(self.now, event),
            };
            self.follow(step);
        }
        if self.wake_at.is_some_and(|at| at <= self.now) {
            let step = self.call.wake(self.now);
            self.follow(step);
        }
        self.play();
    }

    fn play(&mut self) {
        let can_play = |line: &&mut Playing| !self.is_paused && line.ready_at <= self.now;
        let Some(line) = self.queue.front_mut().filter(can_play) else { return };
        let id = line.id;
        if self.dead_voices.contains(&&*line.voice) {
            line.ready_at = u64::MAX;
            self.signal(Signal::Mute(id));
            return;
        }
        line.played_ms += TICK;
        if line.played_ms == TICK {
            self.signal(Signal::Playing(id));
        } else if line.played_ms >= WORD_MS * line.text.split(' ').count() as u64 {
            self.heard.push(format!("{}: {}", line.voice, line.text));
            self.queue.pop_front();
            if !self.loses_marks {
                self.signal(Signal::Played(id));
            }
        }
    }

    fn follow(&mut self, Step { orders, effects, wake_at }: Step) {
        assert!(wake_at.is_none_or(|at| at > self.now), "it asks to be woken in the past");
        self.wake_at = wake_at;
        effects.into_iter().for_each(|effect| self.perform(effect));
        orders.into_iter().for_each(|order| self.obey(order));
    }

    fn enqueue(&mut self, id: u64, text: &str, voice: &str, delay: u64) {
        let (text, voice, ready_at) = (text.into(), voice.into(), self.now + delay);
        self.queue.push_back(Playing { id, text, voice, played_ms: 0, ready_at });
    }

    fn obey(&mut self, order: Order) {
        assert_eq!(self.count(&Order::Close), 0, "{order:?} came after the close");
        match &order {
            Order::Say { id, text, voice } => {
                assert!(!text.trim().is_empty());
                self.enqueue(*id, text, voice.voice.as_deref().unwrap_or("live"), VOICE_DELAY);
            }
            Order::Respond { id } => {
                let Reply { text, calls, delay, .. } = self.next_reply(&Value::Null);
                self.enqueue(*id, &text, "live", delay);
                let calls = calls.into_iter().map(|(name, arguments)| Invocation {
                    id: format!("{name}-{id}"),
                    name,
                    arguments: cauce_json::Json::of(&arguments),
                });
                let tokens = Tokens { input: 10, output: 2 };
                let done = Signal::Responded { id: *id, text, calls: calls.collect(), tokens };
                self.agenda.push((self.now + delay, Happening::Signal(done)));
            }
            Order::Pause => self.is_paused = true,
            Order::Resume => self.is_paused = false,
            Order::Hush => self.hush(),
            Order::Leave(Exit { number: Some(_), .. }) => {
                let outcome =
                    if self.transfers_fail { Signal::TransferFailed } else { Signal::Transferred };
                self.agenda.push((self.now + 200, Happening::Signal(outcome)));
            }
            _ => {}
        }
        self.orders.push((self.now, order));
    }

    fn hush(&mut self) {
        let mut cuts = Vec::new();
        for Playing { id, text, voice, played_ms, .. } in self.queue.drain(..) {
            let words: Vec<_> = text.split(' ').take((played_ms / WORD_MS) as usize).collect();
            self.heard
                .extend((!words.is_empty()).then(|| format!("{voice}: {}…", words.join(" "))));
            cuts.push((id, words.join(" ")));
        }
        self.is_paused = false;
        self.agenda.push((self.now, Happening::Signal(Signal::Hushed(cuts))));
    }

    fn next_reply(&mut self, request: &Value) -> Reply {
        self.replies.pop_front().unwrap_or_else(|| (self.model)(request))
    }

    /// Cancelled effects are answered all the same, as providers go on sending.
    fn perform(&mut self, Effect { id, task }: Effect) {
        let Task::Request(request) = task else { return assert_eq!(task, Task::Cancel) };
        let mut events = Vec::new();
        if request.url.starts_with("https://api.test/") {
            let (delay, status, body) = self.api.clone();
            events.push((delay, Event::done(id).with_status(status).with_body(body.to_string())));
            self.fetched.push(request);
        } else {
            let body: Value = serde_json::from_slice(&request.body.0).unwrap();
            assert_well_formed(&body);
            let reply = self.next_reply(&body);
            events = stream(id, &reply, body["stream"] == true);
            self.asked.push(body);
        }
        let due = |(delay, event)| (self.now + delay, Happening::Event(event));
        self.agenda.extend(events.into_iter().map(due));
    }
}

/// Providers refuse a tool call that has no result right behind it.
fn assert_well_formed(request: &Value) {
    let mut open = Vec::new();
    for message in request["messages"].as_array().unwrap() {
        if message["role"] == "tool" {
            assert_eq!(message["tool_call_id"], open.remove(0));
        } else {
            assert!(open.is_empty(), "{request:#}");
            let calls = message["tool_calls"].as_array().into_iter().flatten();
            open = calls.map(|call| call["id"].clone()).collect();
        }
    }
    assert!(open.is_empty());
    assert_ne!(request["messages"].as_array().unwrap().last().unwrap()["role"], "assistant");
}

fn stream(id: u32, reply: &Reply, streams: bool) -> Vec<(u64, Event)> {
    let usage = json!({"prompt_tokens": 100, "completion_tokens": 10});
    if reply.status.is_some() || !streams {
        let choice = json!({"message": {"content": reply.text}, "finish_reason": "stop"});
        let body = json!({"choices": [choice], "usage": usage}).to_string();
        let whole = Event::done(id).with_status(reply.status.unwrap_or(200)).with_body(body);
        return vec![(reply.delay, whole)];
    }
    let words = reply.text.split_inclusive(' ').map(|word| json!({"delta": {"content": word}}));
    let calls = reply.calls.iter().enumerate().map(|(index, (name, arguments))| {
        let function = json!({"name": name, "arguments": arguments.to_string()});
        let call =
            json!({"index": index, "id": format!("call_{id}_{index}"), "function": function});
        json!({"delta": {"tool_calls": [call]}})
    });
    let choices = words.chain(calls).chain([json!({"delta": {}, "finish_reason": "stop"})]);
    let chunk = |choice| format!("data: {}\n\n", json!({"choices": [choice], "usage": usage}));
    let mut events = vec![Event::chunk(id, "").with_status(200)];
    events.extend(choices.map(|choice| Event::chunk(id, chunk(choice))));
    events.push(Event::done(id).with_body("data: [DONE]\n\n"));
    (0..).map(|n| reply.delay + n * 20).zip(events).collect()
}

/// A transcript's turns, as `node: text`, or `caller: text`.
pub fn turns(record: &CallRecord) -> Vec<String> {
    let turn = |said: &Utterance| match said.speaker {
        Speaker::Caller => format!("caller: {}", said.text),
        Speaker::Agent => format!("{}: {}", said.node.as_deref().unwrap_or("agent"), said.text),
    };
    record.transcript.iter().map(turn).collect()
}
