//! Erased data is gone from the files, and stays gone.

use serde_json::json;
use unblur_tests::{Server, TOKEN, people};

#[test]
fn each_erasure_leaves_no_byte_of_that_participant_and_all_of_the_others() {
    let mut server = Server::start(None);
    let mut rng = fastrand::Rng::with_seed(1);
    let mut crowd: Vec<_> = people(0.1).take(24).collect();
    let mark = |key: &str| format!("mark-{}", &key[..12]);
    let mut uploads: Vec<_> = crowd
        .iter()
        .flat_map(|person| person.records.iter().map(|record| (mark(&person.key), json!(record))))
        .collect();
    // Interleaved and of all sizes, so that participants share the database's pages.
    rng.shuffle(&mut uploads);
    for (mark, mut record) in uploads {
        record["run"]["study"] = json!(mark.repeat(rng.usize(1..300)));
        assert_eq!(
            server
                .call(
                    "PUT",
                    &format!("records/{}", record["id"].as_str().unwrap()),
                    TOKEN,
                    record.to_string().as_bytes()
                )
                .0,
            201
        );
    }
    while let Some(person) = crowd.pop() {
        assert!(server.files_hold(&mark(&person.key)));
        let bearer = if rng.bool() { TOKEN } else { &person.key };
        let reply = server.call(
            "DELETE",
            &format!("participants/{}", person.records[0].participant()),
            bearer,
            b"",
        );
        assert_eq!(reply, (200, r#"{"erased":12}"#.into()));
        assert!(!server.files_hold(&mark(&person.key)));
        assert_eq!(server.records().len(), crowd.len() * 12);
        if rng.u8(..6) == 0 {
            server.restart();
        }
        assert_eq!(
            [&person.key, TOKEN].map(|bearer| server.put(&person.records[0], bearer)),
            [410, 410],
            "a late retry"
        );
    }
}
