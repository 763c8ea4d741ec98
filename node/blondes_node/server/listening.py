"""Opens the node's ports, with the standard health and reflection services beside its own."""

from collections.abc import Sequence
from dataclasses import dataclass

import grpc
from grpc_health.v1 import health, health_pb2, health_pb2_grpc
from grpc_reflection.v1alpha import reflection

from blondes_node.server import keepers, tables
from blondes_node.wire.addresses import DEFAULT_PORT, Address
from blondes_node.wire.dial import SERVER_OPTIONS
from blondes_node.wire.identity import Identity

# The largest honest message is a keeper's: a whole journal of 99 rounds, about 200 kB.
MAX_MESSAGE_BYTES = 2**20


class PortTaken(Exception):
    def __init__(self, port: int) -> None:
        super().__init__(port)
        self.port = port


@dataclass(frozen=True)
class Listening:
    server: grpc.aio.Server
    port: int
    """On TLS."""
    plaintext_port: int | None


async def listen(
    handlers: Sequence[grpc.GenericRpcHandler],
    identity: Identity,
    interfaces: Sequence[str],
    port: int | None,
    plaintext: bool,
) -> Listening:
    """With no `port`, takes the usual one, or any if that is taken. With `plaintext`, TLS gets another port."""
    options = [*SERVER_OPTIONS, ("grpc.max_receive_message_length", MAX_MESSAGE_BYTES)]
    server = grpc.aio.server(handlers=handlers, options=options)
    names = (tables.NAME, keepers.NAME, health.SERVICE_NAME, reflection.SERVICE_NAME)
    checks = health.aio.HealthServicer()
    for name in ("", tables.NAME):
        await checks.set(name, health_pb2.HealthCheckResponse.SERVING)
    health_pb2_grpc.add_HealthServicer_to_server(checks, server)
    reflection.enable_server_reflection(names, server)
    credentials = grpc.ssl_server_credentials([(identity.key_pem, identity.certificate_pem)])

    def bind(wanted: int, secure: bool) -> int:
        try:
            for host in dict.fromkeys(interfaces) or ["::"]:
                address = str(Address(host, wanted))
                wanted = server.add_secure_port(address, credentials) if secure else server.add_insecure_port(address)
        except RuntimeError:
            raise PortTaken(wanted) from None
        return wanted

    try:
        main = bind(DEFAULT_PORT if port is None else port, not plaintext)
    except PortTaken:
        if port is not None:
            raise
        main = bind(0, not plaintext)
    listening = Listening(server, bind(0, True), main) if plaintext else Listening(server, main, None)
    await server.start()
    return listening
