//! A customer talking to the example's agent. Every turn's state goes through JSON, and every
//! run's trace must replay.

use std::{cell::RefCell, collections::VecDeque, fs, rc::Rc};

use cauce_agent::{
    Conversation, Customer, File, Incoming, Input, Network, Published, Release, Reply, Request,
    RunTrace, Workspace, scenario,
};
use cauce_flow::{Flow, simulate};
use cauce_json::{Json, read_file};
use serde::{Serialize, de::DeserializeOwned};
use serde_json::{Value, json};

use crate::{
    host::{Scripted, finish, json},
    providers::{KEY, Says, openai, parsed, says},
};

pub const API: &str = "https://api.example.com/";
pub const CUSTOMERS: &str = "https://api.example.com/customers/";
pub const MODEL: &str = "https://api.openai.com/";
pub const SECRET: &str = "billing-key-0123456789";
pub const ASK_DNI: &str = "¿Me pasás el DNI o CUIT del titular?";
pub const RETRY_DNI: &str = "No lo pude leer. Escribí solo el número.";
pub const OVERDUE: &str =
    "Ana, hay 1 factura(s) impaga(s) por $15.300,50. Podés pagar en https://example.com/p/1";
pub const HANDOFF: &str = "Te paso con una persona del equipo.";

pub fn example() -> Workspace {
    let mut workspace = Workspace::default();
    for folder in ["agents", "flows", "tools", "skills", "knowledge"] {
        for entry in fs::read_dir(format!("../../examples/isp/{folder}")).unwrap() {
            let path = entry.unwrap().path();
            let name = format!("{folder}/{}", path.file_name().unwrap().display());
            workspace.add_file(&name, &fs::read_to_string(path).unwrap()).unwrap();
        }
    }
    workspace.agents.retain(|id, _| id == "isp");
    workspace.tools.shift_remove("get_customer");
    let headers = json!({"Authorization": "Bearer {{secrets.BILLING}}"});
    for (name, method, path) in [
        ("get_customer", "GET", "customers/{{dni}}"),
        ("get", "GET", "get"),
        ("post", "POST", "post"),
    ] {
        let tool = json!({"kind": "http", "method": method, "url": format!("{API}{path}"), "headers": headers});
        workspace.add_file(&format!("tools/{name}.json"), &tool.to_string()).unwrap();
    }
    workspace
}

pub fn through_json<T: Serialize + DeserializeOwned>(value: &T) -> T {
    serde_json::from_str(&serde_json::to_string(value).unwrap()).unwrap()
}

pub fn texts(reply: &Reply) -> Vec<&str> {
    reply.messages.iter().map(|message| message.text.as_str()).collect()
}

/// What the model answers to a reading.
pub fn reads(flow: &str, act: &str, values: &[(&str, &str)]) -> Says {
    let values: Value =
        values.iter().map(|(name, value)| json!({"name": name, "value": value})).collect();
    says(json!({"flow": flow, "values": values, "act": act, "also": "", "tie": ""}))
}

pub fn words(answer: &str, messages: &[&str]) -> Says {
    says(json!({"answer": answer, "messages": messages}))
}

pub struct Chat {
    pub workspace: Workspace,
    pub host: Scripted,
    pub conversation: Conversation,
    pub customer: Customer,
    release: Option<Release>,
    script: Rc<RefCell<VecDeque<Says>>>,
    /// Each with the file that its run started on.
    runs: Vec<(RunTrace, String)>,
}

impl Chat {
    pub fn new(flows: impl IntoIterator<Item = Value>) -> Self {
        let mut chat = Self {
            workspace: example(),
            host: Scripted::new(),
            conversation: Conversation::default(),
            customer: Customer { id: "ana".into(), ..Customer::default() },
            release: None,
            script: Rc::default(),
            runs: Vec::new(),
        };
        flows.into_iter().for_each(|flow| chat.publish(&flow, 1));
        chat.host.serve(CUSTOMERS, |request| match request.url.trim_start_matches(CUSTOMERS) {
            "36647595" => {
                let invoices = json!([{"status": "overdue", "amount": 15300.5}]);
                json(200, json!({"name": "Ana", "pay_link": "https://example.com/p/1", "invoices": invoices}))
            }
            "30111222" => json(200, json!({"name": "Luis", "invoices": []})),
            _ => json(404, json!({})),
        });
        chat.host.script(&format!("{API}post"), [json(200, json!(700))]);
        chat
    }

    pub fn with_model(flows: impl IntoIterator<Item = Value>) -> Self {
        let mut chat = Self::new(flows);
        chat.set(
            "model",
            json!({"provider": "openai", "name": "gpt-6-luna", "apiKey": "{{secrets.KEY}}"}),
        );
        let script = chat.script.clone();
        chat.host.serve(MODEL, move |request| {
            openai(request, &script.borrow_mut().pop_front().expect("one model call too many"))
        });
        chat
    }

    /// Sets a field of the agent's file.
    pub fn set(&mut self, field: &str, value: Value) {
        let mut agent = serde_json::to_value(&self.workspace.agents["isp"]).unwrap();
        agent[field] = value;
        self.workspace.agents["isp"] = read_file(&agent.to_string()).unwrap();
        self.release = None;
    }

    pub fn publish(&mut self, flow: &Value, version: u32) {
        let id = flow["id"].as_str().unwrap().to_owned();
        let published = Published::new(version, flow.to_string());
        match self.workspace.flows.insert(id.clone(), published) {
            Some(old) => drop(
                self.host.versions.borrow_mut().insert((id, old.version), old.text().to_owned()),
            ),
            None => self.workspace.agents["isp"].flows.push(id),
        }
        self.release = None;
    }

    /// Republishes one of the example's flows with a change.
    pub fn edit(&mut self, id: &str, change: impl FnOnce(&mut Value)) {
        let published = &self.workspace.flows[id];
        let (version, text) = (published.version, published.text().to_owned());
        let mut flow = serde_json::from_str(&text).unwrap();
        change(&mut flow);
        self.publish(&flow, version + 1);
    }

    pub fn release(&mut self) -> &Release {
        self.release.get_or_insert_with(|| {
            let secrets = [("KEY", KEY), ("BILLING", SECRET)].into_iter().collect();
            let bundle = through_json(&self.workspace.bundle(None).unwrap());
            Release::new(bundle, secrets, Network::default()).unwrap()
        })
    }

    pub fn say(&mut self, text: &str) -> Reply {
        self.take(Input::Message(Incoming::text(text)))
    }

    /// The turn must make exactly these model calls.
    pub fn say_with<const N: usize>(&mut self, text: &str, model: [Says; N]) -> Reply {
        self.expect(model);
        self.say(text)
    }

    pub fn expect(&self, model: impl IntoIterator<Item = Says>) {
        self.script.borrow_mut().extend(model);
    }

    pub fn tap(&mut self, choice: usize) -> Reply {
        self.take(Input::Message(Incoming { choice: Some(choice), ..Incoming::default() }))
    }

    pub fn send(&mut self, text: &str, attachments: &[File]) -> Reply {
        self.take(Input::Message(Incoming {
            attachments: attachments.into(),
            ..Incoming::text(text)
        }))
    }

    /// A turn that never ends, and so stores nothing.
    pub fn crash_on(&mut self, text: &str) {
        self.release();
        let (mut conversation, mut customer) = (self.conversation.clone(), self.customer.clone());
        let (release, input) =
            (self.release.as_ref().unwrap(), Input::Message(Incoming::text(text)));
        let turn = release.turn(&self.host, &mut conversation, &mut customer, input);
        assert!(futures_util::FutureExt::now_or_never(turn).is_none());
    }

    pub fn take(&mut self, input: Input) -> Reply {
        self.release();
        let release = self.release.as_ref().unwrap();
        let reply =
            finish(release.turn(&self.host, &mut self.conversation, &mut self.customer, input));
        assert!(self.script.borrow().is_empty(), "a model call was not made: {reply:#?}");
        self.conversation = through_json(&self.conversation);
        for trace in through_json(&reply).trace.runs {
            let (run, file) = (trace.run, self.workspace.flows.get(&trace.flow));
            self.runs.push((trace, file.map(|it| it.text().to_owned()).unwrap_or_default()));
            let (traces, files): (Vec<_>, Vec<_>) = self
                .runs
                .iter()
                .filter(|it| it.0.run == run)
                .map(|it| (it.0.clone(), &it.1))
                .unzip();
            if !traces[0].started {
                continue;
            }
            let scenario = through_json(&scenario(&traces));
            let replayed = simulate(&Flow::read(files[0]).unwrap(), &scenario, release);
            let outcomes =
                [&replayed.turns[traces.len() - 1].outcome, &traces.last().unwrap().outcome];
            let [again, first] = outcomes.map(|outcome| Json::of(outcome).to_string());
            assert_eq!(again, first, "the trace does not replay");
        }
        self.host.pass(20);
        reply
    }

    pub fn sent(&self, path: &str) -> Vec<Request> {
        self.host.sent(&format!("{API}{path}"))
    }

    pub fn prompts(&self) -> Vec<Value> {
        self.host.sent(MODEL).iter().map(parsed).collect()
    }

    pub fn last_prompt(&self) -> String {
        self.prompts().last().unwrap()["messages"].to_string()
    }

    pub fn fallback(&self) -> String {
        self.workspace.agents["isp"].fallback_message().to_owned()
    }
}
