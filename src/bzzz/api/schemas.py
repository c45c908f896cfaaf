"""The bodies of requests, which are checked against these, and of answers, which the OpenAPI describes with them."""

from typing import Annotated, Any, Literal

from pydantic import BaseModel, ConfigDict, Field, GetJsonSchemaHandler, WithJsonSchema, model_validator
from pydantic_core import CoreSchema

from bzzz import Group
from bzzz.game.moves import MOVES, key_types
from bzzz.game.record import LONGEST_NAME
from bzzz.rules.constants import MAX_PLAYERS
from bzzz.tables.chat import MOST_MESSAGES, PHRASES
from bzzz.tables.clocks import LONGEST_CLOCK
from bzzz.tables.seating import BUILT_IN
from bzzz.tables.table import Seat, Terms

UNSTABLE = "Unstable."


def _object(**properties: Any) -> dict[str, Any]:
    return {"type": "object", "properties": properties, "required": list(properties), "additionalProperties": False}


_COUNT = {"type": "integer", "minimum": 0}
_GROUP = {**_object(**dict.fromkeys(Group._fields, _COUNT)), "required": []}
_MOVE_VALUES = {int: _COUNT, str: {"type": "string"}, Group: _GROUP}
_NAME = {"type": "string", "minLength": 1, "maxLength": LONGEST_NAME}
_SEATS = {"name": _NAME, "bot": {"type": "string", "examples": list(BUILT_IN)}, "open": {"const": True}}


def _move_schema() -> dict[str, Any]:
    """Returns the schema of the moves that a seat can make. Those with the same keys share an entry."""
    alike: dict[tuple[tuple[str, Any], ...], list[str]] = {}
    for name, kind in MOVES.items():
        if "seat" in (keys := key_types(kind)):
            alike.setdefault(tuple(keys.items()), []).append(name)
    return {
        "oneOf": [
            _object(move={"enum": names}, **{key: _MOVE_VALUES[hint] for key, hint in keys})
            for keys, names in alike.items()
        ]
    }


# The game and the table judge moves and names themselves, since they can say what is wrong in any language.
MoveJson = Annotated[dict[str, Any], WithJsonSchema(_move_schema())]
Name = Annotated[str, WithJsonSchema(_NAME)]
CookieSecret = Annotated[str, Field(pattern=r"^[A-Za-z0-9_-]{32,512}$")]
RequestId = Annotated[
    str | None,
    Field(min_length=20, max_length=512, description="128 or more random bits, which make it safe to repeat."),
]


class _Body(BaseModel):
    model_config = ConfigDict(strict=True, extra="forbid")


class SeatSpec(_Body):
    name: str | None = None
    bot: str | None = None
    open: bool = False

    @model_validator(mode="after")
    def _one_kind(self) -> "SeatSpec":
        if (self.name is not None) + (self.bot is not None) + self.open != 1:
            raise ValueError("a seat has one of name, bot and open")
        return self

    @classmethod
    def __get_pydantic_json_schema__(cls, schema: CoreSchema, handler: GetJsonSchemaHandler, /) -> dict[str, Any]:
        return {"oneOf": [_object(**{key: value}) for key, value in _SEATS.items()]}

    def seat(self) -> Seat:
        return Seat(self.name, self.bot)


class _Terms(_Body):
    ruleset: str | dict[str, Any] | None = Field(None, description="A bundled name, or a whole one as in a record.")
    clock: int | None = Field(None, ge=1, le=LONGEST_CLOCK, description=f"{UNSTABLE} Seconds a turn.")
    hints: bool = Field(False, description=f"{UNSTABLE} Allows hints among several people.")
    days: bool = Field(False, description=f"{UNSTABLE} It is played over days, so a player may be waited for a day.")

    def terms(self) -> Terms:
        return Terms(self.clock, self.hints, self.days)


class Setup(_Terms):
    players: int = Field(ge=2, le=MAX_PLAYERS)


class NewTable(_Terms):
    seats: list[SeatSpec] = Field(min_length=2, max_length=MAX_PLAYERS)
    request: RequestId = None
    record: dict[str, Any] | None = Field(None, description=f"{UNSTABLE} The game plays on from its last move.")
    move: MoveJson | None = Field(None, description=f"{UNSTABLE} With `record`: the next move, of a named seat.")

    @model_validator(mode="after")
    def _one_beginning(self) -> "NewTable":
        if self.record is not None and self.ruleset is not None:
            raise ValueError("a record has its own ruleset")
        if self.record is None and self.move is not None:
            raise ValueError("a move needs a record")
        return self


class JoinRequest(_Body):
    name: Name
    request: RequestId = None


class PromptRequest(_Body):
    prompt: int


class MoveRequest(PromptRequest):
    move: MoveJson


class DelayRequest(PromptRequest):
    seconds: float = Field(ge=0, allow_inf_nan=False)


class Ballot(_Body):
    id: int
    agree: bool


class RematchRequest(_Body):
    join: bool = True


class StartRequest(_Body):
    bot: str = "easy"


class ChatMessage(_Body):
    seat: int
    text: str | None = None
    phrase: Annotated[str, Field(pattern=f"^({'|'.join(PHRASES)})$")] | None = None
    request: RequestId = None

    @model_validator(mode="after")
    def _one_kind(self) -> "ChatMessage":
        if (self.text is None) == (self.phrase is None):
            raise ValueError("a message has one of text and phrase")
        return self


class DeviceLink(_Body):
    secret: str = Field(min_length=32, max_length=512, description="128 or more random bits, made by the client.")


class OpenDevice(DeviceLink):
    qr: bool = False


class DeviceSecrets(_Body):
    """A device's own secret, and that of the link which it has made for other devices."""

    device: CookieSecret
    link: CookieSecret | None = None


class Agreement(_Body):
    maker: str


class TrialMove(_Body):
    move: MoveJson


class PushKeys(_Body):
    p256dh: str = Field(pattern=r"^[A-Za-z0-9_=-]{80,100}$")
    auth: str = Field(pattern=r"^[A-Za-z0-9_=-]{20,30}$")


class PushSubscription(_Body):
    """This is what a browser's `PushSubscription.toJSON()` gives."""

    endpoint: str = Field(max_length=2048)
    keys: PushKeys
    expiration_time: float | None = Field(None, alias="expirationTime")


class PushEndpoint(_Body):
    endpoint: str = Field(max_length=2048)


class SeatRequest(_Body):
    seat: int


class LinkRequest(_Body):
    seat: int | None = None


class ClaimRequest(_Body):
    secret: str
    request: RequestId = None


class SocketMessage(BaseModel):
    """A client that says `looking` must keep saying it."""

    looking: bool | None = None


class SocketHello(_Body, SocketMessage):
    """A socket's first message."""

    key: str | None = None
    after: int = Field(0, ge=0)
    chat_after: int | None = Field(None, ge=0, le=MOST_MESSAGES)


class Opened(BaseModel):
    id: str
    key: str
    url: str


class Joined(BaseModel):
    key: str
    seat: int


class SeatView(BaseModel):
    """Any other key is unstable."""

    name: str | None
    bot: str | None
    open: bool


class View(BaseModel):
    """Any other key is unstable."""

    seats: list[SeatView]
    yours: list[int]
    version: int
    prompt: int
    paused: bool
    ended: bool
    position: dict[str, Any] | None = Field(description="As in docs/formats.md; null while a seat is open.")


class Events(BaseModel):
    version: int
    events: list[dict[str, Any]] = Field(description="An entry for each version. What an entry holds is unstable.")


class Record(BaseModel):
    format: int
    ruleset: dict[str, Any]
    players: list[str]
    start: int
    deck: list[str]
    moves: list[dict[str, Any]]


class Waiting(BaseModel):
    status: Literal["compiling", "working"]


class Cause(BaseModel):
    """Any other key is unstable."""

    code: str
    message: str


class Error(BaseModel):
    error: Cause
