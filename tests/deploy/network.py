"""Stand-ins on loopback for a Kubernetes cluster's DNS and its Service proxy."""

import secrets
import select
import socket
import socketserver
import struct
import threading
from contextlib import contextmanager, suppress

TYPE_A = 1


@contextmanager
def _serving(server):
    with server:
        threading.Thread(target=server.serve_forever, args=[0.05], daemon=True).start()
        try:
            yield "{}:{}".format(*server.server_address)
        finally:
            server.shutdown()


def dns(addresses_of):
    """Answers with `addresses_of(first label)`, as for a headless Service."""

    class Handler(socketserver.BaseRequestHandler):
        def handle(self):
            query, connection = self.request
            end = query.index(0, 12) + 5
            found = addresses_of(query[13 : 13 + query[12]].decode().lower())
            wanted = found if int.from_bytes(query[end - 4 : end - 2]) == TYPE_A else []
            header = struct.pack(">5H", 0x8580 if found else 0x8583, 1, len(wanted), 0, 0)
            record = struct.pack(">3HIH", 0xC00C, TYPE_A, 1, 5, 4)
            answers = b"".join(record + socket.inet_aton(address) for address in wanted)
            connection.sendto(query[:2] + header + query[12:end] + answers, self.client_address)

    return _serving(socketserver.UDPServer(("127.0.0.1", 0), Handler))


def proxy(backends):
    """Joins each new connection to one of `backends()`, as for a ClusterIP Service."""

    class Handler(socketserver.BaseRequestHandler):
        def handle(self):
            with (
                suppress(OSError, IndexError),
                socket.create_connection(secrets.choice(backends())) as backend,
            ):
                _relay(self.request, backend)

    server = socketserver.ThreadingTCPServer(("127.0.0.1", 0), Handler)
    server.daemon_threads = True
    return _serving(server)


def _relay(one, other):
    opposite = {one: other, other: one}
    for end in opposite:
        end.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    while True:
        for end in select.select(list(opposite), [], [])[0]:
            if not (data := end.recv(65536)):
                return
            opposite[end].sendall(data)
