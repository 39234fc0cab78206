"""A real Streamlit session without a browser: it speaks the browser's protocol, timers included."""

import asyncio
import time
from urllib.parse import parse_qsl

import websockets
from streamlit.proto.BackMsg_pb2 import BackMsg
from streamlit.proto.ForwardMsg_pb2 import ForwardMsg


class Session:
    def __init__(self, url, address):
        self.url, (self.page, _, self.query) = url, address.partition("?")
        self.buttons, self.pictures, self.errors, self.frames = {}, {}, [], 0
        self._page_hash = ""
        self._timer, self._answered, self._full_run = None, asyncio.Event(), False

    async def __aenter__(self):
        stream = self.url.replace("http", "ws") + "/_stcore/stream"
        self._socket = await websockets.connect(stream, origin=self.url, max_size=None, proxy=None, ping_interval=None)
        self._reader = asyncio.create_task(self._read())
        await self.click(None)
        return self

    async def __aexit__(self, *_):
        for task in filter(None, (self._timer, self._reader)):
            task.cancel()
        await self._socket.close()

    async def click(self, label):
        """Press a button, or with None just rerun. Returns the seconds until the whole page has been sent."""
        message = self._rerun()
        if label is not None:
            assert label in self.buttons, (self.page, self.query, self.buttons, self.errors)
            message.rerun_script.widget_states.widgets.add(id=self.buttons[label], trigger_value=True)
        started, self._full_run = time.perf_counter(), False
        self._answered.clear()
        await self._socket.send(message.SerializeToString())
        await asyncio.wait_for(self._answered.wait(), 120)
        return time.perf_counter() - started

    @property
    def step(self):
        return dict(parse_qsl(self.query)).get("step")

    def _rerun(self):
        message = BackMsg()
        message.rerun_script.query_string, message.rerun_script.page_name = self.query, self.page
        message.rerun_script.page_script_hash = self._page_hash
        return message

    async def _tick(self, fragment, interval):
        while True:
            await asyncio.sleep(interval)
            message = self._rerun()
            message.rerun_script.fragment_id, message.rerun_script.is_auto_rerun = fragment, True
            await self._socket.send(message.SerializeToString())

    async def _read(self):
        drawn = {}
        async for data in self._socket:
            message = ForwardMsg.FromString(data)
            kind = message.WhichOneof("type")
            if self._timer and (
                kind == "auto_rerun" or (kind == "new_session" and not message.metadata.run.fragment_ids)
            ):
                self._timer.cancel()
            if kind == "new_session" and not message.metadata.run.fragment_ids:
                drawn, self.pictures, self._full_run = {}, {}, True
            elif kind == "auto_rerun":
                self._timer = asyncio.create_task(
                    self._tick(message.auto_rerun.fragment_id, message.auto_rerun.interval)
                )
            elif kind == "navigation":
                self._page_hash = message.navigation.page_script_hash
            elif kind == "page_info_changed":
                self.query = message.page_info_changed.query_string
            elif kind == "delta":
                self._note(message.delta.new_element, drawn)
            elif kind == "script_finished":
                self.frames += message.script_finished == ForwardMsg.FINISHED_FRAGMENT_RUN_SUCCESSFULLY
                if message.script_finished == ForwardMsg.FINISHED_SUCCESSFULLY and self._full_run:
                    self.buttons = drawn
                    self._answered.set()

    def _note(self, element, buttons):
        match element.WhichOneof("type"):
            case "button" if not element.button.disabled:
                buttons[element.button.label] = element.button.id
            case "bidi_component":
                self.pictures[element.bidi_component.id.rpartition("picture-")[2]] = element.bidi_component.json
            case "exception":
                self.errors.append(element.exception.message)
            case "alert" if element.alert.format == element.alert.ERROR:
                self.errors.append(element.alert.body)
