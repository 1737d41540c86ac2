//! PostgreSQL over TLS, with certificates as people make them.

use std::fs;

use super::cluster::Cluster;
use super::place::assert_refused;
use super::{open_map, wall};
use crate::support::{Server, eventually};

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
fn a_certificate_of_version_1_is_passed_over_or_refused_with_the_remedy() {
    let mut cluster = Cluster::new();
    certificate(&cluster, "authority", "");
    cluster.run("openssl", &format!("req -new {KEY} -subj /CN=localhost -keyout server.key -out server.csr"));
    cluster.run("openssl", "x509 -req -in server.csr -CA authority.crt -CAkey authority.key -out server.crt");
    cluster.start(SERVING_TLS);
    assert!(assert_connects(&cluster.address()).log().contains("connects without it"));
    assert_refused(&format!("{}?sslmode=require", cluster.address()), "version 3 certificate");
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
