//! A turn: the message is read, a flow advances or the agent answers, and the result is worded.

mod answer;
mod attachments;
mod handoff;
mod hear;
mod offer;
mod persona;
mod run;
mod sensitive;
mod steer;
mod tool_use;
mod wording;

use cauce_flow::{Context, Library, Wording};
use cauce_json::Json;
use cauce_locale::{Phrase, phrase};
use cauce_template::Setting;
pub use persona::Persona;

use crate::{
    Completion, Conversation, Customer, Host, Input, Message, Model, ModelCall, Prompt, Purpose,
    Release, Reply, Speaker, Status, ToolAnswer, ToolCall, ToolTrace, trace::elapsed,
};

/// After this long with no turn and no run waiting, a conversation starts from nothing.
const IDLE_MS: i64 = 24 * 60 * 60 * 1000;

impl Release {
    /// Takes one turn. It cannot fail: what goes wrong is in the trace, or in a ticket.
    ///
    /// A conversation's turns must run one at a time. If the future may be dropped, pass copies of
    /// the conversation and the customer.
    pub async fn turn(
        &self,
        host: &dyn Host,
        conversation: &mut Conversation,
        customer: &mut Customer,
        input: Input,
    ) -> Reply {
        Turn::new(self, host, conversation, customer).take(input).await
    }

    /// Like [`Release::turn`], but silent where the agent would answer with no flow, so that the
    /// caller can. A model reads the message only for a flow that is waiting or was chosen.
    pub async fn flow_turn(
        &self,
        persona: Persona<'_>,
        host: &dyn Host,
        conversation: &mut Conversation,
        customer: &mut Customer,
        input: Input,
    ) -> Reply {
        let turn = Turn::new(self, host, conversation, customer);
        Turn { flows_only: true, persona, ..turn }.take(input).await
    }
}

pub(crate) struct Turn<'a> {
    pub release: &'a Release,
    pub persona: Persona<'a>,
    pub host: &'a dyn Host,
    pub conversation: &'a mut Conversation,
    pub customer: &'a mut Customer,
    pub setting: Setting,
    pub reply: Reply,
    pub flows_only: bool,
    /// Is the same if this turn is lost in a crash and another takes its place.
    stamp: String,
    /// The agent still has to answer, and this is what it says if it cannot.
    owed: Option<&'a str>,
    /// The customer asked a question on the side: the positions of its run and its first message.
    question: Option<(usize, usize)>,
    /// By position in the reply's messages.
    wordings: Vec<(usize, Wording)>,
    sensitive: Vec<Json>,
    /// So that the customer waits for at most one timeout.
    is_model_down: bool,
    is_stumped: bool,
}

impl<'a> Turn<'a> {
    pub fn new(
        release: &'a Release,
        host: &'a dyn Host,
        conversation: &'a mut Conversation,
        customer: &'a mut Customer,
    ) -> Self {
        Self {
            release,
            persona: Persona::of(release),
            host,
            conversation,
            customer,
            setting: release.setting(host.now()),
            reply: Reply::default(),
            flows_only: false,
            stamp: String::new(),
            owed: None,
            question: None,
            wordings: Vec::new(),
            sensitive: Vec::new(),
            is_model_down: false,
            is_stumped: false,
        }
    }

    async fn take(mut self, input: Input) -> Reply {
        self.stamp = self.stamp_for(&input);
        self.reply.status = match &self.conversation {
            it if it.is_human => Status::Human,
            it if it.active.is_some() => Status::Waiting,
            _ => Status::Answered,
        };
        self.wake().await;
        self.forget_if_idle();
        match input {
            Input::Message(message) => self.hear(message).await,
            Input::Start(start) => self.start_as_told(start).await,
            Input::Wake => {
                self.carry_on().await;
                self.speak().await;
            }
        }
        self.close()
    }

    fn stamp_for(&self, input: &Input) -> String {
        let agent = &self.release.agent().id;
        match (self.conversation.last_turn, input) {
            (Some(last), _) => format!("{agent}/{last}-{}", self.conversation.turns),
            (None, Input::Message(it)) if !it.id.is_empty() => format!("{agent}/{}", it.id),
            (None, Input::Start(it)) if !it.id.is_empty() => format!("{agent}/{}", it.id),
            _ => format!("{agent}/{}", self.setting.now.as_millisecond()),
        }
    }

    /// In milliseconds.
    fn since_last_turn(&self) -> i64 {
        let now = self.setting.now.as_millisecond();
        self.conversation.last_turn.map_or(i64::MAX, |last| now.saturating_sub(last))
    }

    fn forget_if_idle(&mut self) {
        let conversation = &self.conversation;
        let is_free = conversation.active.is_none() && !conversation.is_human;
        let has_expired = self.reply.finished.iter().any(|run| run.status == Status::Abandoned);
        let is_idle = conversation.last_turn.is_some() && self.since_last_turn() > IDLE_MS;
        if is_free && (has_expired || (is_idle && self.reply.trace.runs.is_empty())) {
            self.drop_parked();
            self.conversation.resolve();
        }
    }

    /// Says what is still to be said: the agent's own answer, or else the flow's wording.
    async fn speak(&mut self) {
        let was_spoken_to =
            self.conversation.lines.last().is_some_and(|it| it.by == Speaker::Customer);
        if let Some(otherwise) = self.owed.take().filter(|_| was_spoken_to && !self.flows_only) {
            return self.answer(otherwise).await;
        }
        let answer = self.word(self.question.is_some()).await;
        let Some((answer, (run, first))) = answer.zip(self.question) else { return };
        match self.reply.messages.get_mut(first) {
            Some(message) if message.text.is_empty() => message.text.clone_from(&answer),
            Some(message) => message.text = format!("{answer}\n\n{}", message.text),
            None => self.reply.messages.push(Message::text(&answer)),
        }
        if let Some(run) = self.reply.trace.runs.get_mut(run) {
            run.outcome.prepend(&answer);
            run.reading.iter_mut().for_each(|reading| reading.answer = Some(answer.clone()));
        }
    }

    fn close(mut self) -> Reply {
        self.list_sensitive();
        let Self { conversation, mut reply, setting, host, .. } = self;
        for message in &reply.messages {
            conversation.add_line(Speaker::Agent, &message.numbered());
        }
        if conversation.parked.is_empty() && conversation.active.is_none() {
            conversation.given.clear();
        }
        conversation.last_turn = Some(setting.now.as_millisecond());
        conversation.turns = conversation.turns.wrapping_add(1);
        reply.wake_at = conversation.wake_at();
        (reply.trace.at, reply.trace.milliseconds) = (setting.now, elapsed(setting.now, host));
        reply
    }

    pub fn context<'b>(&'b self, library: &'b dyn Library) -> Context<'b> {
        Context {
            library,
            setting: &self.setting,
            handoff_message: self.release.agent().handoff_message(),
            identity: &self.customer.identity,
            memory: &self.customer.memory,
        }
    }

    pub fn language(&self) -> cauce_language::Context {
        cauce_language::Context { locale: self.setting.locale, today: self.setting.today() }
    }

    pub fn note(&mut self, text: Phrase) {
        self.reply.trace.notes.push(text);
    }

    pub fn may_start(&self, flow: &str) -> bool {
        self.persona.may_start(self.release, flow)
    }

    pub fn model(&self) -> Option<&'a Model> {
        self.persona.model.filter(|_| !self.is_model_down)
    }

    pub async fn ask_model(&mut self, purpose: Purpose, prompt: &Prompt) -> Option<Completion> {
        let (answer, call) = ModelCall::make(self.model()?, self.host, purpose, prompt).await;
        self.reply.trace.model_calls.push(call);
        self.is_model_down = answer.is_err();
        answer.ok()
    }

    async fn call_tool(&self, call: ToolCall) -> ToolTrace {
        let (toolbox, started) = (self.release.toolbox(), self.host.now());
        let call = ToolCall { customer: self.customer.id.clone(), ..call };
        let answer = if self.persona.may_use(&call.tool) {
            toolbox.call(self.host, &call).await
        } else {
            let why = phrase!("this subagent may not use it", "este subagente no puede usarla");
            ToolAnswer { refused: true, ..ToolAnswer::failed(why) }
        };
        let (writes, milliseconds) = (toolbox.writes(&call.tool), elapsed(started, self.host));
        ToolTrace { tool: call.tool, params: call.params, writes, answer, milliseconds }
    }
}
