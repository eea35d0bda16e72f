use cauce_signal::*;
use serde_json::{Value, json};

use crate::rig::*;

const THREE: &str = "Esta es la primera. Esta es la segunda. Esta es la tercera.";

/// The first sentence has just been heard.
fn speaking(agent: &Value) -> Rig {
    let mut rig = Rig::new(agent);
    rig.will([says(THREE)]).say("contame").until(|rig| rig.heard.len() == 2);
    rig
}

#[test]
fn history_and_transcript_hold_only_what_was_heard() {
    let mut rig = speaking(&agent(json!({})));
    rig.ask("esperá un poco");
    assert!(rig.told("assistant: Esta es la primera. Esta") && !rig.told("segunda"));
    let record = rig.hang_up();
    let expected = ["agent: Esta es la primera. Esta", "caller: esperá un poco", "agent: Listo."];
    assert_eq!(turns(&record)[2..], expected);
    assert!(record.transcript[2].interrupted && !record.transcript[4].interrupted);
}

#[test]
fn nothing_old_is_said_after_the_one_hush_though_the_model_keeps_sending() {
    let mut rig = Rig::new(&agent(json!({})));
    let long = format!("{}. ", "palabra ".repeat(20).trim()).repeat(10);
    rig.will([says(&long)]).say("contame").wait(1200).ask("pará por favor");
    assert_eq!(rig.count(&Order::Hush), 1);
    let after = rig.orders.iter().skip_while(|(_, order)| *order != Order::Hush);
    let said: Vec<_> = after.filter(|(_, order)| matches!(order, Order::Say { .. })).collect();
    assert!(matches!(said[..], [(_, Order::Say { text, .. })] if text == "Listo."));
}

#[test]
fn after_a_cough_or_a_murmur_the_reply_resumes_or_starts() {
    for words in ["", "ajá", "Mm, sí."] {
        let mut rig = speaking(&agent(json!({})));
        rig.sound(400, words).wait(5000);
        let counts = [Order::Pause, Order::Resume, Order::Hush].map(|order| rig.count(&order));
        assert_eq!((counts, rig.heard.len(), rig.asked.len()), ([1, 1, 0], 4, 1), "{words}");

        let mut rig = Rig::new(&agent(json!({})));
        rig.will([says("Bien.").after(400)]).say("contame").wait(400).sound(900, words);
        assert_eq!(rig.heard.len(), 1, "it does not talk over the caller");
        rig.wait(2000);
        assert_eq!((&*rig.heard[1], rig.asked.len()), ("ana: Bien.", 1));
    }
}

#[test]
fn steady_noise_does_not_hold_the_agent() {
    let mut rig = speaking(&agent(json!({})));
    rig.signal(Signal::SpeechStarted).wait(5000);
    assert_eq!(rig.heard.len(), 4);
}

#[test]
fn a_yes_said_over_the_question_is_its_answer() {
    let mut rig = Rig::new(&agent(json!({})));
    rig.will([says("¿Querés que te lo mande ahora por correo?")]).say("el link").wait(900);
    rig.ask("sí");
    assert_eq!(rig.context().last().unwrap(), "user: sí");
}

#[test]
fn sensitivity_sets_how_little_it_takes() {
    for (sensitivity, expected) in [
        ("high", [true, true, true]),
        ("medium", [false, true, true]),
        ("low", [false, false, true]),
    ] {
        let agent = agent(json!({"voice": {"interruptionSensitivity": sensitivity}}));
        let cuts = |words| speaking(&agent).say(words).count(&Order::Hush) == 1;
        assert_eq!(["ajá", "esperá", "no quiero eso"].map(cuts), expected, "{sensitivity}");
        let pauses =
            |milliseconds| speaking(&agent).sound(milliseconds, "").count(&Order::Pause) == 1;
        assert_eq!([60, 300, 800].map(pauses), expected, "{sensitivity}");
    }
}

#[test]
fn a_node_that_cannot_be_interrupted_finishes_and_then_answers() {
    let mut rig = Rig::new(&with_billing(json!({"interruptible": false, "entryPhrase": null})));
    rig.will([calls("handover_facturacion"), says(THREE)]).say("mi factura");
    rig.until(|rig| rig.heard.len() == 2).ask("esperá un poco");
    assert_eq!([Order::Pause, Order::Hush].map(|order| rig.count(&order)), [0, 0]);
    assert_eq!(rig.heard[3..], ["beto: Esta es la tercera.", "beto: Listo."]);
    assert_eq!(rig.context().last().unwrap(), "user: esperá un poco");

    rig.will([calls("handover_recepcion"), says(THREE)]).say("otra cosa");
    rig.until(|rig| rig.heard.len() == 6).say("esperá un poco");
    assert_eq!(rig.count(&Order::Hush), 1);
}

#[test]
fn a_hello_during_a_transition_gets_one_entry_phrase_and_one_reply() {
    let mut rig = Rig::new(&with_billing(json!({})));
    rig.will([calls("handover_facturacion").after(300)]).say("mi factura").wait(400).ask("¿Hola?");
    assert_eq!(rig.heard[1..], ["beto: Habla facturación.", "beto: Listo."]);
    assert!(rig.told("user: mi factura") && rig.told("user: ¿Hola?"));
    let expected = ["caller: mi factura", "caller: ¿Hola?", "billing: Habla facturación. Listo."];
    assert_eq!(turns(&rig.hang_up())[1..], expected);
}

#[test]
fn an_interruption_just_after_a_booking_keeps_its_result_and_books_once() {
    let mut rig = Rig::new(&agent(json!({})));
    rig.api = (700, 201, json!({"booking": "A7"}));
    let book = || says("").and("book", json!({"day": "lunes"}));
    rig.will([book(), says(THREE), book()]).say("reservá el lunes").wait(1200).ask("¿me escuchás?");
    assert_eq!(rig.fetched.len(), 1);
    assert!(rig.told("A7") && rig.told("not sent twice"));
    rig.will([book()]).ask("otra más para el lunes");
    assert_eq!(rig.fetched.len(), 2);
}

/// Hands over on the first request, with words and a write, and otherwise just answers.
fn busy_call() -> impl Fn() -> Rig {
    let check = json!({"entryCheck": {"tool": "get_customer"}});
    let plan = plan(&with_billing(check));
    move || {
        let mut rig = Rig::on(plan.clone(), json!({}));
        rig.api.0 = 300;
        rig.model = Box::new(|request| match request.to_string().contains("Sos facturación") {
            true => says("Vence mañana. Listo."),
            false => says("Ya va.").and("book", json!({})).and("handover_facturacion", json!({})),
        });
        rig.wait(500).say("mi factura");
        rig
    }
}

#[test]
fn at_whatever_moment_the_caller_speaks_a_transition_is_taken_once_and_whole() {
    let busy_call = busy_call();
    for moment in (0..3000).step_by(20) {
        let mut rig = busy_call();
        rig.wait(moment).sound(60, "¿hay alguien ahí?").wait(5000);
        let heard = rig.heard.clone();
        let phrases = heard.iter().filter(|line| line.starts_with("beto: Habla")).count();
        let bookings = rig.fetched.iter().filter(|request| request.method == "POST").count();
        assert_eq!((phrases, bookings, rig.fetched.len()), (1, 1, 2), "{moment}: {heard:?}");
        assert_eq!(heard.last().unwrap(), "beto: Listo.", "{moment}");
        assert!(rig.told("¿hay alguien ahí?") && rig.told("user: mi factura"), "{moment}");
        assert_eq!(rig.hang_up().transitions().collect::<Vec<_>>(), ["bill"], "{moment}");
    }
}

#[test]
fn at_whatever_moment_the_caller_hangs_up_the_record_is_closed() {
    let busy_call = busy_call();
    for moment in (0..3000).step_by(20) {
        let mut rig = busy_call();
        let record = rig.wait(moment).hang_up();
        assert_eq!(record.tools.len(), rig.fetched.len(), "{moment}");
        assert_eq!(turns(&record)[1], "caller: mi factura", "{moment}");
    }
}

#[test]
fn no_seeded_storm_of_events_leaves_a_call_stuck() {
    let mut agent = with_billing(json!({"entryCheck": {"tool": "get_customer"}}));
    let transfer = json!([{"name": "Guardia", "number": "+541100000001"}]);
    merge(&mut agent, json!({"flows": ["debt"], "voice": {"transfer": transfer}}));
    let plans = ["pipeline", "speechToSpeech"].map(|mode| {
        agent["voice"]["mode"] = mode.into();
        plan(&agent)
    });
    for seed in 0..300 {
        let mut random = fastrand::Rng::with_seed(seed);
        let mut rig = Rig::on(plans[usize::from(seed % 5 == 0)].clone(), json!({}));
        let mut dice = random.fork();
        rig.transfers_fail = random.bool();
        rig.model = Box::new(move |_| {
            let tools = ["book", "handover_facturacion", "handover_recepcion", "start_flow_debt"];
            let reply = match dice.u8(..20) {
                0 => fails(),
                1 => calls("transfer_to_person"),
                2..10 => says("Ya va. ").and(dice.choice(tools).unwrap(), json!({})),
                _ => says(THREE),
            };
            reply.after(dice.choice([10, 200, 2000]).unwrap())
        });
        for _ in 0..25 {
            rig.api.0 = random.choice([10, 400, 7000]).unwrap();
            match random.u8(..30) {
                0..12 => {
                    rig.sound(random.u64(..900), random.choice(["no sé", "36647595"]).unwrap())
                }
                12..18 => rig.sound(random.u64(..900), random.choice(["", "ajá"]).unwrap()),
                18..21 => rig.press(random.choice(["1", "#", "*", "2#"]).unwrap()),
                21 => rig.signal(Signal::SpeechStarted),
                22 => rig.signal(Signal::SpeechStopped),
                23 => rig.signal(Signal::Guess("una cosa".into())),
                24 => rig.signal(Signal::Played(random.u64(900..))),
                25 => rig.signal(Signal::Subagents(vec![])),
                26 => {
                    rig.dead_voices = vec!["beto"];
                    &mut rig
                }
                _ => rig.signal(Signal::Deaf { lasting: false }),
            };
            rig.wait(random.u64(..1500));
        }
        let heard_before = rig.heard.len();
        rig.say("una última cosa").wait(30_000);
        let has_left = !rig.exits().is_empty();
        assert!(has_left || rig.heard.len() > heard_before, "seed {seed} got no answer");
        let record = rig.end();
        assert!(!rig.is_paused && record.transitions().count() <= 10, "seed {seed}");
        assert_ne!(record.ending, Ending::Failed, "seed {seed}");
    }
}
