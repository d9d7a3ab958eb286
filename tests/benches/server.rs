//! The server under load on loopback, with simulated attempts of 15 minutes, beside rusqlite alone.

use std::sync::Barrier;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::time::Instant;
use unblur_shared::hash;
use unblur_tests::{Api, Server, TOKEN, attempts, median, people, program};

const RATE_RECORDS: usize = 400;

/// Makes any number of different records from a few, quickly: four to a participant.
struct Bodies(Vec<String>);

impl Bodies {
    fn new() -> Bodies {
        let records = Vec::from_iter(people(15.0).take(8).flat_map(|person| person.records));
        let tail = |attempt| {
            let json = serde_json::to_string(attempt).unwrap();
            json[json.find("\"simulated\"").unwrap()..].to_string()
        };
        Bodies(
            attempts(&records).into_iter().filter(|attempt| !attempt.practice).map(tail).collect(),
        )
    }

    fn key(number: usize) -> String {
        format!("key{}", number / 4)
    }

    fn body(&self, number: usize) -> String {
        let participant = hash::participant_id(&Bodies::key(number));
        format!(
            r#"{{"format":1,"kind":"attempt","id":"r{number}","participant":"{participant}",{}"#,
            self.0[number % self.0.len()]
        )
    }

    fn put(&self, api: &Api, number: usize, body: &str) {
        let reply =
            api.call("PUT", &format!("records/r{number}"), &Bodies::key(number), body.as_bytes());
        assert_eq!(reply.0, 201, "{}", reply.1);
    }

    /// Uploads these records, and returns how many went in per second.
    fn upload(&self, api: &Api, numbers: std::ops::Range<usize>, clients: usize) -> f64 {
        let (next, start) = (AtomicUsize::new(numbers.start), Instant::now());
        std::thread::scope(|scope| {
            for _ in 0..clients {
                let mine = std::iter::repeat_with(|| next.fetch_add(1, Ordering::Relaxed))
                    .take_while(|number| *number < numbers.end);
                scope.spawn(|| mine.for_each(|number| self.put(api, number, &self.body(number))));
            }
        });
        numbers.len() as f64 / start.elapsed().as_secs_f64()
    }
}

fn main() {
    let bodies = Bodies::new();
    println!(
        "A record has {} KB",
        bodies.0.iter().map(String::len).sum::<usize>() / bodies.0.len() / 1000
    );
    let only = std::env::args().find(|argument| ["crowd", "rate", "growth"].contains(&&**argument));
    for (name, suite) in [("crowd", crowd as fn(&Bodies)), ("rate", rate), ("growth", growth)] {
        if only.as_ref().is_none_or(|only| only == name) {
            suite(&bodies);
        }
    }
}

fn crowd(bodies: &Bodies) {
    let (server, ready) = (Server::start(None), Barrier::new(1001));
    let start = std::thread::scope(|scope| {
        for number in (0..1000).map(|person| person * 4 + person % 4) {
            let (api, body, ready) = (Api::new(&server.url), bodies.body(number), &ready);
            scope.spawn(move || {
                ready.wait();
                bodies.put(&api, number, &body);
            });
        }
        ready.wait();
        Instant::now()
    });
    println!(
        "1,000 participants at once: all stored in {:.1} s, at most {:.0} MB",
        start.elapsed().as_secs_f64(),
        server.process.peak_mb()
    );
}

fn rate(bodies: &Bodies) {
    let alone = || {
        let folder = tempfile::tempdir().unwrap();
        let database = rusqlite::Connection::open(folder.path().join("alone.sqlite")).unwrap();
        let setup = "PRAGMA page_size = 16384; PRAGMA journal_mode = WAL; PRAGMA synchronous = FULL; CREATE TABLE records (body BLOB)";
        database.execute_batch(setup).unwrap();
        let (all, mut insert) = (
            Vec::from_iter((0..RATE_RECORDS).map(|number| bodies.body(number))),
            database.prepare("INSERT INTO records VALUES (?)").unwrap(),
        );
        let start = Instant::now();
        all.iter().for_each(|body| assert_eq!(insert.execute([body.as_bytes()]), Ok(1)));
        RATE_RECORDS as f64 / start.elapsed().as_secs_f64()
    };
    let served = |clients| bodies.upload(&Server::start(None), 0..RATE_RECORDS, clients);
    let rounds = [(); 3].map(|()| [alone(), served(1), served(16)]);
    let [alone, one, many] = [0, 1, 2].map(|column| median(&rounds.map(|round| round[column])));
    println!(
        "Durable records per second: rusqlite alone {alone:.0}, 1 client {one:.0} ({:.2}), 16 clients {many:.0} ({:.2})",
        one / alone,
        many / alone
    );
}

fn growth(bodies: &Bodies) {
    let sizes = [200, 20_000];
    let mut servers = sizes.map(|count| {
        let server = Server::start(None);
        bodies.upload(&server, 0..count, 16);
        server
    });
    for (server, count) in servers.iter_mut().zip(sizes) {
        let start = Instant::now();
        server.restart();
        let (started, out) =
            (start.elapsed().as_secs_f64(), server.data.path().join("pulled.jsonl"));
        let mut pull = std::process::Command::new(program("unblur-lab"));
        assert!(
            pull.args(["pull", &server.url, "--out"])
                .arg(&out)
                .env("UNBLUR_TOKEN", TOKEN)
                .status()
                .unwrap()
                .success()
        );
        let (seconds, megabytes) =
            (start.elapsed().as_secs_f64() - started, out.metadata().unwrap().len() / 1_000_000);
        println!(
            "{count} stored: restart {:.0} ms; pull of {megabytes} MB in {seconds:.1} s, the server in {:.0} MB",
            started * 1e3,
            server.process.peak_mb()
        );
        std::fs::remove_file(out).unwrap();
    }
    type Request<'a> = (&'a str, &'a dyn Fn(&Api, usize, usize) -> u16);
    let requests: [Request; 7] = [
        ("page", &|api, _, _| api.send("GET", "", &[], b"").0),
        ("assignment", &|api, _, turn| {
            api.call("POST", "assignment", &format!("new{turn}"), b"").0
        }),
        ("upload", &|api, count, turn| {
            api.call(
                "PUT",
                &format!("records/r{}", count + turn),
                TOKEN,
                bodies.body(count + turn).as_bytes(),
            )
            .0
        }),
        ("completion", &|api, _, turn| {
            api.call("GET", "completion", &Bodies::key(turn * 4), b"").0
        }),
        ("new summaries", &|api, count, _| {
            api.call("GET", &format!("summaries?after={count}"), TOKEN, b"").0
        }),
        ("one record", &|api, _, turn| api.call("GET", &format!("records/r{turn}"), TOKEN, b"").0),
        ("erasure", &|api, _, turn| {
            api.call(
                "DELETE",
                &format!("participants/{}", hash::participant_id(&Bodies::key(turn * 4))),
                TOKEN,
                b"",
            )
            .0
        }),
    ];
    println!("Median ms with 200 and with 20,000 stored:");
    for (name, request) in requests {
        let turns = Vec::from_iter((0..41).map(|turn| {
            [0, 1].map(|size| {
                let start = Instant::now();
                assert!([200, 201, 409].contains(&request(&servers[size], sizes[size], turn)));
                start.elapsed().as_secs_f64() * 1e3
            })
        }));
        let [few, many] =
            [0, 1].map(|size| median(&Vec::from_iter(turns.iter().map(|turn| turn[size]))));
        println!("  {name:<14}{few:>7.2}{many:>7.2}");
    }
}
