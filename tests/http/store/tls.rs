//! PostgreSQL over TLS, with certificates as people make them.

use std::fs;

use super::cluster::Cluster;
use super::place::{assert_refused, assert_refused_as, run};
use super::{open_map, wall};
use crate::support::{Server, command, eventually};

const KEY: &str = "-newkey ec -pkeyopt ec_paramgen_curve:prime256v1 -nodes";
const SERVING_TLS: &str = "-c ssl=on -c ssl_cert_file=../server.crt -c ssl_key_file=../server.key";
const ONLY_TLS: &str = "hostssl all all 127.0.0.1/32 trust";

fn certificate(cluster: &Cluster, name: &str, more: &str) {
    cluster.run("openssl", &format!("req -x509 {KEY} -subj /CN={name} -keyout {name}.key -out {name}.crt {more}"));
}

fn server_certificate(cluster: &Cluster, authority: &str) {
    let signed = format!("-CA {authority}.crt -CAkey {authority}.key -addext basicConstraints=CA:FALSE");
    certificate(cluster, "server", &format!("{signed} -addext subjectAltName=IP:127.0.0.1"));
}

/// A running server that takes only TLS. Its certificate is signed by `authority.crt`, and not by `stranger.crt`.
fn secured() -> Cluster {
    let mut cluster = Cluster::new();
    certificate(&cluster, "authority", "");
    certificate(&cluster, "stranger", "");
    server_certificate(&cluster, "authority");
    cluster.admit(ONLY_TLS);
    cluster.start(SERVING_TLS);
    cluster
}

fn trusting(cluster: &Cluster, mode: &str, authority: &str) -> String {
    format!("{}?sslmode={mode}&sslrootcert={}/{authority}.crt", cluster.address(), cluster.folder().display())
}

fn assert_connects(address: &str) -> Server {
    let server = Server::start(&["--store", address]);
    server.post("/maps", &open_map(4)).expect(201);
    server
}

#[test]
#[ignore = "needs PostgreSQL's programs and openssl"]
fn the_certificate_is_checked_where_libpq_checks_it() {
    let cluster = secured();
    for mode in ["require", "verify-ca", "verify-full"] {
        assert_connects(&trusting(&cluster, mode, "authority"));
        assert_refused(&trusting(&cluster, mode, "stranger"), "name the file of the authority");
    }
    for mode in ["allow", "prefer", "require"] {
        assert_connects(&format!("{}?sslmode={mode}", cluster.address()));
    }
    assert_refused(&format!("{}?sslrootcert=system", cluster.address()), "UnknownIssuer");
    assert_refused(&format!("{}?sslmode=verify-ca", cluster.address()), "needs sslrootcert");
    let by_name = |mode| trusting(&cluster, mode, "authority").replace("127.0.0.1", "localhost");
    assert_connects(&by_name("verify-ca"));
    assert_refused(&by_name("verify-full"), "subjectAltName");
    assert_refused(&trusting(&cluster, "prefer", "stranger"), "name the file of the authority");
    assert_refused(&trusting(&cluster, "require", "absent"), "sslrootcert");
    assert_refused(&format!("{}?sslmode=disable", cluster.address()), "no encryption");
}

#[test]
#[ignore = "needs PostgreSQL's programs and openssl"]
fn a_replaced_authority_is_read_again() {
    let mut cluster = secured();
    let server = Server::start(&["--store", &trusting(&cluster, "verify-full", "authority")]);
    server.put("/maps/m", &open_map(4)).expect(201);
    cluster.crash();
    server_certificate(&cluster, "stranger");
    cluster.start(SERVING_TLS);
    server.patch("/maps/m", &wall(0, 0)).problem(503, "store_unavailable", "certificate");
    fs::copy(cluster.folder().join("stranger.crt"), cluster.folder().join("authority.crt")).unwrap();
    eventually("a write", || (server.patch("/maps/m", &wall(0, 0)).status == 200).then_some(()));
}

#[test]
#[ignore = "needs PostgreSQL's programs, and an openssl before 3.2"]
fn a_certificate_of_version_1_encrypts_and_cannot_be_verified() {
    let mut cluster = Cluster::new();
    certificate(&cluster, "authority", "");
    cluster.run("openssl", &format!("req -new {KEY} -subj /CN=localhost -keyout server.key -out server.csr"));
    cluster.run("openssl", "x509 -req -in server.csr -CA authority.crt -CAkey authority.key -out server.crt");
    cluster.admit(ONLY_TLS);
    cluster.start(SERVING_TLS);
    assert_connects(&cluster.address());
    assert_refused(&trusting(&cluster, "verify-ca", "authority"), "version 3 certificate");
}

#[test]
#[ignore = "needs PostgreSQL's programs and openssl"]
fn a_self_signed_certificate_encrypts_and_is_not_trusted() {
    let mut cluster = Cluster::new();
    certificate(&cluster, "server", "");
    cluster.admit(ONLY_TLS);
    cluster.start(SERVING_TLS);
    assert_connects(&cluster.address());
    assert_refused(&trusting(&cluster, "verify-ca", "server"), "not itself an authority's");
}

#[test]
#[ignore = "needs PostgreSQL's programs"]
fn no_setting_that_asks_for_protection_connects_in_clear() {
    let mut cluster = Cluster::new();
    cluster.admit("host all postgres 127.0.0.1/32 trust");
    cluster.start("");
    for (parameter, cause) in [
        ("sslMode=require", "no parameter \"sslMode\"; did you mean sslmode?"),
        ("ssl-mode=require", "did you mean sslmode?"),
        ("tls=true", "no parameter \"tls\""),
        ("ssl=true", "does not support TLS"),
        ("ssl=1", "write sslmode"),
        ("requiressl=1", "does not support TLS"),
        ("sslmode=", "must be one of"),
        ("channel_binding=require", "channel_binding=require needs TLS"),
        ("gssencmode=require", "cannot honour gssencmode"),
        ("require_auth=scram-sha-256", "cannot honour require_auth"),
        ("sslcrl=revoked.pem", "cannot honour sslcrl"),
    ] {
        assert_refused(&format!("{}?{parameter}", cluster.address()), cause);
    }
    for (variable, value, cause) in [
        ("PGSSLMODE", "verify_full", "PGSSLMODE) must be one of"),
        ("PGSSLMODE", "require", "does not support TLS"),
        ("PGREQUIRESSL", "1", "does not support TLS"),
        ("PGCHANNELBINDING", "require", "channel_binding=require needs TLS"),
        ("PGSERVICE", "maps", "PGSERVICE"),
    ] {
        let mut command = command();
        command.env(variable, value);
        assert_refused_as(command, &cluster.address(), cause);
    }
    assert_eq!(run(&cluster.address(), "SELECT count(to_regclass('gridway_format'))").unwrap(), Some(0));
    let harmless = format!("{}?sslmode=disable&gssencmode=disable&connect_timeout=5", cluster.address());
    Server::start_with_env(&["--store", &harmless], &[("PGSSLMODE", "require")])
        .post("/maps", &open_map(4))
        .expect(201);
}

#[test]
#[ignore = "needs PostgreSQL's programs and openssl"]
fn channel_binding_and_a_client_certificate_log_in() {
    let mut cluster = secured();
    run(&cluster.socket_address(), "CREATE ROLE game SUPERUSER LOGIN PASSWORD 'secret'").unwrap();
    certificate(&cluster, "postgres", "-CA authority.crt -CAkey authority.key -addext basicConstraints=CA:FALSE");
    cluster.crash();
    cluster.admit("hostssl all game 127.0.0.1/32 scram-sha-256\nhostssl all postgres 127.0.0.1/32 cert");
    cluster.start(&format!("{SERVING_TLS} -c ssl_ca_file=../authority.crt"));
    assert_connects(&format!("{}?user=game&password=secret&channel_binding=require", cluster.address()));
    let files = cluster.folder().join("postgres").display().to_string();
    assert_connects(&format!("{}?sslcert={files}.crt&sslkey={files}.key", cluster.address()));
    assert_refused(&cluster.address(), "certificate");
}
