"""What a node says of itself and its tables."""

import time
from functools import cache
from importlib.metadata import version

from blondes.v1 import table_pb2 as pb
from blondes_node.hosting.manager import TableManager
from blondes_node.match import features
from blondes_node.table import messages

# With this many tables, an answer to Describe is reused, for longer the more it costs to build.
MANY_TABLES, REUSE_SECONDS_A_TABLE = 50, 0.0002

_version = cache(version)


class Description:
    def __init__(self, manager: TableManager) -> None:
        self.plaintext_port: int | None = None
        self._manager = manager
        self._last, self._good_until = pb.DescribeResponse(), 0.0

    def outdate(self) -> None:
        self._good_until = 0.0

    def now(self) -> pb.DescribeResponse:
        manager = self._manager
        return pb.DescribeResponse(
            node=manager.node(manager.me),
            name=manager.env.name,
            version=_version("les-blondes"),
            tables=map(messages.summary, manager.listed()),
            plaintext_port=self.plaintext_port,
            features=features.KNOWN,
        )

    def lately(self) -> pb.DescribeResponse:
        """Or a room full of lobbies would cost a large host more than its matches do."""
        if (now := time.monotonic()) >= self._good_until:
            self._last = self.now()
            tables = len(self._last.tables)
            self._good_until = now + tables * REUSE_SECONDS_A_TABLE if tables >= MANY_TABLES else 0.0
        return self._last
