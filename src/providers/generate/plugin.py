"""Runs a provider and speaks the little of Terraform's plugin protocol, versions 5 and 6, that probing needs."""

import subprocess
from collections import defaultdict
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import grpc
import msgpack

from pack import Address, Json

UNKNOWN = msgpack.ExtType(0, b"\0")
HANDSHAKE = {
    "TF_PLUGIN_MAGIC_COOKIE": "d602bf8f470bc67ca7faa0386276bbdd4330efaf76d1a219cb4d6991ca9872b2",
    "PLUGIN_PROTOCOL_VERSIONS": "5,6",
    "TF_LOG_SDK": "off",
}
METHODS = {
    "5": {"schema": "GetSchema", "configure": "Configure", "validate": "ValidateResourceTypeConfig"},
    "6": {"schema": "GetProviderSchema", "configure": "ConfigureProvider", "validate": "ValidateResourceConfig"},
}


class Crash(Exception):
    """The provider ended or did not answer. The next call starts it again."""


@dataclass
class Answer:
    # The message of each error, by the attribute that it is about. One about the whole type is under ().
    errors: dict[Address, str]
    planned: Json = None
    replace: tuple[Address, ...] = ()


class Plugin:
    def __init__(self, binary: Path, environment: dict[str, str], configuration: Json) -> None:
        self.binary, self.environment, self.configuration = binary, environment, configuration
        self.process: subprocess.Popen[str] | None = None

    def start(self) -> None:
        self.process = subprocess.Popen(
            [self.binary],
            cwd=self.environment["HOME"],
            env=self.environment | HANDSHAKE,
            stdout=subprocess.PIPE,
            stderr=subprocess.DEVNULL,
            text=True,
        )
        assert self.process.stdout
        _, self.protocol, _, socket, *_ = self.process.stdout.readline().split("|")
        self.channel = grpc.insecure_channel(f"unix:{socket}", [("grpc.max_receive_message_length", -1)])
        self.call("schema", seconds=300)
        if self.configuration is not None:
            refusals = errors(self.call("configure", b"1.15.5", dynamic(self.configuration), seconds=300)[1])
            assert not refusals, refusals

    def stop(self) -> None:
        if self.process:
            self.process.kill()
            self.process.wait()
            self.channel.close()
            self.process = None

    def call(self, method: str, *fields: bytes, seconds: int = 60) -> dict[int, list[Any]]:
        if not self.process:
            self.start()
        name = f"/tfplugin{self.protocol}.Provider/{METHODS[self.protocol].get(method, method)}"
        try:
            return decode(self.channel.unary_unary(name)(encode(*fields), timeout=seconds))
        except grpc.RpcError as error:
            self.stop()
            raise Crash from error

    def plan(self, type_name: str, prior: Json, proposed: Json, configuration: Json) -> Answer:
        answer = self.call("PlanResourceChange", type_name.encode(), *map(dynamic, (prior, proposed, configuration)))
        planned = [msgpack.unpackb(each) for state in answer[1] for each in decode(state)[1]]
        return Answer(errors(answer[4]), planned[0] if planned else None, tuple(map(address, answer[2])))

    def validate(self, type_name: str, configuration: Json) -> Answer:
        return Answer(errors(self.call("validate", type_name.encode(), dynamic(configuration))[1]))


def errors(diagnostics: list[bytes]) -> dict[Address, str]:
    severe = (each for each in map(decode, diagnostics) if each[1] == [1])
    return {address(b"".join(each[4])): b" ".join(each[2] + each[3]).decode() for each in severe}


def address(path: bytes) -> Address:
    """The names along an attribute path, without its keys."""
    return tuple(name.decode() for step in decode(path)[1] for name in decode(step)[1])


def dynamic(value: Json) -> bytes:
    return encode(msgpack.packb(value))


def encode(*fields: bytes) -> bytes:
    """A protobuf message whose fields 1, 2 and so on are these."""
    message = bytearray()
    for number, value in enumerate(fields, 1):
        message.append(number << 3 | 2)
        length = len(value)
        while length > 127:
            message.append(length & 127 | 128)
            length >>= 7
        message += bytes([length]) + value
    return bytes(message)


def decode(message: bytes) -> dict[int, list[Any]]:
    """The integers and byte strings of a protobuf message, by field number."""
    position = 0

    def varint() -> int:
        nonlocal position
        value = shift = 0
        while True:
            value |= (message[position] & 127) << shift
            position, shift = position + 1, shift + 7
            if message[position - 1] < 128:
                return value

    fields: dict[int, list[Any]] = defaultdict(list)
    while position < len(message):
        tag, value = varint(), varint()
        if tag & 7 == 2:
            position += value
            fields[tag >> 3].append(message[position - value : position])
        else:
            fields[tag >> 3].append(value)
    return fields
