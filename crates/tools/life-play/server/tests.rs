use std::io::{Read, Write};

use life_core::UniverseBuilder;
use serde_json::Value;
use tungstenite::client::IntoClientRequest;

use super::*;

/// A server of a glider, with the host and the path of its page.
fn start() -> (Arc<Server>, String, String) {
    let session =
        Session::new("bo$2bo$3o!".parse().unwrap(), crate::host::Threads::new(UniverseBuilder::default()));
    let server = Server::start(session, 0).unwrap();
    let url = server.url();
    let (host, path) = url.strip_prefix("http://").unwrap().split_once('/').unwrap();
    (server, host.to_owned(), format!("/{path}"))
}

fn status(address: &str, path: &str, headers: &str) -> String {
    let mut stream = TcpStream::connect(address).unwrap();
    stream.write_all(format!("GET {path} HTTP/1.1\r\n{headers}\r\n\r\n").as_bytes()).unwrap();
    let mut line = [0; "HTTP/1.1 200".len()];
    stream.read_exact(&mut line).unwrap();
    String::from_utf8_lossy(&line["HTTP/1.1 ".len()..]).into_owned()
}

fn connect(host: &str, path: &str) -> WebSocket<TcpStream> {
    let mut request = format!("ws://{host}{path}{SOCKET_PATH}").into_client_request().unwrap();
    request.headers_mut().insert("origin", format!("http://{host}").parse().unwrap());
    tungstenite::client(request, TcpStream::connect(host).unwrap()).unwrap().0
}

fn ask(socket: &mut WebSocket<TcpStream>, message: &str) -> Value {
    socket.send(Message::text(message)).unwrap();
    let reply = socket.read().unwrap().into_data();
    serde_json::from_slice(reply.split(|&byte| byte == b'\n').next().unwrap()).unwrap()
}

#[test]
fn a_request_needs_the_token_the_host_and_the_origin() {
    let (_server, host, path) = start();
    assert!(host.starts_with("127.0.0.1:"));
    let own_host = format!("Host: {host}");
    assert_eq!(status(&host, &path, &own_host), "200");
    assert_eq!(status(&host, "/", &own_host), "403");
    assert_eq!(status(&host, &format!("/{:032x}/", 0), &own_host), "403");
    assert_eq!(status(&host, &path, "Host: example.org"), "403");
    assert_eq!(status(&host, &path, "Host: localhost:9000\r\nOrigin: http://localhost:9000"), "200");
    assert_eq!(status(&host, &path, "Host: localhost:9000\r\nOrigin: http://localhost:9001"), "403");
    assert_eq!(status(&host, &path, &format!("{own_host}\r\nOrigin: http://example.org")), "403");
    assert_eq!(status(&host, &format!("{path}../Cargo.toml"), &own_host), "404");
    let no_origin = format!("{own_host}\r\nSec-WebSocket-Key: AAAAAAAAAAAAAAAAAAAAAA==");
    assert_eq!(status(&host, &format!("{path}{SOCKET_PATH}"), &no_origin), "403");
}

#[test]
fn bad_commands_get_an_error_and_change_nothing() {
    let (server, host, path) = start();
    let mut socket = connect(&host, &path);
    for message in [
        "",
        r#"{"command":"unknown"}"#,
        r#"{"command":"clearSelection"}"#,
        r#"{"command":"grid","edges":"torus","sides":[0,5]}"#,
        r#"{"command":"start","name":"nonsense","isUpright":false}"#,
        r#"{"command":"resume"}"#,
        r#"{"command":"rule","text":"../Cargo.toml"}"#,
        r#"{"command":"load","name":"../Cargo.toml","at":null}"#,
        "{\"command\":\"load\",\"name\":null,\"at\":null}\nx = 1, y = 1\n?!",
        r#"{"command":"paint","cells":[[0,0,0]],"state":7,"toggles":false,"continues":false}"#,
        r#"{"command":"paint","cells":[[9223372036854775807,0,0]],"state":1,"toggles":false,"continues":false}"#,
        r#"{"command":"select","rect":[9223372036854775807,0,9,9]}"#,
        r#"{"command":"fill","view":[0,0,999999,999999],"density":0.5,"seed":1}"#,
        r#"{"command":"frame","view":{"left":0,"top":0,"width":99999,"height":1,"level":0,"layer":0}}"#,
    ] {
        assert!(ask(&mut socket, message)["error"].is_string(), "{message}");
    }
    ask(&mut socket, r#"{"command":"done"}"#);
    assert!(server.finish().to_string().ends_with("bo$2bo$3o!\n"));
}

#[test]
fn a_message_past_the_limit_closes_only_its_own_connection() {
    let (_server, host, path) = start();
    let mut socket = connect(&host, &path);
    let sent = socket.send(Message::binary(vec![b' '; MAX_MESSAGE_BYTES + 1]));
    assert!(sent.is_err() || !socket.read().is_ok_and(|reply| reply.is_binary()));
    assert_eq!(ask(&mut connect(&host, &path), r#"{"command":"describeRule"}"#)["text"], "B3/S23");
}
