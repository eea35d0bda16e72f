//! Takes a request to its operation.

use std::rc::Rc;

use cauce_locale::phrase;

use crate::limiter::Limiter;
use crate::table::Handler;
use crate::workspace::Caches;
use crate::{
    Actor, Call, Context, Host, Operation, Permission, Problem, Request, Response, Result,
    Workspace, errand, people,
};

/// The table of operations, and what an isolate remembers between requests.
pub struct Api {
    pub(crate) operations: Vec<Operation>,
    pub(crate) caches: Caches,
    pub(crate) limiter: Limiter,
}

impl Api {
    /// The host's own operations, followed by this crate's.
    pub fn new(mut operations: Vec<Operation>) -> Self {
        operations.extend(crate::operations());
        Self { operations, caches: Caches::default(), limiter: Limiter::default() }
    }

    pub fn workspace(self: &Rc<Self>, host: Rc<dyn Host>, id: &str) -> Workspace {
        Workspace { api: self.clone(), host, id: id.to_owned() }
    }

    /// How much of a request's body is worth buffering.
    pub fn body_limit(&self, method: &str, path: &str) -> usize {
        self.find(method, path)
            .map_or(crate::table::DEFAULT_BODY_LIMIT, |found| found.route.body_limit)
    }

    /// The name of the operation that takes a request. Unlike its path, it is safe to log.
    pub fn name(&self, request: &Request) -> Option<&'static str> {
        self.find(&request.method, request.path()).map(|found| found.route.name)
    }

    pub async fn handle(self: &Rc<Self>, host: Rc<dyn Host>, request: Request) -> Response {
        let language = request.language();
        let mut response = match self.find(&request.method, request.path()) {
            Some(operation) => {
                self.admit(host, operation, request).await.unwrap_or_else(|it| it.respond(language))
            }
            None => self.unrouted(&request),
        };
        if response.header("cache-control").is_none() {
            response = response.with("cache-control", "no-store");
        }
        response.with("x-content-type-options", "nosniff")
    }

    fn find(&self, method: &str, path: &str) -> Option<&Operation> {
        self.operations
            .iter()
            .find(|Operation { route, .. }| route.method == method && route.matches(path))
    }

    fn unrouted(&self, request: &Request) -> Response {
        let path = request.path();
        let routes = self.operations.iter().map(|operation| &operation.route);
        let methods: Vec<_> =
            routes.filter(|route| route.matches(path)).map(|route| route.method).collect();
        if methods.is_empty() {
            return Problem::not_found(phrase!(
                "nothing is at {path}; see /v1/reference",
                "no hay nada en {path}; consulta /v1/reference"
            ))
            .respond(request.language());
        }
        let allowed = methods.join(", ");
        let problem = Problem::new(
            405,
            "wrong_method",
            phrase!("{path} takes {allowed}", "{path} admite {allowed}"),
        );
        problem.respond(request.language()).with("allow", allowed)
    }

    async fn admit(
        self: &Rc<Self>,
        host: Rc<dyn Host>,
        operation: &Operation,
        request: Request,
    ) -> Result<Response> {
        let route = &operation.route;
        if let Some(per_minute) = route.per_minute {
            let key = format!("{} {}", route.name, request.address);
            self.limiter.count(&key, per_minute, host.now())?;
        }
        let actor = match route.permission {
            Permission::Public => Actor::default(),
            permission => people::authenticate(self, &host, &request, permission.is_hot()).await?,
        };
        let params = route.params(request.path())?;
        self.perform(host, operation, Call::new(actor, request, params)).await
    }

    /// Checks the caller's permission and runs the operation, for HTTP and MCP alike.
    pub(crate) async fn perform(
        self: &Rc<Self>,
        host: Rc<dyn Host>,
        operation: &Operation,
        mut call: Call,
    ) -> Result<Response> {
        let route = &operation.route;
        let agent = Some(call.param("agent")).filter(|agent| !agent.is_empty());
        call.actor.check(route.permission, agent)?;
        if call.request.body.len() > route.body_limit {
            return Err(Problem::too_large(phrase!(
                "the body is over {} bytes",
                "el contenido ocupa más de {} bytes",
                route.body_limit
            )));
        }
        if let Some(job) = route.media {
            call.extracted = job.run(&*host, &call.request.body).await?;
        }
        let changes = !call.request.is_safe() && route.permission.changes_definitions();
        let response = match &operation.handler {
            Handler::Worker(_) if call.request.is_dry_run() && !call.request.is_safe() => {
                Err(Problem::invalid(phrase!(
                    "this operation has no dry run",
                    "esta operación no se puede ensayar"
                )))
            }
            Handler::Worker(run) => run(Context { api: self.clone(), host, call }).await,
            Handler::Workspace(_) => errand::forward(&*host, route.name, call).await,
        };
        if changes {
            self.caches.expire();
        }
        response
    }
}
