//! Tasks and their positions are balanced.

use serde_json::json;
use std::collections::HashMap;
use unblur_shared::hash;
use unblur_tests::{Api, Server};

fn assign(api: &Api, key: &str) -> Vec<String> {
    serde_json::from_str(&api.call("POST", "assignment", key, b"").1).unwrap()
}

/// Stores a stand-in for a real attempt at each task.
fn work_on(api: &Api, key: &str, tasks: &[String]) {
    let mut record = json!(crate::person().records[3]);
    for (task, position) in tasks.iter().zip(1..) {
        let id = format!("{key}-{position}");
        (record["id"], record["participant"], record["simulated"]) =
            (json!(id), json!(hash::participant_id(key)), json!(false));
        (record["task"]["id"], record["position"]) = (json!(task), json!(position));
        assert_eq!(
            api.call("PUT", &format!("records/{id}"), key, record.to_string().as_bytes()).0,
            201
        );
    }
}

/// How many different things there are, and the least and most often that one occurs.
fn spread<T: Eq + std::hash::Hash>(things: impl Iterator<Item = T>) -> (usize, usize, usize) {
    let mut counts = HashMap::new();
    things.for_each(|thing| *counts.entry(thing).or_insert(0) += 1);
    (counts.len(), *counts.values().min().unwrap(), *counts.values().max().unwrap())
}

#[test]
fn twenty_seven_participants_give_every_bug_six_or_seven_records() {
    let mut server = Server::start(None);
    let mut all = Vec::new();
    for person in 0..27 {
        let (key, tasks) = (format!("p{person}"), assign(&server, &format!("p{person}")));
        assert_eq!(assign(&server, &key), tasks, "asking again changes nothing");
        work_on(&server, &key, &tasks);
        all.extend(tasks);
        if person == 10 {
            server.restart();
        }
    }
    assert_eq!(spread(all.into_iter()), (16, 6, 7));
}

#[test]
fn two_hundred_at_once_are_balanced_and_later_arrivals_fill_what_dropouts_left() {
    let mut server = Server::start(None);
    let mut given: Vec<Vec<String>> = std::thread::scope(|scope| {
        let api: &Api = &server;
        let threads = Vec::from_iter(
            (0..200).map(|person| scope.spawn(move || assign(api, &format!("p{person}")))),
        );
        threads.into_iter().map(|thread| thread.join().unwrap()).collect()
    });
    assert_eq!(spread(given.iter().flatten()), (16, 50, 50));
    assert_eq!(spread(given.iter().flat_map(|tasks| tasks.iter().enumerate())), (64, 12, 13));

    for (person, tasks) in given.iter_mut().enumerate() {
        tasks.truncate(if person % 5 == 0 { person % 4 } else { 4 });
        work_on(&server, &format!("p{person}"), tasks);
    }
    // Hand-outs live in memory, so this is their expiry.
    server.restart();
    given.extend((0..25).map(|person| assign(&server, &format!("late{person}"))));
    let (tasks, least, most) = spread(given.iter().flatten());
    assert!(tasks == 16 && most - least <= 1, "{least} to {most}");
}
