// Written by tests/api/schema.js from the server's OpenAPI document.

export interface paths {
    "/v1/accounts/{email}/password": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get?: never;
        /**
         * Sets the password of someone who lost theirs.
         * @description Their sessions end.
         */
        put: operations["reset_password"];
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/v1/agents": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /** Lists the agents shared with you, and the flows linked to each. */
        get: operations["list_agents"];
        put?: never;
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/v1/agents/{agent}": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /** Gives an agent's file. */
        get: operations["get_agent"];
        /**
         * Saves an agent.
         * @description A new one is shared with whoever made it.
         */
        put: operations["save_agent"];
        post?: never;
        /** Deletes an agent that no channel uses. */
        delete: operations["delete_agent"];
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/v1/agents/{agent}/flows/{flow}": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get?: never;
        /**
         * Links a flow to an agent.
         * @description Its customers meet the flow once it is also published.
         */
        put: operations["link_flow"];
        post?: never;
        /**
         * Unlinks a flow from an agent.
         * @description Runs under way finish.
         */
        delete: operations["unlink_flow"];
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/v1/agents/{agent}/shares": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /**
         * Lists who an agent is shared with.
         * @description Admins and owners need no share.
         */
        get: operations["list_shares"];
        put?: never;
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/v1/agents/{agent}/shares/{member}": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get?: never;
        /**
         * Shares an agent with a person.
         * @description That covers its settings, links, subagents, conversations and calls.
         */
        put: operations["share_agent"];
        post?: never;
        /** Stops sharing an agent with a person. */
        delete: operations["unshare_agent"];
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/v1/catalog": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /** Gives what an engine elsewhere needs to check and simulate this workspace's flows. */
        get: operations["get_catalog"];
        put?: never;
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/v1/channels": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /** Lists the channels. */
        get: operations["list_channels"];
        put?: never;
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/v1/channels/{channel}": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /** Gives a channel's settings. */
        get: operations["get_channel"];
        /**
         * Saves a channel.
         * @description Its tokens are named as `{{secrets.NAME}}`.
         */
        put: operations["save_channel"];
        post?: never;
        /** Deletes a channel. */
        delete: operations["delete_channel"];
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/v1/check": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get?: never;
        put?: never;
        /**
         * Lists every problem of a flow.
         * @description Errors block publishing; warnings do not.
         */
        post: operations["check_flow"];
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/v1/datasets": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /** Lists the datasets. */
        get: operations["list_datasets"];
        put?: never;
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/v1/datasets/{dataset}": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /** Gives a dataset as it was uploaded. */
        get: operations["get_dataset"];
        /** Saves a table for `dataset` tools to search: CSV, XLSX or JSON. */
        put: operations["save_dataset"];
        post?: never;
        /** Deletes a dataset that no tool uses. */
        delete: operations["delete_dataset"];
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/v1/datasets/{dataset}/rows": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /**
         * Lists a dataset's rows as they were read.
         * @description Each has a cell for every column.
         */
        get: operations["list_rows"];
        put?: never;
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/v1/flows": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /** Lists the flows, with the version published and the agents linked to each. */
        get: operations["list_flows"];
        put?: never;
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/v1/flows/import": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get?: never;
        put?: never;
        /**
         * Adds an exported flow as a draft.
         * @description `missing` names the tools, skills and flows that it lacks here. If its id is taken, give another as `?id=`.
         */
        post: operations["import_flow"];
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/v1/flows/{flow}": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /**
         * Gives a flow's draft.
         * @description The file is also its export: it holds no secret.
         */
        get: operations["get_flow"];
        /**
         * Saves a flow's draft, and answers with its `problems` and what is `missing` from the workspace.
         * @description A draft may have problems; errors block publishing. To replace a draft, pass its `etag`.
         *
         *     A flow is a graph. `nodes` is keyed by id, and each output is a field that names the next node. Every output must be connected, and every variable declared. Write what the customer sees in the customer's language; ids and reasons in English snake_case.
         *
         *     ```json
         *     {"format": 1, "id": "balance", "name": "Saldo",
         *      "when": "El cliente pregunta cuánto debe", "examples": ["cuánto debo", "quiero saber mi saldo"],
         *      "variables": {"dni": {"type": "document", "description": "DNI del titular"}, "customer": {"type": "object"}},
         *      "nodes": {
         *       "start": {"type": "start", "next": "ask"},
         *       "ask": {"type": "collect", "variable": "dni", "prompt": "¿Cuál es tu DNI?", "obtained": "lookup", "missing": "help"},
         *       "lookup": {"type": "action", "tool": "get_customer", "params": {"dni": "{{dni | digits}}"}, "saveAs": "customer", "ok": "decide", "error": "help"},
         *       "decide": {"type": "condition", "branches": [{"id": "owes", "if": {"var": "customer.debt", "op": "gt", "value": 0}, "next": "owes"}], "default": "clear"},
         *       "owes": {"type": "reply", "template": "Debés ${{customer.debt | money}}.", "next": "done"},
         *       "clear": {"type": "reply", "template": "Estás al día.", "next": "done"},
         *       "help": {"type": "escalate", "reason": "lookup_failed", "attach": ["dni"]},
         *       "done": {"type": "end", "remember": ["dni"]}}}
         *     ```
         *
         *     `when` and `examples` decide which messages start the flow. A variable's `type` is text, number, date, document, email, phone, boolean, list, object or file; its `description` guides the reading of the customer's messages.
         *
         *     Nodes, with their outputs:
         *
         *     - `start` (exactly one): `next`.
         *     - `collect` asks `prompt` unless `variable` is filled already. `alwaysAsk` is for confirmations, and `options` (`[{label, value}]`) for buttons: `obtained`, `missing`.
         *     - `extract` reads `variables` from the last message and its attachments: `next`.
         *     - `action` calls `tool` with `params`. `saveAs` gets the body and `saveStatusAs` the HTTP status; those variables cannot be collected: `ok` (2xx), `error`.
         *     - `condition` takes the first true of `branches`: each branch's `next`, `default`.
         *     - `reply` sends `template` and waits for the customer, unless `wait` is false or an `end` follows: `next`.
         *     - `set` assigns `values` and empties `clear`: `next`.
         *     - `subflow` runs the published `flow` with `inputs` and `outputs`: `next`.
         *     - `escalate` (`reason`, `message`, `attach`) hands over to a person, `delegate` to a `skill`, and `end` (`remember`) finishes.
         *
         *     A template has markers, `{{customer.invoices | where:status=overdue | sum:amount | money}}`, and no loops or ifs. Filters include `count`, `sum:field`, `where:field=value`, `first`, `last`, `join:separator`, `money`, `date`, `upper`, `lower`, `digits`, `slice:from:to`, `replace:pattern:replacement` (no `|` in the pattern) and `default:text`.
         *
         *     A condition is `{var, op, value}`, `{and: […]}`, `{or: […]}` or `{not: …}`. `op` is eq, ne, gt, gte, lt, lte, contains, in, matches, empty, notEmpty, before, after or on (with a date, `today` or `today-30d`); or some or every, with `where`, a condition on `item`. `now`, `today` and `open` (business hours) can always be read.
         */
        put: operations["save_flow"];
        post?: never;
        /**
         * Deletes a flow and unlinks it from every agent.
         * @description Runs under way finish.
         */
        delete: operations["delete_flow"];
        options?: never;
        head?: never;
        /** Changes part of a flow's draft, and answers with its problems. */
        patch: operations["edit_flow"];
        trace?: never;
    };
    "/v1/flows/{flow}/publish": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get?: never;
        put?: never;
        /**
         * Publishes a flow's draft as its next version.
         * @description Customers of the agents it is linked to meet it within seconds; runs under way keep their version. Errors in the draft refuse it with 422.
         */
        post: operations["publish_flow"];
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/v1/flows/{flow}/rollback": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get?: never;
        put?: never;
        /**
         * Serves an earlier version of a flow again.
         * @description The draft stays as it is.
         */
        post: operations["roll_back_flow"];
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/v1/flows/{flow}/unpublish": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get?: never;
        put?: never;
        /**
         * Stops serving a flow.
         * @description Its draft and versions stay, and runs under way finish.
         */
        post: operations["unpublish_flow"];
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/v1/flows/{flow}/versions": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /** Lists a flow's versions, the newest first. */
        get: operations["list_versions"];
        put?: never;
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/v1/flows/{flow}/versions/{version}": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /** Gives the file of one version of a flow. */
        get: operations["get_version"];
        put?: never;
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/v1/invitations": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /** Lists the open invitations. */
        get: operations["list_invitations"];
        put?: never;
        /**
         * Invites a person.
         * @description The link is shown only now and lasts seven days; no email is sent.
         */
        post: operations["invite"];
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/v1/invitations/accept": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get?: never;
        put?: never;
        /**
         * Accepts an invitation and signs in.
         * @description Someone who has an account gives its password.
         */
        post: operations["accept_invitation"];
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/v1/invitations/{invitation}": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get?: never;
        put?: never;
        post?: never;
        /** Cancels an invitation. */
        delete: operations["cancel_invitation"];
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/v1/keys": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /** Lists your keys and connectors; for an admin, everyone's. */
        get: operations["list_keys"];
        put?: never;
        /**
         * Creates a key, which is shown only now.
         * @description It never does more than the person who made it can.
         */
        post: operations["create_key"];
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/v1/keys/{key}": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get?: never;
        put?: never;
        post?: never;
        /** Revokes a key or a connector. */
        delete: operations["revoke_key"];
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/v1/knowledge": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /** Lists the documents that agents can answer from. */
        get: operations["list_documents"];
        put?: never;
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/v1/knowledge/{document}": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /** Gives a document as it was uploaded. */
        get: operations["get_document"];
        /** Saves a document: Markdown, plain text or a PDF. */
        put: operations["save_document"];
        post?: never;
        /** Deletes a document. */
        delete: operations["delete_document"];
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/v1/knowledge/{document}/text": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /** Gives the text that was read from a document. */
        get: operations["get_document_text"];
        put?: never;
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/v1/members": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /** Lists the workspace's people. */
        get: operations["list_members"];
        put?: never;
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/v1/members/{member}": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /** Gives one person. */
        get: operations["get_member"];
        /**
         * Changes a person's role.
         * @description Only an owner appoints or demotes an owner.
         */
        put: operations["change_role"];
        post?: never;
        /**
         * Removes a person.
         * @description Their keys, connectors and open invitations stop working.
         */
        delete: operations["remove_member"];
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/v1/openapi.json": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /** Gives this document. */
        get: operations["get_openapi"];
        put?: never;
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/v1/secrets": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /**
         * Lists the secrets' names and where each is sent.
         * @description Values are never given back.
         */
        get: operations["list_secrets"];
        put?: never;
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/v1/secrets/{secret}": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get?: never;
        /**
         * Sets a secret.
         * @description Tools, models and channels name it as `{{secrets.NAME}}`.
         */
        put: operations["save_secret"];
        post?: never;
        /** Deletes a secret that nothing uses. */
        delete: operations["delete_secret"];
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/v1/session": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /** Tells who is signed in, and whether the server still needs its first owner. */
        get: operations["get_session"];
        put?: never;
        /** Signs in, setting the session's cookie. */
        post: operations["sign_in"];
        /** Signs out. */
        delete: operations["sign_out"];
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/v1/session/password": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get?: never;
        /**
         * Changes your password.
         * @description Your other sessions end.
         */
        put: operations["change_password"];
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/v1/settings": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /** Gives the workspace's settings. */
        get: operations["get_settings"];
        /** Replaces the workspace's settings. */
        put: operations["save_settings"];
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/v1/setup": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get?: never;
        put?: never;
        /**
         * Creates the server's first owner and signs them in.
         * @description It takes the server's key.
         */
        post: operations["set_up"];
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/v1/simulate": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get?: never;
        put?: never;
        /**
         * Runs a flow on a scenario: the customer's messages, and mocks of the tools' responses.
         * @description No tool is called and no conversation is touched. The first turn starts the flow. Each turn answers with its messages, status and the nodes it took.
         */
        post: operations["simulate_flow"];
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/v1/skills": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /** Lists the skills, which a flow's `delegate` node can hand a conversation to. */
        get: operations["list_skills"];
        put?: never;
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/v1/skills/{skill}": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /** Gives a skill's Markdown. */
        get: operations["get_skill"];
        /**
         * Saves a skill.
         * @description Its name and description come from its front matter, or else from its first heading and paragraph.
         */
        put: operations["save_skill"];
        post?: never;
        /** Deletes a skill that no published flow uses. */
        delete: operations["delete_skill"];
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/v1/tests": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /** Lists the saved tests. */
        get: operations["list_tests"];
        put?: never;
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/v1/tests/{test}": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /** Gives a test's scenario, which `simulate_flow` runs. */
        get: operations["get_test"];
        /** Saves a scenario as a test of the flow that its `flow` names. */
        put: operations["save_test"];
        post?: never;
        /** Deletes a test. */
        delete: operations["delete_test"];
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/v1/tools": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /** Lists the tools that a flow's `action` node can call, with the params that each requires. */
        get: operations["list_tools"];
        put?: never;
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/v1/tools/{tool}": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /**
         * Gives a tool's file.
         * @description Its `sample`, if it has one, is a typical response.
         */
        get: operations["get_tool"];
        /**
         * Saves a tool.
         * @description Pointing a secret at an origin where it does not go yet takes an administrator.
         */
        put: operations["save_tool"];
        post?: never;
        /** Deletes a tool that no published flow uses. */
        delete: operations["delete_tool"];
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/v1/tools/{tool}/try": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get?: never;
        put?: never;
        /**
         * Calls a tool for real, even one that writes.
         * @description Secrets are taken out of its answer.
         */
        post: operations["try_tool"];
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/v1/workspace": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /** Tells which workspace you are in and what you may do there. */
        get: operations["get_workspace"];
        /** Renames the workspace. */
        put: operations["rename_workspace"];
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/v1/workspaces": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /** Lists the server's workspaces. */
        get: operations["list_workspaces"];
        put?: never;
        /**
         * Creates a workspace.
         * @description A signed-in person becomes its owner; a key is given its owner key.
         */
        post: operations["create_workspace"];
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
}
export type webhooks = Record<string, never>;
export interface components {
    schemas: {
        Acceptance: {
            token: string;
            /** @description For a new account. */
            name?: string | null;
            password: string;
        };
        /**
         * @description How an agent is shared.
         * @enum {string}
         */
        Access: "read" | "write";
        Act: ("answer" | "correct" | "question" | "abandon" | "human") | "switch";
        /** @description Who answers customers: its language, its flows, and what it knows when no flow applies. */
        Agent: {
            /** @description Where editors find this file's schema. */
            $schema?: string | null;
            /**
             * Format: uint32
             * @description Always 1.
             */
            format: number;
            id: string;
            name: string;
            locale: components["schemas"]["Locale"];
            timeZone: components["schemas"]["TimeZone"];
            /** @description How the model behaves and sounds. */
            prompt?: string;
            /** @description Sent when a person takes over. Defaults to a sentence in the locale's language. */
            handoffMessage?: string | null;
            /** @description Sent when the agent has no answer. Defaults to a sentence in the locale's language. */
            fallbackMessage?: string | null;
            /** @description The flows that a message can start. */
            flows?: string[];
            skills?: string[];
            knowledge?: string[];
            /** @description The tools that the model may call. A flow's actions may use any tool. */
            tools?: string[];
            /** @description With none, the built-in reader serves. */
            model?: components["schemas"]["ModelSettings"] | null;
            /** @description Business hours, which flows read as `open`. With none, it is always open. */
            hours?: components["schemas"]["Hours"] | null;
            /** @description How the agent takes phone calls. */
            voice?: unknown;
            /** @description The other personas of a call. */
            subagents?: unknown;
            /** @description The moves between the personas of a call. */
            transitions?: unknown;
        };
        AgentItem: {
            id: string;
            etag: string;
            updatedAt: string;
            updatedBy: string;
            /** @description The files that name it. */
            usedBy: components["schemas"]["FileReference"][];
            name: string;
            locale: components["schemas"]["Locale"];
            timeZone: components["schemas"]["TimeZone"];
            flows: string[];
            /** @description Null when the built-in reader serves. */
            model: string | null;
            /** @description What you may do with it. */
            access: components["schemas"]["Access"];
        };
        /** @description A page of a list. */
        AgentItemPage: {
            items: components["schemas"]["AgentItem"][];
            /** @description Pass it as `after` for the next page. Null on the last one. */
            next: string | null;
        };
        /** @description Any of the credentials may be `{{secrets.NAME}}`. */
        Auth: {
            /** @constant */
            type: "basic";
            username: string;
            /** @default  */
            password: string;
        } | {
            /** @constant */
            type: "oauth2";
            tokenUrl: string;
            clientId: string;
            clientSecret: string;
            scope?: string | null;
            audience?: string | null;
            clientAuth?: components["schemas"]["ClientAuth"];
        };
        /** @description Any of the credentials may be `{{secrets.NAME}}`. */
        AuthInput: {
            /** @constant */
            type: "basic";
            username: string;
            /** @default  */
            password?: string;
        } | {
            /** @constant */
            type: "oauth2";
            tokenUrl: string;
            clientId: string;
            clientSecret: string;
            scope?: string | null;
            audience?: string | null;
            clientAuth?: components["schemas"]["ClientAuth"];
        };
        /** @description An `http` or `https` address with no query, to which paths are added. */
        BaseUrl: string;
        Branch: {
            id: string;
            if: components["schemas"]["Condition"];
            next: string | null;
        };
        BranchInput: {
            id: string;
            if: components["schemas"]["ConditionInput"];
            next?: string | null;
        };
        /** @description What a workspace has for a flow to name. */
        Catalog: {
            /** @default {} */
            tools: {
                [key: string]: components["schemas"]["KnownTool"];
            };
            /** @default [] */
            skills: string[];
            /**
             * @description Each published flow, with the flows that it calls.
             * @default {}
             */
            flows: {
                [key: string]: string[];
            };
        };
        /** @description Connects an agent to a messaging service. */
        Channel: {
            /**
             * Format: uint32
             * @description Always 1.
             */
            format: number;
            /** @description The id of the agent that answers. */
            agent: string;
            /**
             * Format: uint32
             * @description Messages closer together than this many milliseconds are read as one.
             * @default 2000
             */
            burstMs?: number;
            service: components["schemas"]["Service"];
        };
        ChannelItem: {
            id: string;
            etag: string;
            updatedAt: string;
            updatedBy: string;
            /** @description The files that name it. */
            usedBy: components["schemas"]["FileReference"][];
            agent: string;
            /** @description `whatsapp`, `telegram`, `twilio`, `chatwoot` or `web`. */
            service: string;
        };
        /** @description A page of a list. */
        ChannelItemPage: {
            items: components["schemas"]["ChannelItem"][];
            /** @description Pass it as `after` for the next page. Null on the last one. */
            next: string | null;
        };
        Checked: {
            problems: components["schemas"]["FlowProblem"][];
        };
        /** @description One of the options that a question offers. */
        Choice: {
            label: string;
            value: unknown;
        };
        /**
         * @description Where the token request carries the client's id and secret.
         * @enum {string}
         */
        ClientAuth: "header" | "body";
        /** @description Either `var` and `op` (with `value` or `where`), or one of `and`, `or` and `not`. */
        Condition: {
            /** @description The inside of a marker, filters included: `customer.invoices | count`. */
            var: string | null;
            op: components["schemas"]["Operator"] | null;
            /**
             * @description A literal or a template. Dates may be `today`, `today+3d` or `today-30d`.
             * @default null
             */
            value: unknown;
            /** @description For `some` and `every`: what each `item` is tested for. */
            where: components["schemas"]["Condition"] | null;
            and: components["schemas"]["Condition"][] | null;
            or: components["schemas"]["Condition"][] | null;
            not: components["schemas"]["Condition"] | null;
        };
        /** @description Either `var` and `op` (with `value` or `where`), or one of `and`, `or` and `not`. */
        ConditionInput: {
            /** @description The inside of a marker, filters included: `customer.invoices | count`. */
            var?: string | null;
            op?: components["schemas"]["Operator"] | null;
            /**
             * @description A literal or a template. Dates may be `today`, `today+3d` or `today-30d`.
             * @default null
             */
            value?: unknown;
            /** @description For `some` and `every`: what each `item` is tested for. */
            where?: components["schemas"]["ConditionInput"] | null;
            and?: components["schemas"]["ConditionInput"][] | null;
            or?: components["schemas"]["ConditionInput"][] | null;
            not?: components["schemas"]["ConditionInput"] | null;
        };
        Credentials: {
            email: string;
            password: string;
        };
        CurrentWorkspace: {
            id: string;
            name: string;
            role: components["schemas"]["Role"];
            /** @description The scopes of your key or session that your role lets you use. */
            scopes: components["schemas"]["Scope"][];
        };
        DatasetItem: {
            id: string;
            etag: string;
            updatedAt: string;
            updatedBy: string;
            /** @description The files that name it. */
            usedBy: components["schemas"]["FileReference"][];
            columns: string[];
            /** Format: uint */
            rows: number;
        };
        /** @description A page of a list. */
        DatasetItemPage: {
            items: components["schemas"]["DatasetItem"][];
            /** @description Pass it as `after` for the next page. Null on the last one. */
            next: string | null;
        };
        DatasetRow: {
            /**
             * Format: uint
             * @description From 1.
             */
            number: number;
            cells: unknown[];
        };
        /** @description A page of a list. */
        DatasetRowPage: {
            items: components["schemas"]["DatasetRow"][];
            /** @description Pass it as `after` for the next page. Null on the last one. */
            next: string | null;
        };
        /** @description One option for each `item` of a list. */
        Derived: {
            /** @description The inside of a marker, such as `customer.invoices | first`. */
            from: string;
            /** @description Text with markers: `Hola {{customer.name | upper}}`. */
            label: string;
            /** @description The label, if absent. */
            value: unknown;
        };
        /** @description One option for each `item` of a list. */
        DerivedInput: {
            /** @description The inside of a marker, such as `customer.invoices | first`. */
            from: string;
            /** @description Text with markers: `Hola {{customer.name | upper}}`. */
            label: string;
            /** @description The label, if absent. */
            value?: unknown;
        };
        DocumentItem: {
            id: string;
            etag: string;
            updatedAt: string;
            updatedBy: string;
            /** @description The files that name it. */
            usedBy: components["schemas"]["FileReference"][];
            /**
             * Format: uint
             * @description How much text was read from it.
             */
            characters: number;
        };
        /** @description A page of a list. */
        DocumentItemPage: {
            items: components["schemas"]["DocumentItem"][];
            /** @description Pass it as `after` for the next page. Null on the last one. */
            next: string | null;
        };
        DocumentText: {
            text: string;
        };
        /** @enum {string} */
        Encoding: "json" | "form";
        /** @description Only the fields that are given are compared, each as a whole. */
        Expectation: {
            status?: components["schemas"]["RunStatus"] | null;
            reason?: string | null;
            attached?: {
                [key: string]: unknown;
            } | null;
            skill?: string | null;
            calls?: components["schemas"]["FlowCall"][] | null;
            /** @description Their texts. */
            messages?: string[] | null;
            /** @description `node:output`, or `node`, for each step. */
            path?: string[] | null;
        };
        /** @enum {string} */
        FileKind: "flow" | "agent" | "tool" | "skill" | "knowledge" | "dataset" | "channel" | "test" | "secret" | "settings";
        /** @description A file of the workspace. */
        FileReference: {
            kind: components["schemas"]["FileKind"];
            id: string;
        };
        Filter: {
            /**
             * Format: uint32
             * @description How many items at most: 100 unless given.
             */
            limit?: number | null;
            /** @description The `next` of the page before. */
            after?: string | null;
            /** @description Only the one with this id. */
            id?: string | null;
            /** @description Only those that name this flow. */
            flow?: string | null;
        };
        FinalExpectation: {
            variables?: {
                [key: string]: unknown;
            } | null;
            memory?: {
                [key: string]: unknown;
            } | null;
        };
        /** @description A procedure that an agent follows step by step. */
        Flow: {
            $schema: string | null;
            /**
             * Format: uint32
             * @constant
             */
            format: 1;
            id: string;
            /** @default  */
            name: string;
            /**
             * @description When the flow applies, in plain words. It is needed to publish.
             * @default
             */
            when: string;
            /**
             * @description Messages that should start it.
             * @default []
             */
            examples: string[];
            /**
             * Format: uint32
             * @description Past this many customer messages the case escalates. 12 by default.
             */
            maxTurns: number | null;
            /**
             * Format: double
             * @description A run that has waited this long ends in silence. 24 by default.
             */
            expiresAfterHours: number | null;
            variables: {
                [key: string]: components["schemas"]["Variable"];
            };
            /** @description By id. Each output of a node is a field that names the next node. */
            nodes: {
                [key: string]: components["schemas"]["FlowNode"];
            };
            /**
             * @description Where the editor draws each node.
             * @default {}
             */
            layout: {
                [key: string]: number[];
            };
        };
        FlowCall: {
            tool: string;
            params: unknown;
        };
        FlowEdit: {
            /**
             * @description A JSON merge patch: objects merge, null removes a field, and anything else, lists too,
             *     replaces it. `{"nodes": {"ask": {"missing": "help"}, "old": null}}` connects an output and
             *     removes a node.
             */
            patch: Record<string, never>;
        };
        /** @description A procedure that an agent follows step by step. */
        FlowInput: {
            $schema?: string | null;
            /**
             * Format: uint32
             * @constant
             */
            format: 1;
            id: string;
            /** @default  */
            name?: string;
            /**
             * @description When the flow applies, in plain words. It is needed to publish.
             * @default
             */
            when?: string;
            /**
             * @description Messages that should start it.
             * @default []
             */
            examples?: string[];
            /**
             * Format: uint32
             * @description Past this many customer messages the case escalates. 12 by default.
             */
            maxTurns?: number | null;
            /**
             * Format: double
             * @description A run that has waited this long ends in silence. 24 by default.
             */
            expiresAfterHours?: number | null;
            variables?: {
                [key: string]: components["schemas"]["VariableInput"];
            };
            /** @description By id. Each output of a node is a field that names the next node. */
            nodes: {
                [key: string]: components["schemas"]["FlowNodeInput"];
            };
            /**
             * @description Where the editor draws each node.
             * @default {}
             */
            layout?: {
                [key: string]: number[];
            };
        };
        FlowItem: {
            id: string;
            etag: string;
            updatedAt: string;
            updatedBy: string;
            /** @description The files that name it. */
            usedBy: components["schemas"]["FileReference"][];
            name: string;
            when: string;
            /**
             * Format: uint32
             * @description The version served; null unless it is published.
             */
            version: number | null;
            /** @description Whether the draft differs from that version in more than its layout. */
            changed: boolean;
            /** @description The agents it is linked to, among those shared with you. */
            agents: string[];
        };
        /** @description A page of a list. */
        FlowItemPage: {
            items: components["schemas"]["FlowItem"][];
            /** @description Pass it as `after` for the next page. Null on the last one. */
            next: string | null;
        };
        FlowMessage: {
            text: string;
            options?: components["schemas"]["Choice"][];
            /** @description Stored files (`{id, mediaType}`) and links (`{url}`). */
            files?: unknown[];
        };
        FlowNode: {
            /** @constant */
            type: "start";
            next: string | null;
        } | {
            /** @constant */
            type: "collect";
            /** @default  */
            variable: string;
            /** @description The question, sent as written. It is needed even with `ask`. */
            prompt: string;
            /** @description What to ask for, in words for a model, which then words the question. */
            ask: string | null;
            /** @description Sent after an answer that leaves the variable empty. */
            retryPrompt: string | null;
            /**
             * Format: uint32
             * @default 2
             */
            maxRetries: number;
            /**
             * @description For confirmations: only the answer to this question fills the variable.
             * @default false
             */
            alwaysAsk: boolean;
            options: components["schemas"]["Options"] | null;
            /** @description Assigned when `missing` is taken. */
            default: unknown;
            /**
             * Format: double
             * @description After this much silence, `timeout` is taken.
             */
            timeoutMinutes: number | null;
            obtained: string | null;
            missing: string | null;
            timeout: string | null;
        } | {
            /** @constant */
            type: "extract";
            /** @default [] */
            variables: string[];
            next: string | null;
        } | {
            /** @constant */
            type: "action";
            /** @default  */
            tool: string;
            /** @description Templates, nested freely. One that is exactly one marker keeps its value's type. */
            params: {
                [key: string]: unknown;
            };
            /** @description The variable for the response's body. */
            saveAs: string | null;
            /** @description The variable for its HTTP status. */
            saveStatusAs: string | null;
            /** @description Paths, such as `customer.name`, that must not be empty for `ok` to be taken. */
            require: string[];
            ok: string | null;
            error: string | null;
        } | {
            /** @constant */
            type: "condition";
            branches: components["schemas"]["Branch"][];
            default: string | null;
        } | {
            /** @constant */
            type: "reply";
            /** @description Text with markers: `Hola {{customer.name | upper}}`. */
            template: string;
            /**
             * @description Lets a model reword it, keeping every marker's value.
             * @default false
             */
            rewrite: boolean;
            /** @default true */
            wait: boolean;
            /** @description Names of file variables, or URLs. */
            files: string[];
            /**
             * Format: double
             * @description After this much silence, `timeout` is taken.
             */
            timeoutMinutes: number | null;
            next: string | null;
            timeout: string | null;
        } | {
            /** @constant */
            type: "escalate";
            /**
             * @description What staff see on the ticket, such as `customer_not_found`.
             * @default
             */
            reason: string;
            /** @description Sent in place of the agent's handoff message. */
            message: string | null;
            /**
             * @description Variables for the ticket.
             * @default []
             */
            attach: string[];
        } | {
            /** @constant */
            type: "delegate";
            /** @default  */
            skill: string;
        } | {
            /** @constant */
            type: "end";
            /**
             * @description Variables to keep in the customer's memory.
             * @default []
             */
            remember: string[];
        } | {
            /** @constant */
            type: "set";
            values: {
                [key: string]: unknown;
            };
            /** @default [] */
            clear: string[];
            next: string | null;
        } | {
            /** @constant */
            type: "subflow";
            /** @default  */
            flow: string;
            /** @description The other flow's variables, each with a template over this flow's. */
            inputs: {
                [key: string]: unknown;
            };
            outputs: components["schemas"]["Outputs"];
            next: string | null;
        };
        FlowNodeInput: {
            /** @constant */
            type: "start";
            next?: string | null;
        } | {
            /** @constant */
            type: "collect";
            /** @default  */
            variable?: string;
            /** @description The question, sent as written. It is needed even with `ask`. */
            prompt?: string;
            /** @description What to ask for, in words for a model, which then words the question. */
            ask?: string | null;
            /** @description Sent after an answer that leaves the variable empty. */
            retryPrompt?: string | null;
            /**
             * Format: uint32
             * @default 2
             */
            maxRetries?: number;
            /**
             * @description For confirmations: only the answer to this question fills the variable.
             * @default false
             */
            alwaysAsk?: boolean;
            options?: components["schemas"]["OptionsInput"] | null;
            /** @description Assigned when `missing` is taken. */
            default?: unknown;
            /**
             * Format: double
             * @description After this much silence, `timeout` is taken.
             */
            timeoutMinutes?: number | null;
            obtained?: string | null;
            missing?: string | null;
            timeout?: string | null;
        } | {
            /** @constant */
            type: "extract";
            /** @default [] */
            variables?: string[];
            next?: string | null;
        } | {
            /** @constant */
            type: "action";
            /** @default  */
            tool?: string;
            /** @description Templates, nested freely. One that is exactly one marker keeps its value's type. */
            params?: {
                [key: string]: unknown;
            };
            /** @description The variable for the response's body. */
            saveAs?: string | null;
            /** @description The variable for its HTTP status. */
            saveStatusAs?: string | null;
            /** @description Paths, such as `customer.name`, that must not be empty for `ok` to be taken. */
            require?: string[];
            ok?: string | null;
            error?: string | null;
        } | {
            /** @constant */
            type: "condition";
            branches?: components["schemas"]["BranchInput"][];
            default?: string | null;
        } | {
            /** @constant */
            type: "reply";
            /** @description Text with markers: `Hola {{customer.name | upper}}`. */
            template?: string;
            /**
             * @description Lets a model reword it, keeping every marker's value.
             * @default false
             */
            rewrite?: boolean;
            /** @default true */
            wait?: boolean;
            /** @description Names of file variables, or URLs. */
            files?: string[];
            /**
             * Format: double
             * @description After this much silence, `timeout` is taken.
             */
            timeoutMinutes?: number | null;
            next?: string | null;
            timeout?: string | null;
        } | {
            /** @constant */
            type: "escalate";
            /**
             * @description What staff see on the ticket, such as `customer_not_found`.
             * @default
             */
            reason?: string;
            /** @description Sent in place of the agent's handoff message. */
            message?: string | null;
            /**
             * @description Variables for the ticket.
             * @default []
             */
            attach?: string[];
        } | {
            /** @constant */
            type: "delegate";
            /** @default  */
            skill?: string;
        } | {
            /** @constant */
            type: "end";
            /**
             * @description Variables to keep in the customer's memory.
             * @default []
             */
            remember?: string[];
        } | {
            /** @constant */
            type: "set";
            values?: {
                [key: string]: unknown;
            };
            /** @default [] */
            clear?: string[];
            next?: string | null;
        } | {
            /** @constant */
            type: "subflow";
            /** @default  */
            flow?: string;
            /** @description The other flow's variables, each with a template over this flow's. */
            inputs?: {
                [key: string]: unknown;
            };
            outputs?: components["schemas"]["Outputs"];
            next?: string | null;
        };
        FlowProblem: {
            code: components["schemas"]["ProblemCode"];
            severity: components["schemas"]["Severity"];
            node?: string | null;
            /** @description A dotted path from the node, or from the file if there is no node: `params.dni`. */
            field: string;
            /** @description The variable, output, node, tool or param that it is about. */
            name?: string | null;
            message: string;
            help?: string | null;
            location: components["schemas"]["Location"];
            /** @description A conversation that shows it. */
            example?: components["schemas"]["Scenario"] | null;
        };
        FlowToCheck: {
            /** @description The id of a saved draft. Give this or `file`. */
            flow?: string | null;
            /** @description A flow's file that is not saved. */
            file?: Record<string, never>;
        };
        FlowToSimulate: {
            /** @description The id of a saved draft. Give this or `file`. */
            flow?: string | null;
            /** @description A flow's file that is not saved. */
            file?: Record<string, never>;
            scenario: components["schemas"]["ScenarioInput"];
        };
        /** @description When people are at work, in the agent's time zone. A day with no shifts is closed. */
        Hours: {
            /** @default [] */
            mon?: components["schemas"]["Shift"][];
            /** @default [] */
            tue?: components["schemas"]["Shift"][];
            /** @default [] */
            wed?: components["schemas"]["Shift"][];
            /** @default [] */
            thu?: components["schemas"]["Shift"][];
            /** @default [] */
            fri?: components["schemas"]["Shift"][];
            /** @default [] */
            sat?: components["schemas"]["Shift"][];
            /** @default [] */
            sun?: components["schemas"]["Shift"][];
            /**
             * @description Days (`2027-12-25`) on which no shift starts.
             * @default []
             */
            holidays?: string[];
        };
        Invitation: {
            id: string;
            email: string;
            role: components["schemas"]["Role"];
            expiresAt: string;
        };
        InvitationLink: {
            id: string;
            email: string;
            role: components["schemas"]["Role"];
            expiresAt: string;
            token: string;
            url: string;
        };
        /** @description A page of a list. */
        InvitationPage: {
            items: components["schemas"]["Invitation"][];
            /** @description Pass it as `after` for the next page. Null on the last one. */
            next: string | null;
        };
        /** @description What a key is limited to. */
        IssuedKey: {
            id: string;
            name: string;
            scopes: components["schemas"]["Scope"][];
            /** @description Null for every agent. */
            agents: string[] | null;
            /** @description Send it as `Authorization: Bearer KEY`. */
            key: string;
        };
        /** @description What a key is limited to. */
        Key: {
            id: string;
            name: string;
            scopes: components["schemas"]["Scope"][];
            /** @description Null for every agent. */
            agents: string[] | null;
            createdAt: string;
            /** @description The person it acts for. */
            person: string | null;
            /** @description Whether it was granted through OAuth. */
            connector: boolean;
        };
        /** @description A page of a list. */
        KeyPage: {
            items: components["schemas"]["Key"][];
            /** @description Pass it as `after` for the next page. Null on the last one. */
            next: string | null;
        };
        KnownTool: {
            /**
             * @description The params that it cannot do without.
             * @default []
             */
            params: string[];
            /** @default false */
            writes: boolean;
            /**
             * @description A sample response.
             * @default null
             */
            sample: unknown;
        };
        /** @enum {string} */
        Locale: "en-US" | "en" | "en-AU" | "en-GB" | "en-IE" | "es" | "es-419" | "es-AR" | "es-BO" | "es-CL" | "es-CO" | "es-CR" | "es-DO" | "es-EC" | "es-ES" | "es-GT" | "es-HN" | "es-MX" | "es-NI" | "es-PA" | "es-PE" | "es-PR" | "es-PY" | "es-SV" | "es-US" | "es-UY" | "es-VE" | "pt" | "pt-BR" | "pt-PT";
        /** @description A place in a file. Lines and columns count from 1; the span is in bytes. */
        Location: {
            /** Format: uint */
            line: number;
            /** Format: uint */
            column: number;
            span: components["schemas"]["Range_of_uint"];
        };
        Member: {
            id: string;
            email: string;
            name: string;
            role: components["schemas"]["Role"];
        };
        /** @description A page of a list. */
        MemberPage: {
            items: components["schemas"]["Member"][];
            /** @description Pass it as `after` for the next page. Null on the last one. */
            next: string | null;
        };
        Membership: {
            id: string;
            name: string;
            role: components["schemas"]["Role"];
        };
        /** @enum {string} */
        Method: "GET" | "POST" | "PUT" | "PATCH" | "DELETE";
        Mock: {
            /**
             * Format: uint16
             * @description 200 by default.
             */
            status?: number | null;
            body?: unknown;
            /** @description No answer comes. */
            timeout?: boolean;
            /** @description The request is refused before it leaves. */
            refused?: boolean;
        };
        /** @description The language model that reads messages and words replies. */
        ModelSettings: {
            provider: components["schemas"]["Provider"];
            name: string;
            /** @description Defaults to the provider's own; for Workers AI, to the Worker's binding. */
            baseUrl?: string | null;
            /** @description Usually `{{secrets.NAME}}`. */
            apiKey?: string | null;
            /**
             * Format: uint32
             * @description How long one request may take. Defaults to 15,000.
             */
            timeoutMs?: number | null;
            /** @description How hard the model thinks, in the provider's words (`none`, `low`…). */
            reasoningEffort?: string | null;
            /** @description The same provider's model for voice notes. Anthropic has none. */
            transcriptionModel?: string | null;
        };
        NewInvitation: {
            email: string;
            role: components["schemas"]["Role"];
        };
        NewKey: {
            name: string;
            scopes: components["schemas"]["Scope"][];
            /** @description Limits it to these agents. */
            agents?: string[] | null;
        };
        NewPassword: {
            password: string;
        };
        NewRole: {
            role: components["schemas"]["Role"];
        };
        NewShare: {
            access: components["schemas"]["Access"];
        };
        NewWorkspace: {
            id: string;
            name: string;
            /** @description Shown only now. */
            key?: string | null;
        };
        Offer: {
            /** @description Text with markers: `Hola {{customer.name | upper}}`. */
            label: string;
            /** @description The label, if absent. */
            value: unknown;
        };
        OfferInput: {
            /** @description Text with markers: `Hola {{customer.name | upper}}`. */
            label: string;
            /** @description The label, if absent. */
            value?: unknown;
        };
        /** @enum {string} */
        Operator: "eq" | "ne" | "gt" | "gte" | "lt" | "lte" | "contains" | "in" | "matches" | "empty" | "notEmpty" | "before" | "after" | "on" | "some" | "every";
        /** @description Shown as buttons or a numbered list. */
        Options: components["schemas"]["Offer"][] | components["schemas"]["Derived"];
        /** @description Shown as buttons or a numbered list. */
        OptionsInput: components["schemas"]["OfferInput"][] | components["schemas"]["DerivedInput"];
        /** @description This flow's variables, each with a path in the other flow; or a list of names that both use. */
        Outputs: string[] | {
            [key: string]: string;
        };
        /** @description Which page of a list. */
        Paging: {
            /**
             * Format: uint32
             * @description How many items at most: 100 unless given.
             */
            limit?: number | null;
            /** @description The `next` of the page before. */
            after?: string | null;
        };
        Param: {
            /** @default text */
            type: components["schemas"]["ParamType"];
            description?: string;
            required?: boolean;
        };
        ParamInput: {
            /** @default text */
            type?: components["schemas"]["ParamType"];
            description?: string;
            required?: boolean;
        };
        /** @enum {string} */
        ParamType: "text" | "number" | "boolean" | "list" | "object";
        PasswordChange: {
            current: string;
            password: string;
        };
        Person: {
            id: string;
            email: string;
            name: string;
        };
        /** @enum {string} */
        ProblemCode: "no_start" | "many_starts" | "unconnected_output" | "unknown_node" | "undeclared_variable" | "unfillable_variable" | "missing_tool" | "missing_prompt" | "missing_reason" | "missing_when" | "bad_template" | "bad_pattern" | "endless_loop" | "unknown_tool" | "unknown_skill" | "unknown_flow" | "missing_param" | "unreachable_node" | "maybe_empty";
        /** @description Why a request failed. Nothing was changed. */
        ProblemDetails: {
            /** @description The name of the HTTP status. */
            title: string;
            /** Format: uint16 */
            status: number;
            /** @description A stable name for the cause, such as `not_found` or `stale`. */
            code: string;
            /** @description The cause, for a person to read. */
            detail: string;
            /** Format: uint */
            line?: number | null;
            /** Format: uint */
            column?: number | null;
            /** @description The bytes at fault. */
            span?: components["schemas"]["Range_of_uint"] | null;
            suggestion?: string | null;
            /** @description Everything that `check` found, when that is what blocks publishing. */
            problems?: components["schemas"]["FlowProblem"][] | null;
            /**
             * Format: uint32
             * @description Seconds to wait before trying again.
             */
            retryAfter?: number | null;
        };
        Provider: ("anthropic" | "workers-ai") | "openai";
        Publication: {
            /**
             * Format: uint32
             * @description The version now served.
             */
            version: number;
            /** @description Warnings. */
            problems: components["schemas"]["FlowProblem"][];
        };
        Publishing: {
            /** @description What changed, for the version history. */
            note?: string | null;
        };
        Range_of_uint: {
            /** Format: uint */
            start: number;
            /** Format: uint */
            end: number;
        };
        /** @description A file that came with a message, and what was read in it. */
        ReadAttachment: {
            /**
             * @description The value for a `file` variable: `{id, mediaType, name, size}`.
             * @default null
             */
            file: unknown;
            text?: string;
            /** @description Its barcodes and QR codes. */
            codes?: string[];
        };
        /** @description A file that came with a message, and what was read in it. */
        ReadAttachmentInput: {
            /**
             * @description The value for a `file` variable: `{id, mediaType, name, size}`.
             * @default null
             */
            file?: unknown;
            text?: string;
            /** @description Its barcodes and QR codes. */
            codes?: string[];
        };
        Reading: {
            /** @description By variable. Each must still pass its type and pattern. */
            values?: {
                [key: string]: unknown;
            };
            act?: components["schemas"]["Act"];
            /** @description For a `question`: what goes before the turn's first message. */
            answer?: string | null;
            /** @description Values read in the message's attachments. */
            attached?: {
                [key: string]: unknown;
            };
            /** @description Values from earlier messages. They replace nothing that the customer gave since. */
            earlier?: {
                [key: string]: unknown;
            };
            /** @description The attachments themselves, for `file` variables. */
            files?: unknown[];
            /** @description Texts for an `extract` node to search: the message, then its attachments. */
            texts?: string[];
        };
        /**
         * @description A person's place in a workspace. Viewers read definitions, editors change and publish them,
         *     admins also manage people, keys and every agent, and owners also appoint owners.
         * @enum {string}
         */
        Role: "viewer" | "editor" | "admin" | "owner";
        Rollback: {
            /** Format: uint32 */
            version: number;
        };
        /** @enum {string} */
        RunStatus: "waiting" | "ended" | "escalated" | "delegated" | "abandoned";
        SavedFile: {
            id: string;
            /** @description Send it with the next change, to be told if someone else made one first. */
            etag: string;
            isNew: boolean;
            /** @description What the file names that the workspace does not have yet. */
            missing: components["schemas"]["FileReference"][];
            /** @description For a flow, what `check` finds. Errors block publishing. */
            problems?: components["schemas"]["FlowProblem"][] | null;
        };
        /** @description A conversation with one flow. Nothing real is called. */
        Scenario: {
            $schema?: string | null;
            name?: string | null;
            /** @description For a saved test: the id of its flow. */
            flow?: string | null;
            locale?: components["schemas"]["Locale"] | null;
            timeZone?: components["schemas"]["TimeZone"] | null;
            /** @description An instant, such as `2027-03-10T15:00:00Z`. */
            now?: string | null;
            /** @description Whether the business hours include now. True by default. */
            open?: boolean | null;
            handoffMessage?: string | null;
            memory?: {
                [key: string]: unknown;
            };
            identity?: {
                [key: string]: unknown;
            };
            /** @description For a run that the company starts: the values that it gives. */
            variables?: {
                [key: string]: unknown;
            };
            /** @description Tools that write, besides those that the workspace says do. */
            writes?: string[];
            /** @description Each tool's responses, in order. The last repeats; a tool with none gives no answer. */
            mocks?: {
                [key: string]: components["schemas"]["Mock"][];
            };
            /** @description The first starts the flow. */
            turns: components["schemas"]["ScenarioTurn"][];
            expect?: components["schemas"]["FinalExpectation"] | null;
        };
        ScenarioFailure: {
            /**
             * Format: uint
             * @description From 1. Absent for the scenario's own `expect`.
             */
            turn?: number | null;
            field: string;
            expected: unknown;
            /** @description Null for a turn that never ran. */
            actual: unknown;
        };
        /** @description A conversation with one flow. Nothing real is called. */
        ScenarioInput: {
            $schema?: string | null;
            name?: string | null;
            /** @description For a saved test: the id of its flow. */
            flow?: string | null;
            locale?: components["schemas"]["Locale"] | null;
            timeZone?: components["schemas"]["TimeZone"] | null;
            /** @description An instant, such as `2027-03-10T15:00:00Z`. */
            now?: string | null;
            /** @description Whether the business hours include now. True by default. */
            open?: boolean | null;
            handoffMessage?: string | null;
            memory?: {
                [key: string]: unknown;
            };
            identity?: {
                [key: string]: unknown;
            };
            /** @description For a run that the company starts: the values that it gives. */
            variables?: {
                [key: string]: unknown;
            };
            /** @description Tools that write, besides those that the workspace says do. */
            writes?: string[];
            /** @description Each tool's responses, in order. The last repeats; a tool with none gives no answer. */
            mocks?: {
                [key: string]: components["schemas"]["Mock"][];
            };
            /** @description The first starts the flow. */
            turns: components["schemas"]["ScenarioTurnInput"][];
            expect?: components["schemas"]["FinalExpectation"] | null;
        };
        /** @description A message; or, with only `silenceMinutes` or `now`, a silence. */
        ScenarioTurn: {
            say?: string | null;
            attachments?: components["schemas"]["ReadAttachment"][];
            /** @description Stands in for the model. Without it, the built-in reader reads `say`. */
            reading?: components["schemas"]["Reading"] | null;
            /**
             * Format: double
             * @description The customer first stays silent this long.
             */
            silenceMinutes?: number | null;
            /** @description Sets the clock. */
            now?: string | null;
            open?: boolean | null;
            /** @description The run comes back after another flow, and asks its question again. */
            repeat?: boolean;
            expect?: components["schemas"]["Expectation"] | null;
        };
        /** @description A message; or, with only `silenceMinutes` or `now`, a silence. */
        ScenarioTurnInput: {
            say?: string | null;
            attachments?: components["schemas"]["ReadAttachmentInput"][];
            /** @description Stands in for the model. Without it, the built-in reader reads `say`. */
            reading?: components["schemas"]["Reading"] | null;
            /**
             * Format: double
             * @description The customer first stays silent this long.
             */
            silenceMinutes?: number | null;
            /** @description Sets the clock. */
            now?: string | null;
            open?: boolean | null;
            /** @description The run comes back after another flow, and asks its question again. */
            repeat?: boolean;
            expect?: components["schemas"]["Expectation"] | null;
        };
        /** @description What a key may be used for. */
        Scope: "read" | "write" | "publish" | "chat" | "conversations" | "attend" | "voice" | "admin";
        SecretItem: {
            id: string;
            etag: string;
            updatedAt: string;
            updatedBy: string;
            /** @description The files that name it. */
            usedBy: components["schemas"]["FileReference"][];
            /** @description The servers that it is sent to. */
            origins: string[];
        };
        /** @description A page of a list. */
        SecretItemPage: {
            items: components["schemas"]["SecretItem"][];
            /** @description Pass it as `after` for the next page. Null on the last one. */
            next: string | null;
        };
        SecretMarker: string;
        SecretValue: {
            value: string;
        };
        Service: {
            /** @constant */
            kind: "whatsapp";
            /** @description The number's id at Meta, which is not the number itself. */
            phoneNumberId: string;
            /** @description A system user's permanent token. */
            accessToken: components["schemas"]["SecretMarker"];
            /** @description The app's secret, with which Meta signs webhooks. */
            appSecret: components["schemas"]["SecretMarker"];
            /** @description Any text, also typed into Meta's webhook form. */
            verifyToken: components["schemas"]["SecretMarker"];
            /** @default https://graph.facebook.com/v26.0 */
            baseUrl?: components["schemas"]["BaseUrl"];
        } | {
            /** @constant */
            kind: "telegram";
            /** @description The token from BotFather. */
            botToken: components["schemas"]["SecretMarker"];
            /** @description The `secret_token` given to `setWebhook`. */
            webhookSecret: components["schemas"]["SecretMarker"];
            /** @default https://api.telegram.org */
            baseUrl?: components["schemas"]["BaseUrl"];
        } | {
            /** @constant */
            kind: "twilio";
            accountSid: string;
            authToken: components["schemas"]["SecretMarker"];
            /** @description The number that replies: `+15555550100`, or `whatsapp:+15555550100`. */
            from: string;
            /** @description This channel's address exactly as Twilio is given it, since Twilio signs it. */
            webhookUrl: components["schemas"]["BaseUrl"];
            /** @default https://api.twilio.com */
            baseUrl?: components["schemas"]["BaseUrl"];
        } | {
            /** @constant */
            kind: "chatwoot";
            /** @description Where Chatwoot is, such as `https://app.chatwoot.com`. */
            baseUrl: components["schemas"]["BaseUrl"];
            /** Format: uint64 */
            accountId: number;
            /** @description The bot's access token. */
            accessToken: components["schemas"]["SecretMarker"];
            /** @description The bot's secret, with which Chatwoot signs webhooks. */
            webhookSecret: components["schemas"]["SecretMarker"];
        } | {
            /** @constant */
            kind: "web";
            /** @description The sites that may show the chat, such as `https://example.com`. With none, any may. */
            origins?: components["schemas"]["BaseUrl"][];
            /** @description The key with which the site signs its users' tokens (HS256). */
            identitySecret?: components["schemas"]["SecretMarker"] | null;
        };
        Session: {
            setupNeeded: boolean;
            /** @description Null when nobody is signed in. */
            person: components["schemas"]["Person"] | null;
            workspaces: components["schemas"]["Membership"][];
        };
        Setup: {
            /** @description The server's `CAUCE_API_KEY`. */
            key: string;
            email: string;
            name: string;
            /** @description At least 10 characters. */
            password: string;
        };
        /**
         * @description Errors block publishing, but not simulation.
         * @enum {string}
         */
        Severity: "error" | "warning";
        Share: {
            member: string;
            email: string;
            name: string;
            access: components["schemas"]["Access"];
        };
        /** @description A page of a list. */
        SharePage: {
            items: components["schemas"]["Share"][];
            /** @description Pass it as `after` for the next page. Null on the last one. */
            next: string | null;
        };
        /**
         * @example 09:00-13:00
         * @example 21:00-02:00
         */
        Shift: string;
        SimulatedTurn: {
            messages: components["schemas"]["FlowMessage"][];
            status: components["schemas"]["RunStatus"];
            /** @description Why it escalated, or `expired` for a run that silence ended. */
            reason?: string | null;
            /** @description The variables for the ticket. */
            attached?: {
                [key: string]: unknown;
            } | null;
            skill?: string | null;
            calls: components["schemas"]["FlowCall"][];
            steps: components["schemas"]["Step"][];
            /** @description What to add to the customer's memory. */
            remembered?: {
                [key: string]: unknown;
            };
            /** @description The variables whose change sent the run back. */
            corrected?: string[];
            /** @description Warnings, and the cause of a `flow_error`. They quote no value. */
            notes?: components["schemas"]["StepNote"][];
            /** @description As they were when the turn ended. */
            variables: {
                [key: string]: unknown;
            };
        };
        Simulation: {
            /** @description Turns after the run has finished are not run. */
            turns: components["schemas"]["SimulatedTurn"][];
            variables: {
                [key: string]: unknown;
            };
            /** @description The scenario's, plus what `end` saved. */
            memory: {
                [key: string]: unknown;
            };
            /** @description Where it differs from the scenario's `expect`s. */
            failures: components["schemas"]["ScenarioFailure"][];
        };
        SkillItem: {
            id: string;
            etag: string;
            updatedAt: string;
            updatedBy: string;
            /** @description The files that name it. */
            usedBy: components["schemas"]["FileReference"][];
            name: string;
            description: string;
        };
        /** @description A page of a list. */
        SkillItemPage: {
            items: components["schemas"]["SkillItem"][];
            /** @description Pass it as `after` for the next page. Null on the last one. */
            next: string | null;
        };
        Step: {
            /** @description Present inside a subflow. */
            flow?: string | null;
            node: string;
            /** @description Absent if the node waited, ended the run or failed. */
            output?: string | null;
            source?: components["schemas"]["ValueSource"] | null;
            /**
             * Format: uint16
             * @description An action's HTTP status.
             */
            status?: number | null;
        };
        StepNote: {
            /**
             * Format: uint
             * @description Its position in `steps`.
             */
            step: number;
            text: string;
        };
        TestItem: {
            id: string;
            etag: string;
            updatedAt: string;
            updatedBy: string;
            /** @description The files that name it. */
            usedBy: components["schemas"]["FileReference"][];
            name: string | null;
            flow: string | null;
        };
        /** @description A page of a list. */
        TestItemPage: {
            items: components["schemas"]["TestItem"][];
            /** @description Pass it as `after` for the next page. Null on the last one. */
            next: string | null;
        };
        /** @example America/Argentina/Buenos_Aires */
        TimeZone: string;
        /** @description Something that an action or the model can call: an HTTP endpoint, or a table. */
        Tool: {
            /** @description Where editors find this file's schema. */
            $schema?: string | null;
            /**
             * Format: uint32
             * @description 1, which is also the default.
             */
            format?: number | null;
            kind: components["schemas"]["ToolKind"];
            /** @description What it does. The model decides by this when to call it. */
            description?: string;
            /** @description What the model may send, besides the URL's markers. Actions may send anything. */
            params?: {
                [key: string]: components["schemas"]["Param"];
            };
            /** @description Defaults to GET. */
            method?: components["schemas"]["Method"] | null;
            /** @description Its path and query may hold `{{param}}` and `{{secrets.NAME}}`. */
            url?: string | null;
            /** @description Values may hold the same markers as the URL. */
            headers?: {
                [key: string]: string;
            };
            /** @description How the body is written. A file among the params makes it multipart. */
            encoding?: components["schemas"]["Encoding"];
            auth?: components["schemas"]["Auth"] | null;
            /** @description Changes nothing although it is not a GET, so it may be retried. */
            readOnly?: boolean;
            /**
             * Format: uint32
             * @description How long one request may take. Defaults to 10,000.
             */
            timeoutMs?: number | null;
            /** @description The table whose rows a `dataset` tool gives. */
            dataset?: string | null;
            /** @description A typical response, for checking and simulating flows. */
            sample?: unknown;
        };
        /** @description What a tool answered, with no secret left in it. */
        ToolAnswer: {
            /**
             * Format: uint16
             * @description Absent if there was no answer.
             */
            status?: number | null;
            /** @description The response's JSON, or else its text. */
            body?: unknown;
            /** @description Why there was no answer. */
            error?: string | null;
        };
        /** @description Something that an action or the model can call: an HTTP endpoint, or a table. */
        ToolInput: {
            /** @description Where editors find this file's schema. */
            $schema?: string | null;
            /**
             * Format: uint32
             * @description 1, which is also the default.
             */
            format?: number | null;
            kind: components["schemas"]["ToolKind"];
            /** @description What it does. The model decides by this when to call it. */
            description?: string;
            /** @description What the model may send, besides the URL's markers. Actions may send anything. */
            params?: {
                [key: string]: components["schemas"]["ParamInput"];
            };
            /** @description Defaults to GET. */
            method?: components["schemas"]["Method"] | null;
            /** @description Its path and query may hold `{{param}}` and `{{secrets.NAME}}`. */
            url?: string | null;
            /** @description Values may hold the same markers as the URL. */
            headers?: {
                [key: string]: string;
            };
            /** @description How the body is written. A file among the params makes it multipart. */
            encoding?: components["schemas"]["Encoding"];
            auth?: components["schemas"]["AuthInput"] | null;
            /** @description Changes nothing although it is not a GET, so it may be retried. */
            readOnly?: boolean;
            /**
             * Format: uint32
             * @description How long one request may take. Defaults to 10,000.
             */
            timeoutMs?: number | null;
            /** @description The table whose rows a `dataset` tool gives. */
            dataset?: string | null;
            /** @description A typical response, for checking and simulating flows. */
            sample?: unknown;
        };
        ToolItem: {
            id: string;
            etag: string;
            updatedAt: string;
            updatedBy: string;
            /** @description The files that name it. */
            usedBy: components["schemas"]["FileReference"][];
            kind: components["schemas"]["ToolKind"];
            description: string;
            method: components["schemas"]["Method"] | null;
            url: string | null;
            dataset: string | null;
            /** @description The params that it requires. */
            params: string[];
            /** @description Whether calling it may change something. */
            writes: boolean;
        };
        /** @description A page of a list. */
        ToolItemPage: {
            items: components["schemas"]["ToolItem"][];
            /** @description Pass it as `after` for the next page. Null on the last one. */
            next: string | null;
        };
        /** @enum {string} */
        ToolKind: "http" | "dataset";
        ToolTrial: {
            /** @default {} */
            params?: {
                [key: string]: unknown;
            };
        };
        /**
         * @description Where a value came from.
         * @enum {string}
         */
        ValueSource: "message" | "attachment" | "memory" | "identity" | "flow";
        Variable: {
            type: components["schemas"]["VariableType"];
            /**
             * @description What it holds, in plain words. It guides the reading of messages.
             * @default
             */
            description: string;
            /** @description A JavaScript pattern that every value must match. */
            pattern: string | null;
            /** @description The key of the channel's identity that fills it, such as `phone`. */
            identity: string | null;
            /**
             * @description Encrypted at rest, and masked in traces.
             * @default false
             */
            sensitive: boolean;
        };
        VariableInput: {
            type: components["schemas"]["VariableType"];
            /**
             * @description What it holds, in plain words. It guides the reading of messages.
             * @default
             */
            description?: string;
            /** @description A JavaScript pattern that every value must match. */
            pattern?: string | null;
            /** @description The key of the channel's identity that fills it, such as `phone`. */
            identity?: string | null;
            /**
             * @description Encrypted at rest, and masked in traces.
             * @default false
             */
            sensitive?: boolean;
        };
        /** @enum {string} */
        VariableType: "text" | "number" | "date" | "document" | "email" | "phone" | "boolean" | "list" | "object" | "file";
        Version: {
            /** Format: uint32 */
            version: number;
            note: string | null;
            publishedAt: string;
            publishedBy: string;
            /** @description Whether it is the one served. */
            live: boolean;
        };
        /** @description A page of a list. */
        VersionPage: {
            items: components["schemas"]["Version"][];
            /** @description Pass it as `after` for the next page. Null on the last one. */
            next: string | null;
        };
        WorkspaceCatalog: {
            /** @description What `check` takes. */
            catalog: components["schemas"]["Catalog"];
            tools: {
                [key: string]: components["schemas"]["Tool"];
            };
            /** @description The published version of each flow, for subflows. */
            flows: {
                [key: string]: components["schemas"]["Flow"];
            };
        };
        WorkspaceItem: {
            id: string;
            name: string;
        };
        /** @description A page of a list. */
        WorkspaceItemPage: {
            items: components["schemas"]["WorkspaceItem"][];
            /** @description Pass it as `after` for the next page. Null on the last one. */
            next: string | null;
        };
        WorkspaceName: {
            name: string;
        };
        WorkspaceSettings: {
            /**
             * Format: uint32
             * @description Conversations are erased this many days after their last message. Null keeps them.
             * @default null
             */
            retentionDays: number | null;
        };
        WorkspaceSettingsInput: {
            /**
             * Format: uint32
             * @description Conversations are erased this many days after their last message. Null keeps them.
             * @default null
             */
            retentionDays?: number | null;
        };
    };
    responses: never;
    parameters: never;
    requestBodies: never;
    headers: never;
    pathItems: never;
}
export type $defs = Record<string, never>;
export interface operations {
    reset_password: {
        parameters: {
            query?: never;
            header?: never;
            path: {
                email: string;
            };
            cookie?: never;
        };
        requestBody?: {
            content: {
                "application/json": components["schemas"]["NewPassword"];
            };
        };
        responses: {
            /** @description Success */
            204: {
                headers: {
                    [name: string]: unknown;
                };
                content?: never;
            };
            /** @description Failure */
            default: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["ProblemDetails"];
                };
            };
        };
    };
    list_agents: {
        parameters: {
            query?: {
                limit?: number | null;
                after?: string | null;
                id?: string | null;
                flow?: string | null;
            };
            header?: never;
            path?: never;
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description Success */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["AgentItemPage"];
                };
            };
            /** @description Failure */
            default: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["ProblemDetails"];
                };
            };
        };
    };
    get_agent: {
        parameters: {
            query?: never;
            header?: never;
            path: {
                agent: string;
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description Success */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Agent"];
                };
            };
            /** @description Failure */
            default: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["ProblemDetails"];
                };
            };
        };
    };
    save_agent: {
        parameters: {
            query?: never;
            header?: {
                /** @description The `ETag` you last saw. If the file has changed since, the answer is 412. */
                "If-Match"?: string;
            };
            path: {
                agent: string;
            };
            cookie?: never;
        };
        requestBody?: {
            content: {
                "application/json": components["schemas"]["Agent"];
            };
        };
        responses: {
            /** @description Success */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["SavedFile"];
                };
            };
            /** @description Failure */
            default: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["ProblemDetails"];
                };
            };
        };
    };
    delete_agent: {
        parameters: {
            query?: never;
            header?: {
                /** @description The `ETag` you last saw. If the file has changed since, the answer is 412. */
                "If-Match"?: string;
            };
            path: {
                agent: string;
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description Success */
            204: {
                headers: {
                    [name: string]: unknown;
                };
                content?: never;
            };
            /** @description Failure */
            default: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["ProblemDetails"];
                };
            };
        };
    };
    link_flow: {
        parameters: {
            query?: never;
            header?: never;
            path: {
                agent: string;
                flow: string;
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description Success */
            204: {
                headers: {
                    [name: string]: unknown;
                };
                content?: never;
            };
            /** @description Failure */
            default: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["ProblemDetails"];
                };
            };
        };
    };
    unlink_flow: {
        parameters: {
            query?: never;
            header?: never;
            path: {
                agent: string;
                flow: string;
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description Success */
            204: {
                headers: {
                    [name: string]: unknown;
                };
                content?: never;
            };
            /** @description Failure */
            default: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["ProblemDetails"];
                };
            };
        };
    };
    list_shares: {
        parameters: {
            query?: {
                limit?: number | null;
                after?: string | null;
            };
            header?: never;
            path: {
                agent: string;
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description Success */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["SharePage"];
                };
            };
            /** @description Failure */
            default: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["ProblemDetails"];
                };
            };
        };
    };
    share_agent: {
        parameters: {
            query?: never;
            header?: never;
            path: {
                agent: string;
                member: string;
            };
            cookie?: never;
        };
        requestBody?: {
            content: {
                "application/json": components["schemas"]["NewShare"];
            };
        };
        responses: {
            /** @description Success */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Share"];
                };
            };
            /** @description Failure */
            default: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["ProblemDetails"];
                };
            };
        };
    };
    unshare_agent: {
        parameters: {
            query?: never;
            header?: never;
            path: {
                agent: string;
                member: string;
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description Success */
            204: {
                headers: {
                    [name: string]: unknown;
                };
                content?: never;
            };
            /** @description Failure */
            default: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["ProblemDetails"];
                };
            };
        };
    };
    get_catalog: {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description Success */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["WorkspaceCatalog"];
                };
            };
            /** @description Failure */
            default: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["ProblemDetails"];
                };
            };
        };
    };
    list_channels: {
        parameters: {
            query?: {
                limit?: number | null;
                after?: string | null;
                id?: string | null;
                flow?: string | null;
            };
            header?: never;
            path?: never;
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description Success */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["ChannelItemPage"];
                };
            };
            /** @description Failure */
            default: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["ProblemDetails"];
                };
            };
        };
    };
    get_channel: {
        parameters: {
            query?: never;
            header?: never;
            path: {
                channel: string;
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description Success */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Channel"];
                };
            };
            /** @description Failure */
            default: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["ProblemDetails"];
                };
            };
        };
    };
    save_channel: {
        parameters: {
            query?: never;
            header?: {
                /** @description The `ETag` you last saw. If the file has changed since, the answer is 412. */
                "If-Match"?: string;
            };
            path: {
                channel: string;
            };
            cookie?: never;
        };
        requestBody?: {
            content: {
                "application/json": components["schemas"]["Channel"];
            };
        };
        responses: {
            /** @description Success */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["SavedFile"];
                };
            };
            /** @description Failure */
            default: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["ProblemDetails"];
                };
            };
        };
    };
    delete_channel: {
        parameters: {
            query?: never;
            header?: {
                /** @description The `ETag` you last saw. If the file has changed since, the answer is 412. */
                "If-Match"?: string;
            };
            path: {
                channel: string;
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description Success */
            204: {
                headers: {
                    [name: string]: unknown;
                };
                content?: never;
            };
            /** @description Failure */
            default: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["ProblemDetails"];
                };
            };
        };
    };
    check_flow: {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        requestBody?: {
            content: {
                "application/json": components["schemas"]["FlowToCheck"];
            };
        };
        responses: {
            /** @description Success */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Checked"];
                };
            };
            /** @description Failure */
            default: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["ProblemDetails"];
                };
            };
        };
    };
    list_datasets: {
        parameters: {
            query?: {
                limit?: number | null;
                after?: string | null;
                id?: string | null;
                flow?: string | null;
            };
            header?: never;
            path?: never;
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description Success */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["DatasetItemPage"];
                };
            };
            /** @description Failure */
            default: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["ProblemDetails"];
                };
            };
        };
    };
    get_dataset: {
        parameters: {
            query?: never;
            header?: never;
            path: {
                dataset: string;
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description Success */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/octet-stream": string;
                };
            };
            /** @description Failure */
            default: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["ProblemDetails"];
                };
            };
        };
    };
    save_dataset: {
        parameters: {
            query?: never;
            header?: {
                /** @description The `ETag` you last saw. If the file has changed since, the answer is 412. */
                "If-Match"?: string;
            };
            path: {
                dataset: string;
            };
            cookie?: never;
        };
        requestBody?: {
            content: {
                "application/octet-stream": string;
            };
        };
        responses: {
            /** @description Success */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["SavedFile"];
                };
            };
            /** @description Failure */
            default: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["ProblemDetails"];
                };
            };
        };
    };
    delete_dataset: {
        parameters: {
            query?: never;
            header?: {
                /** @description The `ETag` you last saw. If the file has changed since, the answer is 412. */
                "If-Match"?: string;
            };
            path: {
                dataset: string;
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description Success */
            204: {
                headers: {
                    [name: string]: unknown;
                };
                content?: never;
            };
            /** @description Failure */
            default: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["ProblemDetails"];
                };
            };
        };
    };
    list_rows: {
        parameters: {
            query?: {
                limit?: number | null;
                after?: string | null;
            };
            header?: never;
            path: {
                dataset: string;
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description Success */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["DatasetRowPage"];
                };
            };
            /** @description Failure */
            default: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["ProblemDetails"];
                };
            };
        };
    };
    list_flows: {
        parameters: {
            query?: {
                limit?: number | null;
                after?: string | null;
                id?: string | null;
                flow?: string | null;
            };
            header?: never;
            path?: never;
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description Success */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["FlowItemPage"];
                };
            };
            /** @description Failure */
            default: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["ProblemDetails"];
                };
            };
        };
    };
    import_flow: {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        requestBody?: {
            content: {
                "application/json": components["schemas"]["FlowInput"];
            };
        };
        responses: {
            /** @description Success */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["SavedFile"];
                };
            };
            /** @description Failure */
            default: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["ProblemDetails"];
                };
            };
        };
    };
    get_flow: {
        parameters: {
            query?: never;
            header?: never;
            path: {
                flow: string;
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description Success */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["FlowInput"];
                };
            };
            /** @description Failure */
            default: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["ProblemDetails"];
                };
            };
        };
    };
    save_flow: {
        parameters: {
            query?: never;
            header?: {
                /** @description The `ETag` you last saw. If the file has changed since, the answer is 412. */
                "If-Match"?: string;
            };
            path: {
                flow: string;
            };
            cookie?: never;
        };
        requestBody?: {
            content: {
                "application/json": components["schemas"]["FlowInput"];
            };
        };
        responses: {
            /** @description Success */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["SavedFile"];
                };
            };
            /** @description Failure */
            default: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["ProblemDetails"];
                };
            };
        };
    };
    delete_flow: {
        parameters: {
            query?: never;
            header?: {
                /** @description The `ETag` you last saw. If the file has changed since, the answer is 412. */
                "If-Match"?: string;
            };
            path: {
                flow: string;
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description Success */
            204: {
                headers: {
                    [name: string]: unknown;
                };
                content?: never;
            };
            /** @description Failure */
            default: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["ProblemDetails"];
                };
            };
        };
    };
    edit_flow: {
        parameters: {
            query?: never;
            header?: {
                /** @description The `ETag` you last saw. If the file has changed since, the answer is 412. */
                "If-Match"?: string;
            };
            path: {
                flow: string;
            };
            cookie?: never;
        };
        requestBody?: {
            content: {
                "application/json": components["schemas"]["FlowEdit"];
            };
        };
        responses: {
            /** @description Success */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["SavedFile"];
                };
            };
            /** @description Failure */
            default: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["ProblemDetails"];
                };
            };
        };
    };
    publish_flow: {
        parameters: {
            query?: never;
            header?: {
                /** @description The `ETag` you last saw. If the file has changed since, the answer is 412. */
                "If-Match"?: string;
            };
            path: {
                flow: string;
            };
            cookie?: never;
        };
        requestBody?: {
            content: {
                "application/json": components["schemas"]["Publishing"];
            };
        };
        responses: {
            /** @description Success */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Publication"];
                };
            };
            /** @description Failure */
            default: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["ProblemDetails"];
                };
            };
        };
    };
    roll_back_flow: {
        parameters: {
            query?: never;
            header?: never;
            path: {
                flow: string;
            };
            cookie?: never;
        };
        requestBody?: {
            content: {
                "application/json": components["schemas"]["Rollback"];
            };
        };
        responses: {
            /** @description Success */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Publication"];
                };
            };
            /** @description Failure */
            default: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["ProblemDetails"];
                };
            };
        };
    };
    unpublish_flow: {
        parameters: {
            query?: never;
            header?: never;
            path: {
                flow: string;
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description Success */
            204: {
                headers: {
                    [name: string]: unknown;
                };
                content?: never;
            };
            /** @description Failure */
            default: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["ProblemDetails"];
                };
            };
        };
    };
    list_versions: {
        parameters: {
            query?: {
                limit?: number | null;
                after?: string | null;
            };
            header?: never;
            path: {
                flow: string;
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description Success */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["VersionPage"];
                };
            };
            /** @description Failure */
            default: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["ProblemDetails"];
                };
            };
        };
    };
    get_version: {
        parameters: {
            query?: never;
            header?: never;
            path: {
                flow: string;
                version: string;
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description Success */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["FlowInput"];
                };
            };
            /** @description Failure */
            default: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["ProblemDetails"];
                };
            };
        };
    };
    list_invitations: {
        parameters: {
            query?: {
                limit?: number | null;
                after?: string | null;
            };
            header?: never;
            path?: never;
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description Success */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["InvitationPage"];
                };
            };
            /** @description Failure */
            default: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["ProblemDetails"];
                };
            };
        };
    };
    invite: {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        requestBody?: {
            content: {
                "application/json": components["schemas"]["NewInvitation"];
            };
        };
        responses: {
            /** @description Success */
            201: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["InvitationLink"];
                };
            };
            /** @description Failure */
            default: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["ProblemDetails"];
                };
            };
        };
    };
    accept_invitation: {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        requestBody?: {
            content: {
                "application/json": components["schemas"]["Acceptance"];
            };
        };
        responses: {
            /** @description Success */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Session"];
                };
            };
            /** @description Failure */
            default: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["ProblemDetails"];
                };
            };
        };
    };
    cancel_invitation: {
        parameters: {
            query?: never;
            header?: never;
            path: {
                invitation: string;
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description Success */
            204: {
                headers: {
                    [name: string]: unknown;
                };
                content?: never;
            };
            /** @description Failure */
            default: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["ProblemDetails"];
                };
            };
        };
    };
    list_keys: {
        parameters: {
            query?: {
                limit?: number | null;
                after?: string | null;
            };
            header?: never;
            path?: never;
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description Success */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["KeyPage"];
                };
            };
            /** @description Failure */
            default: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["ProblemDetails"];
                };
            };
        };
    };
    create_key: {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        requestBody?: {
            content: {
                "application/json": components["schemas"]["NewKey"];
            };
        };
        responses: {
            /** @description Success */
            201: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["IssuedKey"];
                };
            };
            /** @description Failure */
            default: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["ProblemDetails"];
                };
            };
        };
    };
    revoke_key: {
        parameters: {
            query?: never;
            header?: never;
            path: {
                key: string;
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description Success */
            204: {
                headers: {
                    [name: string]: unknown;
                };
                content?: never;
            };
            /** @description Failure */
            default: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["ProblemDetails"];
                };
            };
        };
    };
    list_documents: {
        parameters: {
            query?: {
                limit?: number | null;
                after?: string | null;
                id?: string | null;
                flow?: string | null;
            };
            header?: never;
            path?: never;
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description Success */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["DocumentItemPage"];
                };
            };
            /** @description Failure */
            default: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["ProblemDetails"];
                };
            };
        };
    };
    get_document: {
        parameters: {
            query?: never;
            header?: never;
            path: {
                document: string;
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description Success */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/octet-stream": string;
                };
            };
            /** @description Failure */
            default: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["ProblemDetails"];
                };
            };
        };
    };
    save_document: {
        parameters: {
            query?: never;
            header?: {
                /** @description The `ETag` you last saw. If the file has changed since, the answer is 412. */
                "If-Match"?: string;
            };
            path: {
                document: string;
            };
            cookie?: never;
        };
        requestBody?: {
            content: {
                "application/octet-stream": string;
            };
        };
        responses: {
            /** @description Success */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["SavedFile"];
                };
            };
            /** @description Failure */
            default: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["ProblemDetails"];
                };
            };
        };
    };
    delete_document: {
        parameters: {
            query?: never;
            header?: {
                /** @description The `ETag` you last saw. If the file has changed since, the answer is 412. */
                "If-Match"?: string;
            };
            path: {
                document: string;
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description Success */
            204: {
                headers: {
                    [name: string]: unknown;
                };
                content?: never;
            };
            /** @description Failure */
            default: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["ProblemDetails"];
                };
            };
        };
    };
    get_document_text: {
        parameters: {
            query?: never;
            header?: never;
            path: {
                document: string;
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description Success */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["DocumentText"];
                };
            };
            /** @description Failure */
            default: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["ProblemDetails"];
                };
            };
        };
    };
    list_members: {
        parameters: {
            query?: {
                limit?: number | null;
                after?: string | null;
            };
            header?: never;
            path?: never;
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description Success */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["MemberPage"];
                };
            };
            /** @description Failure */
            default: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["ProblemDetails"];
                };
            };
        };
    };
    get_member: {
        parameters: {
            query?: never;
            header?: never;
            path: {
                member: string;
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description Success */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Member"];
                };
            };
            /** @description Failure */
            default: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["ProblemDetails"];
                };
            };
        };
    };
    change_role: {
        parameters: {
            query?: never;
            header?: never;
            path: {
                member: string;
            };
            cookie?: never;
        };
        requestBody?: {
            content: {
                "application/json": components["schemas"]["NewRole"];
            };
        };
        responses: {
            /** @description Success */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Member"];
                };
            };
            /** @description Failure */
            default: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["ProblemDetails"];
                };
            };
        };
    };
    remove_member: {
        parameters: {
            query?: never;
            header?: never;
            path: {
                member: string;
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description Success */
            204: {
                headers: {
                    [name: string]: unknown;
                };
                content?: never;
            };
            /** @description Failure */
            default: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["ProblemDetails"];
                };
            };
        };
    };
    get_openapi: {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description Success */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": unknown;
                };
            };
            /** @description Failure */
            default: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["ProblemDetails"];
                };
            };
        };
    };
    list_secrets: {
        parameters: {
            query?: {
                limit?: number | null;
                after?: string | null;
                id?: string | null;
                flow?: string | null;
            };
            header?: never;
            path?: never;
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description Success */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["SecretItemPage"];
                };
            };
            /** @description Failure */
            default: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["ProblemDetails"];
                };
            };
        };
    };
    save_secret: {
        parameters: {
            query?: never;
            header?: never;
            path: {
                secret: string;
            };
            cookie?: never;
        };
        requestBody?: {
            content: {
                "application/json": components["schemas"]["SecretValue"];
            };
        };
        responses: {
            /** @description Success */
            204: {
                headers: {
                    [name: string]: unknown;
                };
                content?: never;
            };
            /** @description Failure */
            default: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["ProblemDetails"];
                };
            };
        };
    };
    delete_secret: {
        parameters: {
            query?: never;
            header?: never;
            path: {
                secret: string;
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description Success */
            204: {
                headers: {
                    [name: string]: unknown;
                };
                content?: never;
            };
            /** @description Failure */
            default: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["ProblemDetails"];
                };
            };
        };
    };
    get_session: {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description Success */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Session"];
                };
            };
            /** @description Failure */
            default: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["ProblemDetails"];
                };
            };
        };
    };
    sign_in: {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        requestBody?: {
            content: {
                "application/json": components["schemas"]["Credentials"];
            };
        };
        responses: {
            /** @description Success */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Session"];
                };
            };
            /** @description Failure */
            default: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["ProblemDetails"];
                };
            };
        };
    };
    sign_out: {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description Success */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Session"];
                };
            };
            /** @description Failure */
            default: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["ProblemDetails"];
                };
            };
        };
    };
    change_password: {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        requestBody?: {
            content: {
                "application/json": components["schemas"]["PasswordChange"];
            };
        };
        responses: {
            /** @description Success */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Session"];
                };
            };
            /** @description Failure */
            default: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["ProblemDetails"];
                };
            };
        };
    };
    get_settings: {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description Success */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["WorkspaceSettings"];
                };
            };
            /** @description Failure */
            default: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["ProblemDetails"];
                };
            };
        };
    };
    save_settings: {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        requestBody?: {
            content: {
                "application/json": components["schemas"]["WorkspaceSettingsInput"];
            };
        };
        responses: {
            /** @description Success */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["WorkspaceSettings"];
                };
            };
            /** @description Failure */
            default: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["ProblemDetails"];
                };
            };
        };
    };
    set_up: {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        requestBody?: {
            content: {
                "application/json": components["schemas"]["Setup"];
            };
        };
        responses: {
            /** @description Success */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Session"];
                };
            };
            /** @description Failure */
            default: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["ProblemDetails"];
                };
            };
        };
    };
    simulate_flow: {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        requestBody?: {
            content: {
                "application/json": components["schemas"]["FlowToSimulate"];
            };
        };
        responses: {
            /** @description Success */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Simulation"];
                };
            };
            /** @description Failure */
            default: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["ProblemDetails"];
                };
            };
        };
    };
    list_skills: {
        parameters: {
            query?: {
                limit?: number | null;
                after?: string | null;
                id?: string | null;
                flow?: string | null;
            };
            header?: never;
            path?: never;
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description Success */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["SkillItemPage"];
                };
            };
            /** @description Failure */
            default: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["ProblemDetails"];
                };
            };
        };
    };
    get_skill: {
        parameters: {
            query?: never;
            header?: never;
            path: {
                skill: string;
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description Success */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "text/markdown; charset=utf-8": string;
                };
            };
            /** @description Failure */
            default: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["ProblemDetails"];
                };
            };
        };
    };
    save_skill: {
        parameters: {
            query?: never;
            header?: {
                /** @description The `ETag` you last saw. If the file has changed since, the answer is 412. */
                "If-Match"?: string;
            };
            path: {
                skill: string;
            };
            cookie?: never;
        };
        requestBody?: {
            content: {
                "text/markdown; charset=utf-8": string;
            };
        };
        responses: {
            /** @description Success */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["SavedFile"];
                };
            };
            /** @description Failure */
            default: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["ProblemDetails"];
                };
            };
        };
    };
    delete_skill: {
        parameters: {
            query?: never;
            header?: {
                /** @description The `ETag` you last saw. If the file has changed since, the answer is 412. */
                "If-Match"?: string;
            };
            path: {
                skill: string;
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description Success */
            204: {
                headers: {
                    [name: string]: unknown;
                };
                content?: never;
            };
            /** @description Failure */
            default: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["ProblemDetails"];
                };
            };
        };
    };
    list_tests: {
        parameters: {
            query?: {
                limit?: number | null;
                after?: string | null;
                id?: string | null;
                flow?: string | null;
            };
            header?: never;
            path?: never;
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description Success */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["TestItemPage"];
                };
            };
            /** @description Failure */
            default: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["ProblemDetails"];
                };
            };
        };
    };
    get_test: {
        parameters: {
            query?: never;
            header?: never;
            path: {
                test: string;
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description Success */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["ScenarioInput"];
                };
            };
            /** @description Failure */
            default: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["ProblemDetails"];
                };
            };
        };
    };
    save_test: {
        parameters: {
            query?: never;
            header?: {
                /** @description The `ETag` you last saw. If the file has changed since, the answer is 412. */
                "If-Match"?: string;
            };
            path: {
                test: string;
            };
            cookie?: never;
        };
        requestBody?: {
            content: {
                "application/json": components["schemas"]["ScenarioInput"];
            };
        };
        responses: {
            /** @description Success */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["SavedFile"];
                };
            };
            /** @description Failure */
            default: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["ProblemDetails"];
                };
            };
        };
    };
    delete_test: {
        parameters: {
            query?: never;
            header?: {
                /** @description The `ETag` you last saw. If the file has changed since, the answer is 412. */
                "If-Match"?: string;
            };
            path: {
                test: string;
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description Success */
            204: {
                headers: {
                    [name: string]: unknown;
                };
                content?: never;
            };
            /** @description Failure */
            default: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["ProblemDetails"];
                };
            };
        };
    };
    list_tools: {
        parameters: {
            query?: {
                limit?: number | null;
                after?: string | null;
                id?: string | null;
                flow?: string | null;
            };
            header?: never;
            path?: never;
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description Success */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["ToolItemPage"];
                };
            };
            /** @description Failure */
            default: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["ProblemDetails"];
                };
            };
        };
    };
    get_tool: {
        parameters: {
            query?: never;
            header?: never;
            path: {
                tool: string;
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description Success */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["ToolInput"];
                };
            };
            /** @description Failure */
            default: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["ProblemDetails"];
                };
            };
        };
    };
    save_tool: {
        parameters: {
            query?: never;
            header?: {
                /** @description The `ETag` you last saw. If the file has changed since, the answer is 412. */
                "If-Match"?: string;
            };
            path: {
                tool: string;
            };
            cookie?: never;
        };
        requestBody?: {
            content: {
                "application/json": components["schemas"]["ToolInput"];
            };
        };
        responses: {
            /** @description Success */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["SavedFile"];
                };
            };
            /** @description Failure */
            default: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["ProblemDetails"];
                };
            };
        };
    };
    delete_tool: {
        parameters: {
            query?: never;
            header?: {
                /** @description The `ETag` you last saw. If the file has changed since, the answer is 412. */
                "If-Match"?: string;
            };
            path: {
                tool: string;
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description Success */
            204: {
                headers: {
                    [name: string]: unknown;
                };
                content?: never;
            };
            /** @description Failure */
            default: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["ProblemDetails"];
                };
            };
        };
    };
    try_tool: {
        parameters: {
            query?: never;
            header?: never;
            path: {
                tool: string;
            };
            cookie?: never;
        };
        requestBody?: {
            content: {
                "application/json": components["schemas"]["ToolTrial"];
            };
        };
        responses: {
            /** @description Success */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["ToolAnswer"];
                };
            };
            /** @description Failure */
            default: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["ProblemDetails"];
                };
            };
        };
    };
    get_workspace: {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description Success */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["CurrentWorkspace"];
                };
            };
            /** @description Failure */
            default: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["ProblemDetails"];
                };
            };
        };
    };
    rename_workspace: {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        requestBody?: {
            content: {
                "application/json": components["schemas"]["WorkspaceName"];
            };
        };
        responses: {
            /** @description Success */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["CurrentWorkspace"];
                };
            };
            /** @description Failure */
            default: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["ProblemDetails"];
                };
            };
        };
    };
    list_workspaces: {
        parameters: {
            query?: {
                limit?: number | null;
                after?: string | null;
            };
            header?: never;
            path?: never;
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description Success */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["WorkspaceItemPage"];
                };
            };
            /** @description Failure */
            default: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["ProblemDetails"];
                };
            };
        };
    };
    create_workspace: {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        requestBody?: {
            content: {
                "application/json": components["schemas"]["WorkspaceName"];
            };
        };
        responses: {
            /** @description Success */
            201: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["NewWorkspace"];
                };
            };
            /** @description Failure */
            default: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["ProblemDetails"];
                };
            };
        };
    };
}
