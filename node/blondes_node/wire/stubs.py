"""The services' stubs, typed as what they are on an asynchronous channel."""

from typing import cast

from blondes.v1 import keeper_pb2_grpc, table_pb2_grpc
from blondes_node.wire.dial import Connection


def table_stub(connection: Connection) -> "table_pb2_grpc.TableServiceAsyncStub":
    return cast("table_pb2_grpc.TableServiceAsyncStub", table_pb2_grpc.TableServiceStub(connection.channel))


def keeper_stub(connection: Connection) -> "keeper_pb2_grpc.KeeperServiceAsyncStub":
    return cast("keeper_pb2_grpc.KeeperServiceAsyncStub", keeper_pb2_grpc.KeeperServiceStub(connection.channel))
