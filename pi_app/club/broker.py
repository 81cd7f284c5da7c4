"""The MQTT broker, and what a station tells it."""

from dataclasses import dataclass
from typing import TYPE_CHECKING, Annotated, Literal
from urllib.parse import unquote, urlsplit

from pydantic import BaseModel, Field

if TYPE_CHECKING:
    from paho.mqtt.reasoncodes import ReasonCode

TOPIC = "tablesight/tables"
EVERY = 2.0  # seconds between one station's messages


class SideScore(BaseModel):
    """One side in a station's message."""

    name: Annotated[str, Field(max_length=200)]
    colour: Annotated[str, Field(pattern="^#[0-9a-f]{6}$")]
    sign: Annotated[str, Field(max_length=1)]
    score: Annotated[int, Field(ge=-(10**6), le=10**6)]


class TableScore(BaseModel):
    """A station's message. `standing` is how far the game has got, or its result."""

    version: Literal[1] = 1
    name: Annotated[str, Field(max_length=200)]
    game: Annotated[str, Field(max_length=200)]
    standing: Annotated[str, Field(max_length=300)]
    sides: Annotated[list[SideScore], Field(max_length=8)]


@dataclass(frozen=True)
class Broker:
    """A broker's address, as `typed` and taken apart."""

    typed: str
    host: str
    port: int
    user: str | None
    password: str | None

    @classmethod
    def parse(cls, value: object) -> "Broker":
        typed = str(value).strip()
        try:
            url = urlsplit(typed if "://" in typed else f"mqtt://{typed}")
            if url.scheme != "mqtt" or not url.hostname or " " in url.hostname or url.path.strip("/"):
                raise ValueError
            url.hostname.encode("idna")
            return cls(
                typed,
                url.hostname,
                url.port or 1883,
                *(each and unquote(each) for each in (url.username, url.password)),
            )
        except ValueError:
            raise ValueError("write it like club.local, 192.168.1.5:1883 or user:password@club.local.") from None


class Connection:
    """A `client` of the broker. Once its loop is started, it keeps trying to connect in a thread of its own.

    It subscribes to any `topic` each time, since a broker that has restarted has forgotten its subscriptions.
    """

    def __init__(self, broker: Broker, topic: str | None = None) -> None:
        from paho.mqtt.client import Client
        from paho.mqtt.enums import CallbackAPIVersion

        self.client, self._topic, self.login_refused = Client(CallbackAPIVersion.VERSION2), topic, False
        if broker.user:
            self.client.username_pw_set(broker.user, broker.password)
        self.client.on_connect = lambda _client, _data, _flags, reason, _properties: self._answered(reason)
        self.client.on_connect_fail = lambda *_: self._unanswered()
        self.client.reconnect_delay_set(1, 4)
        self.client.connect_async(broker.host, broker.port, keepalive=10)

    def _answered(self, reason: "ReasonCode") -> None:
        self.login_refused = reason.getName() in ("Not authorized", "Bad user name or password")
        if self._topic and not reason.is_failure:
            self.client.subscribe(self._topic)

    def _unanswered(self) -> None:
        self.login_refused = False
