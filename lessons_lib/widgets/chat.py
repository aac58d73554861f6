"""A chat with a model, beside the ids that it really receives."""

import asyncio
from collections.abc import Iterator
from typing import Any

from lessons_lib._checks import instance, string
from lessons_lib._language import tr
from lessons_lib.chat import ChatTemplate
from lessons_lib.chat.plain import Message, drop_old_turns
from lessons_lib.chat.replying import turn_ends
from lessons_lib.generation import LanguageModel, generate, vocab_size_of
from lessons_lib.models.remembering import RememberingModel
from lessons_lib.views.blocks import MAX_CHIPS
from lessons_lib.views.chat import bubbles, chat_beside_ids, chat_chips
from lessons_lib.views.markup import Html
from lessons_lib.widgets._explorer import PAUSE, Explorer, button, check_length, slider, text_box

MAX_CHARACTERS = 300
PATIENCE = 15  # how many pauses Enter waits for the text that the browser sends after it


def chat_widget(model: LanguageModel, template: ChatTemplate, opening: str = "") -> Explorer:
    """Talk to `model`, which starts by answering `opening`. It always takes the likeliest token.

    Only Enter sends a message. A change to any other control has the latest reply written again.
    """
    vocab_size_of(model, needs="start")
    widget = _ChatExplorer(_Chat(model, instance("template", template, ChatTemplate)))
    widget.controls["message"].value = string("opening", opening)
    widget.send()
    return widget


class _ChatExplorer(Explorer):
    """An explorer in which the message is only a draft until Enter is pressed.

    A browser sends a box's text on Enter, but also when the box is left. Only Enter brings the
    event "submit" too, and not the Enter that belongs to an input method, as for Hangul.
    """

    def __init__(self, chat: "_Chat") -> None:
        self._chat, self._sending = chat, False
        self._waiting: asyncio.Task[None] | None = None
        controls = {
            "message": text_box(tr("Message"), "", live=False),
            "system": text_box(tr("System"), "", live=False),
            "budget": slider(tr("Prompt budget"), 200, 20, 300, 10),
            "length": slider(tr("Reply tokens"), 40, 1, 100),
        }
        controls["message"].placeholder = tr("Type a message, and press Enter.")
        controls["message"].on_msg(self._heard)
        for control in controls.values():
            control.continuous_update = False  # a drag asks for one reply, not one at each stop
        buttons = [button(tr("Stop"), chat.stop), button(tr("New chat"), self._start_again)]
        super().__init__(self._reply, controls, height=410, extras=buttons)

    def send(self) -> None:
        """Send the draft, and write the whole reply."""
        if self._take_draft():
            self.redraw()

    def _take_draft(self) -> bool:
        if not self.controls["message"].value.strip():
            return False
        self._sending, self._chat.stopped = True, False
        return True

    def _heard(self, _box: Any, content: dict[str, Any], _buffers: Any) -> None:
        if content.get("event") != "submit":
            return
        if asyncio._get_running_loop():
            self._waiting = asyncio.create_task(self._send_once_typed())
        else:
            self.send()

    async def _send_once_typed(self) -> None:
        """The event comes first. The text follows, unless it came when the box was last left."""
        box = self.controls["message"]
        before = box.value
        for _ in range(PATIENCE):
            if box.value == before:
                await asyncio.sleep(PAUSE)
        if self._take_draft():
            self._latest = self._views()
            await self._redraw_unless_overtaken(self._latest)

    def _changed(self, change: Any) -> None:
        if change.owner is not self.controls["message"]:
            self._chat.stopped = False  # now, for a click on Stop may be what left the box
            super()._changed(change)

    def _reply(self, message: str, system: str, budget: int, length: int) -> Iterator[Html]:
        sending, self._sending = self._sending, False
        check_length(system, MAX_CHARACTERS)
        if sending:
            check_length(message, MAX_CHARACTERS)
            self._chat.ask(message, system)
            self.set_quietly("message", "")
        return self._chat.reply(system, budget, length)

    def _start_again(self) -> None:
        self._chat.turns = []
        self.redraw()


class _Chat:
    """The messages so far, and the one cache of what the model has read."""

    def __init__(self, model: LanguageModel, template: ChatTemplate) -> None:
        self.turns: list[dict[str, str]] = []
        self._name = getattr(model, "name", repr(model).strip("<>")).rpartition("/")[2]
        self._model, self._template = RememberingModel(model), template
        self.stopped = False

    def ask(self, message: str, system: str) -> None:
        question = {"role": "user", "content": message}
        self._template.encode([*_opening(system), question])  # what is refused stays in the box
        self.turns += [question, {"role": "assistant", "content": ""}]

    def stop(self) -> None:
        self.stopped = True

    def reply(self, system: str, budget: int, length: int) -> Iterator[Html]:
        """Write the latest reply, with a view for each token."""
        model, template, tokenizer = self._model, self._template, self._template.tokenizer
        if not self.turns:
            yield chat_beside_ids(bubbles([]), Html(""), name=self._name, status="")
            return
        messages = [*_opening(system), *self.turns[:-1]]
        kept = drop_old_turns(messages, template.encode, budget)
        prompt, new_ids = template.encode(kept), list[int]()
        answer = self.turns[-1] = {"role": "assistant", "content": ""}

        def view(status: str, *, cached: int = 0, writing: bool = False) -> Html:
            ids = prompt + new_ids
            hidden = max(len(ids) - MAX_CHIPS, 0)
            reply, dimmed = range(len(prompt) - hidden, len(ids)), range(cached - hidden)
            chips = chat_chips(ids[hidden:], tokenizer, reply=reply, dimmed=dimmed)
            chat = bubbles(self.turns, dropped=range(len(messages) - len(kept)), writing=writing)
            if hidden:
                status += " " + tr("Only the last {n} ids are shown.", n=MAX_CHIPS)
            return chat_beside_ids(chat, chips, name=self._name, status=status)

        ends = turn_ends(model, template)
        room = max(min(length, model.context_length - len(prompt)), 0)
        tokens = generate(model, prompt, max_new_tokens=room, end_id=ends, temperature=0)
        yield view(tr("Reading…"), writing=True)
        already_read = model.tokens_read
        model.next_logits(prompt)
        cached = max(len(prompt) - (model.tokens_read - already_read), 0)
        status = tr("Ids in the prompt: {n}. Already in the KV cache, and shown faint: {cached}.")
        status = status.format(n=len(prompt), cached=cached)
        if len(prompt) > budget:
            status += " " + tr("That is over the budget, but the latest message is never dropped.")

        decoder = tokenizer.stream_decoder()
        while not self.stopped and (token_id := next(tokens, None)) is not None:
            new_ids.append(token_id)
            if token_id in ends:
                ending = tr("The model ended its turn.")
                break
            answer["content"] += decoder.push(token_id)
            yield view(status, cached=cached, writing=True)
        else:
            ending = tr("You stopped it.") if self.stopped else tr("The reply was cut short.")
        yield view(f"{status} {ending}", cached=cached)


def _opening(system: str) -> list[Message]:
    return [{"role": "system", "content": system}] if system.strip() else []
