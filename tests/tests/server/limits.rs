//! What real studies bring fits, and what is past a limit is refused.

use crate::{begin_request, json, person, read_status};
use std::io::Write;
use unblur_shared::event::Input;
use unblur_shared::limits::RECORD_BYTES;
use unblur_shared::record::Record;
use unblur_tests::{Api, Server, TOKEN, busy_hour, people};

fn gzip(bytes: &[u8]) -> Vec<u8> {
    let mut encoder = flate2::write::GzEncoder::new(Vec::new(), flate2::Compression::fast());
    encoder.write_all(bytes).unwrap();
    encoder.finish().unwrap()
}

fn put_gzip(api: &Api, id: &str, body: &[u8]) -> (u16, String) {
    api.send(
        "PUT",
        &format!("api/records/{id}"),
        &[("authorization", &format!("Bearer {TOKEN}")), ("content-encoding", "gzip")],
        body,
    )
}

#[test]
fn an_hour_with_a_new_window_in_every_frame_fits() {
    let (server, attempt) = (Server::start(None), busy_hour());
    let by_pointer = unblur_shared::visibility::windows(&attempt.events, attempt.duration_ms)
        .filter(|(_, window)| window.by == Input::Pointer);
    assert!(by_pointer.count() > 59 * 3600);
    let record = Record::Attempt(Box::new(attempt));
    assert_eq!(put_gzip(&server, record.id(), &gzip(&json(&record))).0, 201);
    assert!(server.records() == [record]);
}

#[test]
fn a_class_of_three_hundred_behind_one_address_fits() {
    let server = Server::start(None);
    let class: Vec<_> = people(0.1).take(300).collect();
    std::thread::scope(|scope| {
        for person in &class {
            let api = Api::new(&server.url);
            scope.spawn(move || {
                assert_eq!(api.call("POST", "assignment", &person.key, b"").0, 200);
                person
                    .records
                    .iter()
                    .for_each(|record| assert_eq!(api.put(record, &person.key), 201));
                assert_eq!(api.call("GET", "completion", &person.key, b"").0, 200);
            });
        }
    });
    assert_eq!(server.records().len(), 3600);
}

#[test]
fn oversized_and_overnested_records_are_refused_in_bounded_memory() {
    let server = Server::start(None);
    let mut announced = begin_request(
        &server,
        "PUT /api/records/a",
        &format!("content-length: {}\r\n", RECORD_BYTES + 1),
    );
    assert_eq!(read_status(&mut announced), 413);

    let mut unannounced =
        begin_request(&server, "PUT /api/records/a", "transfer-encoding: chunked\r\n");
    write!(unannounced, "{:x}\r\n{}", RECORD_BYTES + 1, " ".repeat(RECORD_BYTES + 1)).unwrap();
    assert_eq!(read_status(&mut unannounced), 413);

    let mut bomb = gzip(&vec![b' '; 4 * RECORD_BYTES]);
    assert_eq!(put_gzip(&server, "a", &bomb), (413, "a record can have at most 32 MiB\n".into()));
    let size = bomb.len() - 4;
    bomb[size..].copy_from_slice(&1000_u32.to_le_bytes());
    assert_eq!(put_gzip(&server, "a", &bomb).0, 400, "a bomb that lies about its size");

    let form = person().records.remove(0);
    let with = |extra: String| {
        String::from_utf8(json(&form)).unwrap().replacen('{', &format!("{{\"extra\":{extra},"), 1)
    };
    let put = |body: String| {
        server.call("PUT", &format!("records/{}", form.id()), TOKEN, body.as_bytes())
    };
    assert!(
        put(with("[".repeat(100_000) + &"]".repeat(100_000)))
            .1
            .contains("nested more than 32 deep")
    );
    assert_eq!(
        put(with(format!("\"\\\"{}\"", "[".repeat(100)))).0,
        201,
        "brackets in a text are no nesting"
    );
    assert!(server.process.peak_mb() < 30.0);
}

#[test]
fn a_flood_from_one_address_is_told_to_wait_and_the_researcher_is_not() {
    let server = Server::start(None);
    let mut stream = std::net::TcpStream::connect(server.address()).unwrap();
    let mut answers = std::io::BufRead::lines(std::io::BufReader::new(stream.try_clone().unwrap()));
    let batch = "GET /api/records HTTP/1.1\r\nhost: test\r\nauthorization: Bearer flood\r\n\r\n"
        .repeat(100);
    let batches = (0..2000).position(|_| {
        stream.write_all(batch.as_bytes()).unwrap();
        let statuses =
            answers.by_ref().map(Result::unwrap).filter(|line| line.starts_with("HTTP/1.1"));
        statuses.take(100).filter(|line| line.contains("429")).count() > 0
    });
    assert!(batches.unwrap() >= 200);
    assert!(server.records().is_empty());
}
