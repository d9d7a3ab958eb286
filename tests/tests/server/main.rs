//! Tests of the real server and its database, over HTTP.

mod assignment;
mod erasure;
mod faults;
mod formats;
mod limits;
mod pull;
mod records;

use std::io::Write;
use std::net::TcpStream;
use unblur_shared::record::Record;
use unblur_tests::{Person, Server, TOKEN, people};

fn person() -> Person {
    people(0.2).next().unwrap()
}

fn json(record: &Record) -> Vec<u8> {
    serde_json::to_vec(record).unwrap()
}

/// A copy of a record under another id.
fn renamed(record: &Record, id: String) -> Record {
    let mut copy = record.clone();
    copy.sign(id, record.participant().into(), record.run().clone());
    copy
}

/// Sends the head of the researcher's request, and leaves the rest to the caller.
fn begin_request(server: &Server, request: &str, headers: &str) -> TcpStream {
    let mut stream = TcpStream::connect(server.address()).unwrap();
    write!(stream, "{request} HTTP/1.1\r\nhost: test\r\nconnection: close\r\nauthorization: Bearer {TOKEN}\r\n{headers}\r\n").unwrap();
    stream
}

fn read_status(stream: &mut TcpStream) -> u16 {
    let mut start = [0; 12];
    std::io::Read::read_exact(stream, &mut start).unwrap();
    str::from_utf8(&start[9..]).unwrap().parse().unwrap()
}
