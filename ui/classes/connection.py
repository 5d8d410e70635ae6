"""A browser's socket to its class. Screens are pushed over it, so no page has to run again."""

import asyncio
import json
from contextlib import suppress
from typing import Any

from starlette.status import WS_1008_POLICY_VIOLATION
from starlette.websockets import WebSocket, WebSocketDisconnect

from algorithms.text import UserError, catalogue
from ui.classes.codes import read_code
from ui.classes.database import store
from ui.classes.member import Member
from ui.classes.model import NOT_IN_CLASS, TEACHER, AwayError, UnknownError
from ui.classes.room import entering, read
from ui.classes.student import StudentMember
from ui.classes.teacher import TeacherMember
from ui.locales.language import LANGUAGES, translations
from ui.page.share import QR_CHARACTERS

HEARTBEAT_SECONDS, GREETING_SECONDS = 10, 20
# The projector is drawn at most this often, however fast the answers come.
PROJECTOR_SECONDS = 0.15


async def receive(socket: WebSocket) -> Any:
    message = await socket.receive()
    if message["type"] == "websocket.disconnect":
        raise WebSocketDisconnect
    with suppress(ValueError, RecursionError):
        return json.loads(message.get("text") or "")
    return None


async def attend(socket: WebSocket) -> None:
    """The first message says who this is. Nothing that follows can make it somebody else."""
    try:
        match await asyncio.wait_for(receive(socket), GREETING_SECONDS):
            case {
                "code": str(code),
                "key": str(key),
                "language": str(language),
                "address": str(address),
            } if language in LANGUAGES and len(address) < QR_CHARACTERS and address.isprintable():
                catalogue.set(await asyncio.to_thread(translations, language))
                await admit(socket, read_code(code), key, language, address)
    except UnknownError:
        await socket.send_json({"gone": str(NOT_IN_CLASS)})
    except UserError as error:
        await socket.send_json({"problem": str(error)})
    except TimeoutError:
        pass
    await socket.close(WS_1008_POLICY_VIOLATION)


async def admit(socket: WebSocket, code: str, key: str, language: str, address: str) -> None:
    who, wake = await read(lambda: store().identify(code, key)), asyncio.Event()
    with entering(store(), code, who, wake) as room:
        if not room.classroom or (who != TEACHER and who not in room.students):
            await room.catch_up(who)
        member = (
            TeacherMember(room, wake, language, key, address)
            if who == TEACHER
            else StudentMember(room, wake, language, who)
        )
        connection = Connection(socket, member, PROJECTOR_SECONDS if who == TEACHER else 0)
        tasks = [asyncio.create_task(each) for each in (connection.listen(), connection.push())]
        try:
            ended, __ = await asyncio.wait(tasks, return_when=asyncio.FIRST_COMPLETED)
        finally:
            for task in tasks:
                task.cancel()
        for error in filter(None, [task.exception() for task in ended]):
            raise error


class Connection:
    def __init__(self, socket: WebSocket, member: Member, pause: float) -> None:
        self.socket, self.member, self.pause = socket, member, pause
        self.sent: dict[str, Any] = {}
        self.picture: bytes | None = None
        self.reply: dict[str, Any] = {}

    async def listen(self) -> None:
        """Requests come one at a time. One is `done` only after its change is on disk."""
        while True:
            match await receive(self.socket):
                case {"id": int(number), "do": str(do), "place": int(place), "value": value}:
                    try:
                        reply = await self.member.act(do, place, value) or {}
                        self.reply = {"done": number, **reply}
                    except AwayError as error:
                        self.reply = {"again": number, "refusal": str(error)}
                    except UserError as error:
                        self.reply = {"done": number, "refusal": str(error)}
                    self.member.redraw()
                case _:
                    return

    async def push(self) -> None:
        """Send what has changed on the screen, whenever the member is woken."""
        member = self.member
        while True:
            member.wake.clear()
            fields: dict[str, Any] = vars(member.screen())
            fields |= {"problem": str(member.room.problem or "")}
            picture, reply, self.reply = fields.pop("picture"), self.reply, {}
            changes = {n: each for n, each in fields.items() if self.sent.get(n, ...) != each}
            self.sent = fields
            await self.socket.send_text(json.dumps(changes | reply))
            if picture and picture != self.picture:
                self.picture = picture
                await self.socket.send_bytes(picture)
            await asyncio.sleep(self.pause)
            # The heartbeat lets a phone tell a quiet class from a dead connection.
            with suppress(TimeoutError):
                async with asyncio.timeout(HEARTBEAT_SECONDS):
                    await member.wake.wait()
