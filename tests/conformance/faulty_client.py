"""A minimal client with the one fault that its argument names, or none. It does not follow a takeover."""

import asyncio
import hashlib
import os
import secrets
import ssl
import sys
import time

import grpc

from blondes.v1 import game_pb2, table_pb2, table_pb2_grpc

FAULT = "".join(sys.argv[1:])
ADDRESS, PIN = os.environ["BLONDES_ADDRESS"], os.environ.get("BLONDES_PIN")
SILENCE_SECONDS = None if FAULT == "no-silence-timer" else 2.5
answered = set()


def connect():
    options = [("grpc.use_local_subchannel_pool", 1), ("grpc.enable_http_proxy", 0)]
    if not PIN:
        return grpc.aio.insecure_channel(ADDRESS, options)
    host, port = ADDRESS.rsplit(":", 1)
    pem = ssl.get_server_certificate((host, int(port)))
    if hashlib.sha256(ssl.PEM_cert_to_DER_cert(pem)).hexdigest() != PIN and FAULT != "trusts-anybody":
        sys.exit("wrong pin")
    options.append(("grpc.ssl_target_name_override", "blondes-node"))
    return grpc.aio.secure_channel(ADDRESS, grpc.ssl_channel_credentials(pem.encode()), options)


def reason_of(error):
    return dict(tuple(error.trailing_metadata() or ())).get("blondes-reason")


def choose(decision, hand):
    action = table_pb2.Action(decision_id=decision.id)
    if decision.HasField("give_back"):
        action.give_back.cards.extend(hand.cards[: 2 if FAULT == "always-gives-two" else decision.give_back.count])
    elif decision.HasField("call_round"):
        action.call_round.SetInParent()
    elif not decision.HasField("turn") and FAULT != "answers-unknown-decisions":
        return None
    elif FAULT == "never-passes" or (decision.turn.legal and FAULT != "always-passes"):
        action.play.CopyFrom(decision.turn.legal[0])
    else:
        action.pass_turn.SetInParent()
    return action


async def join(stub):
    token = secrets.token_hex(16)
    while True:
        try:
            joined = await stub.Join(table_pb2.JoinRequest(name="Faulty", token=token))
            return ("blondes-table", joined.table_id), ("blondes-token", token)
        except grpc.aio.AioRpcError:
            token = secrets.token_hex(16) if FAULT == "new-token-on-retry" else token


async def act(stub, action, metadata):
    try:
        await stub.Act(table_pb2.ActRequest(action=action), metadata=metadata)
    except grpc.aio.AioRpcError as error:
        if FAULT == "dies-on-a-failed-act":
            sys.exit(str(error))
        if FAULT != "never-retries" and reason_of(error) != "REASON_DECISION_CLOSED":
            raise


async def watch(stub, metadata):
    stream = stub.Watch(table_pb2.WatchRequest(), metadata=metadata)
    if FAULT != "answers-each-id-once":
        answered.clear()
    while True:
        message = await asyncio.wait_for(stream.read(), SILENCE_SECONDS)
        shown = message.snapshot if message.HasField("snapshot") else message.update
        if FAULT == "dies-on-unknown-events":
            assert all(event.WhichOneof("kind") for event in message.update.events)
        if FAULT == "dies-on-heartbeats":
            assert not message.HasField("heartbeat")
        if FAULT == "waits-for-the-last-event":
            if any(event.HasField("match_ended") for event in message.update.events):
                return
        elif FAULT == "stops-after-a-round":
            if any(event.HasField("round_ended") for event in message.update.events):
                return
        elif shown.table.phase == game_pb2.PHASE_FINISHED and FAULT != "never-exits":
            return
        if shown.HasField("decision") and shown.decision.id not in answered:
            answered.add(shown.decision.id)
            if action := choose(shown.decision, shown.hand):
                await act(stub, action, metadata)


async def main():
    stub = table_pb2_grpc.TableServiceStub(connect())
    metadata = await join(stub)
    give_up_at = time.monotonic() + 120
    while time.monotonic() < give_up_at:
        try:
            return await watch(stub, metadata)
        except grpc.aio.AioRpcError as error:
            if FAULT == "never-reconnects" or (reason_of(error) == "REASON_REPLACED" and FAULT != "fights-back"):
                sys.exit(str(error))
        except TimeoutError:
            pass
        await asyncio.sleep(0.2)
        if FAULT != "keeps-its-connection":
            stub = table_pb2_grpc.TableServiceStub(connect())
    sys.exit("gave up")


asyncio.run(main())
