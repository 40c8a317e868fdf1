"""Seal each student's part of a shared notebook, so that it takes their id to open it."""

import base64
import hashlib
import json
import unicodedata
import zlib
from typing import Any

TAG = 12  # characters at the start of a sealed line, by which its owner finds it


def key_for(student_id: str, salt: str) -> bytes:
    """Ids can be guessed, so scrypt makes each guess cost 4 MB and about 10 ms."""
    return hashlib.scrypt(plain_id(student_id).encode(), salt=salt.encode(), n=2**12, r=8, p=1)


def plain_id(student_id: str) -> str:
    """An id without the differences that typing brings: letter case and spaces."""
    return "".join(unicodedata.normalize("NFKC", student_id).casefold().split())


def tag(key: bytes) -> str:
    """Names a sealed line, and says nothing of its key."""
    return hashlib.sha256(b"tag" + key).hexdigest()[:TAG]


def seal(content: Any, key: bytes, like: Any = None) -> str:
    """Compress and encrypt. What the content has in common with `like` takes almost no room."""
    packer = zlib.compressobj(9, zdict=_encode(like))
    packed = packer.compress(_encode(content)) + packer.flush()
    nonce = hashlib.sha256(key + packed).digest()[:12]  # new content never reuses a stream
    return tag(key) + base64.b64encode(nonce + _mask(packed, key + nonce)).decode()


def unseal(line: str, key: bytes, like: Any = None) -> Any:
    """What `seal` was given."""
    try:
        sealed = base64.b64decode(line[TAG:])
        unpacker = zlib.decompressobj(zdict=_encode(like))
        return json.loads(unpacker.decompress(_mask(sealed[12:], key + sealed[:12])))
    except (ValueError, zlib.error):
        raise ValueError("This notebook's sealed text was changed. Download it again.") from None


def _encode(content: Any) -> bytes:
    return json.dumps(content, separators=(",", ":")).encode()


def _mask(content: bytes, key: bytes) -> bytes:
    """SHAKE-256 as a stream cipher, since Python brings no other."""
    stream = hashlib.shake_256(key).digest(len(content))
    return (int.from_bytes(content) ^ int.from_bytes(stream)).to_bytes(len(content))
