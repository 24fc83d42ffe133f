"""Certificates for loopback, from an authority that exists for one test."""

import trustme

NAME = "whodunnit-internal"


class Certificates:
    """`ca`, `cert` and `key` are paths. The certificate suits servers and clients alike."""

    def __init__(self, folder, names=("127.0.0.1", "localhost", NAME)):
        folder.mkdir(parents=True, exist_ok=True)
        self.ca, self.cert, self.key = folder / "ca.crt", folder / "tls.crt", folder / "tls.key"
        authority = trustme.CA()
        leaf = authority.issue_cert(*names)
        authority.cert_pem.write_to_path(self.ca)
        leaf.cert_chain_pems[0].write_to_path(self.cert)
        leaf.private_key_pem.write_to_path(self.key)

    @property
    def tls(self):
        return {"tls_cert_file": self.cert, "tls_key_file": self.key}

    @property
    def mtls(self):
        return {"mtls_cert_file": self.cert, "mtls_key_file": self.key, "mtls_ca_file": self.ca}
