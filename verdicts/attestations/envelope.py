"""DSSE, version 1: a payload, its type, and signatures over both."""

import base64
import contextlib
import json
from typing import Any, cast

from cryptography.exceptions import InvalidSignature
from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PrivateKey, Ed25519PublicKey

from ...core.records import Json
from ...core.tables import as_table
from .keys import key_id

PAYLOAD_TYPE = "application/vnd.in-toto+json"


def seal(statement: Json, key: Ed25519PrivateKey) -> Json:
    payload = json.dumps(statement, separators=(",", ":")).encode()
    signature = {"keyid": key_id(key.public_key()), "sig": _encode(key.sign(_signed(payload)))}
    return {"payloadType": PAYLOAD_TYPE, "payload": _encode(payload), "signatures": [signature]}


def unseal(envelope: Json, key: Ed25519PublicKey) -> bytes | None:
    """The payload, if this key signed it."""
    signatures = envelope.get("signatures")
    if envelope.get("payloadType") != PAYLOAD_TYPE or not isinstance(signatures, list):
        return None
    for signature in map(as_table, cast("list[Any]", signatures)):
        if signature.get("keyid") == key_id(key):
            with contextlib.suppress(InvalidSignature, ValueError):
                payload = _decode(envelope.get("payload"))
                key.verify(_decode(signature.get("sig")), _signed(payload))
                return payload
    return None


def _signed(payload: bytes) -> bytes:
    return b"DSSEv1 %d %s %d %s" % (len(PAYLOAD_TYPE), PAYLOAD_TYPE.encode(), len(payload), payload)


def _encode(data: bytes) -> str:
    return base64.b64encode(data).decode()


def _decode(text: object) -> bytes:
    """Either alphabet, but exactly: a decoder would pass over a change in the last few bits."""
    standard = str(text).replace("-", "+").replace("_", "/")
    if _encode(data := base64.b64decode(standard)) != standard:
        raise ValueError("not base64")
    return data
