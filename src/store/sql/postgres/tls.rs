//! What `sslmode` and the certificates' files ask of a connection, with the meanings that libpq gives them.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use rustls::client::danger::{HandshakeSignatureValid, ServerCertVerified, ServerCertVerifier};
use rustls::client::{verify_server_cert_signed_by_trust_anchor, verify_server_name};
use rustls::crypto::{self, WebPkiSupportedAlgorithms};
use rustls::pki_types::pem::PemObject;
use rustls::pki_types::{CertificateDer, PrivateKeyDer, ServerName, UnixTime};
use rustls::server::ParsedCertificate;
use rustls::{CertificateError, ClientConfig, DigitallySignedStruct, RootCertStore, SignatureScheme};
use tokio_postgres::config::SslMode;
use x509_cert::Certificate;
use x509_cert::der::{Decode, Encode};

use super::settings::Settings;

/// The values of `sslmode`, from the weakest to the strongest.
#[derive(Clone, Copy, PartialEq, PartialOrd)]
enum Mode {
    Disable,
    Prefer,
    Require,
    VerifyCa,
    VerifyFull,
}

const MODES: [(&str, Mode); 6] = [
    ("disable", Mode::Disable),
    ("allow", Mode::Prefer),
    ("prefer", Mode::Prefer),
    ("require", Mode::Require),
    ("verify-ca", Mode::VerifyCa),
    ("verify-full", Mode::VerifyFull),
];

/// Who must have signed the server's certificate.
enum Authorities {
    Anyone,
    InFile(PathBuf),
    /// Mozilla's list. Anybody can get a certificate from these, so they are trusted only together with the host's name.
    Public,
}

pub struct Tls {
    mode: Mode,
    authorities: Authorities,
    /// The files of `sslcert` and `sslkey`.
    identity: Option<(PathBuf, PathBuf)>,
}

impl Tls {
    /// `is_socket` says that the server is reached by a Unix socket, which has no TLS and needs none.
    pub fn new(settings: &Settings, is_socket: bool) -> Result<Self, String> {
        let (stated, root) = (settings.choose("sslmode", &MODES)?, settings.get("sslrootcert"));
        let mode = stated.unwrap_or(if root == Some("system") { Mode::VerifyFull } else { Mode::Prefer });
        if is_socket || mode == Mode::Disable {
            return Ok(Self { mode: Mode::Disable, authorities: Authorities::Anyone, identity: None });
        }
        let in_home = std::env::home_dir().map(|home| home.join(".postgresql/root.crt"));
        let authorities = match (root, in_home.filter(|file| mode >= Mode::Require && file.exists()), mode) {
            (Some("system"), _, Mode::VerifyFull) | (None, None, Mode::VerifyFull) => Authorities::Public,
            (Some("system"), ..) => return Err("sslrootcert=system needs sslmode=verify-full".into()),
            (Some(file), ..) => Authorities::InFile(file.into()),
            (None, Some(file), _) => Authorities::InFile(file),
            (None, None, Mode::VerifyCa) => {
                return Err("sslmode=verify-ca needs sslrootcert; for a public authority, use verify-full".into());
            }
            (None, None, _) => Authorities::Anyone,
        };
        let identity = match (settings.get("sslcert"), settings.get("sslkey")) {
            (Some(certificate), Some(key)) => Some((certificate.into(), key.into())),
            (None, None) => None,
            _ => return Err("sslcert and sslkey must be given together".into()),
        };
        Ok(Self { mode, authorities, identity })
    }

    pub fn ssl_mode(&self) -> SslMode {
        match self.mode {
            Mode::Disable => SslMode::Disable,
            Mode::Prefer => SslMode::Prefer,
            Mode::Require | Mode::VerifyCa | Mode::VerifyFull => SslMode::Require,
        }
    }

    /// Reads the certificates' files. Each new connection does so, as they may have been replaced.
    pub fn config(&self) -> Result<ClientConfig, String> {
        let roots = match &self.authorities {
            Authorities::Anyone => None,
            Authorities::Public => Some(RootCertStore { roots: webpki_roots::TLS_SERVER_ROOTS.into() }),
            Authorities::InFile(file) => {
                let mut roots = RootCertStore::empty();
                roots.add_parsable_certificates(certificates("sslrootcert", file)?);
                Some(roots)
            }
        };
        #[expect(
            deprecated,
            reason = "ring lacks post-quantum ciphers, but builds in a fraction of the time of aws-lc"
        )]
        let provider = Arc::new(crypto::ring::default_provider());
        let algorithms = provider.signature_verification_algorithms;
        let verifier = Arc::new(Verifier { roots, checks_name: self.mode == Mode::VerifyFull, algorithms });
        let builder = ClientConfig::builder_with_provider(provider).with_safe_default_protocol_versions();
        let builder =
            builder.map_err(|error| error.to_string())?.dangerous().with_custom_certificate_verifier(verifier);
        let Some((certificate, key)) = &self.identity else { return Ok(builder.with_no_client_auth()) };
        let key = PrivateKeyDer::from_pem_file(key)
            .map_err(|error| format!("sslkey must be a PEM file that is not encrypted: {error}"))?;
        let config = builder.with_client_auth_cert(certificates("sslcert", certificate)?, key);
        config.map_err(|error| format!("sslcert and sslkey cannot be used: {error}"))
    }
}

fn certificates(parameter: &str, file: &Path) -> Result<Vec<CertificateDer<'static>>, String> {
    let certificates = CertificateDer::pem_file_iter(file).and_then(Iterator::collect);
    certificates.map_err(|error| format!("cannot read {file:?}, the file of {parameter}: {error}"))
}

/// Checks as much of the server's certificate as `sslmode` asks for.
#[derive(Debug)]
struct Verifier {
    roots: Option<RootCertStore>,
    checks_name: bool,
    algorithms: WebPkiSupportedAlgorithms,
}

impl ServerCertVerifier for Verifier {
    fn verify_server_cert(
        &self,
        certificate: &CertificateDer<'_>,
        intermediates: &[CertificateDer<'_>],
        host: &ServerName<'_>,
        _ocsp_response: &[u8],
        now: UnixTime,
    ) -> Result<ServerCertVerified, rustls::Error> {
        if let Some(roots) = &self.roots {
            let certificate = ParsedCertificate::try_from(certificate)?;
            verify_server_cert_signed_by_trust_anchor(&certificate, roots, intermediates, now, self.algorithms.all)?;
            if self.checks_name {
                verify_server_name(&certificate, host)?;
            }
        }
        Ok(ServerCertVerified::assertion())
    }

    fn verify_tls12_signature(
        &self,
        message: &[u8],
        certificate: &CertificateDer<'_>,
        signature: &DigitallySignedStruct,
    ) -> Result<HandshakeSignatureValid, rustls::Error> {
        crypto::verify_tls12_signature(message, certificate, signature, &self.algorithms)
    }

    /// Takes the key out of the certificate itself, because rustls reads no certificate of X.509 version 1, and the
    /// recipe in PostgreSQL's manual makes one.
    fn verify_tls13_signature(
        &self,
        message: &[u8],
        certificate: &CertificateDer<'_>,
        signature: &DigitallySignedStruct,
    ) -> Result<HandshakeSignatureValid, rustls::Error> {
        let key =
            Certificate::from_der(certificate).and_then(|read| read.tbs_certificate.subject_public_key_info.to_der());
        let key = key.map_err(|_| CertificateError::BadEncoding)?.into();
        crypto::verify_tls13_signature_with_raw_key(message, &key, signature, &self.algorithms)
    }

    fn supported_verify_schemes(&self) -> Vec<SignatureScheme> {
        self.algorithms.supported_schemes()
    }
}
